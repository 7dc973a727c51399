package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/indexes"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

// The most items on which aesa is tried unasked: a matrix of 1 GiB in bytes or
// in floats, or two million costly distances.
const (
	byteMatrixItems   = 1 << 15
	floatMatrixItems  = 1 << 14
	costlyMatrixItems = 1 << 11
)

// read takes the items and the queries from their files, in the same way.
func (c *contest[T]) read(o *compareOptions, path string, read func(path string) ([]T, error)) (err error) {
	if c.items, err = read(path); err == nil {
		c.queries, err = read(o.queries)
	}
	return err
}

func (o *compareOptions) needWhole() error {
	if d := o.limits.Distance; d != math.Trunc(d) {
		return fmt.Errorf("-d is %v; for %s it must be a whole number", d, o.kind)
	}
	return nil
}

func (o *compareOptions) words(j *job, path string) error {
	how, err := o.check(j)
	if err = cmp.Or(err, o.needWhole()); err != nil {
		return err
	}
	if how.scored {
		o.limits.Distance = how.limits.Distance
	}
	c := contest[string]{measure: how.measure(), specialists: []string{"sieve", "fst"}, matrixItems: byteMatrixItems}
	c.specialist = func(name string) (search.Method[string], error) {
		return fuzzy.Options{Metric: c.measure, Index: name, Queries: len(c.queries), Limits: o.limits}.Method()
	}
	if err := c.read(o, path, func(path string) ([]string, error) {
		list, err := j.list(path, o.column)
		if err != nil {
			return nil, err
		}
		return how.fold.ApplyAll(list.Entries), nil
	}); err != nil {
		return err
	}
	return c.run(o, j)
}

// sieved returns a contest whose one specialist is a sieve.
func sieved[T any](measure search.Measure[T], method search.Method[T], matrixItems int) contest[T] {
	return contest[T]{
		measure: measure, matrixItems: matrixItems, specialists: []string{"sieve"},
		specialist: func(string) (search.Method[T], error) { return method, nil },
	}
}

func (o *compareOptions) dna(j *job, path string) error {
	method := sieve.Sequences{Global: true}
	c := sieved(method.Measure(), method, costlyMatrixItems)
	if err := cmp.Or(o.needWhole(), c.read(o, path, func(path string) (letters []string, err error) {
		db, err := new(dnaFlags).database(j, path)
		if err != nil {
			return nil, err
		}
		letters = make([]string, db.Len())
		for i := 0; i < len(letters) && err == nil; i++ {
			letters[i], err = db.Letters(i)
		}
		return letters, err
	})); err != nil {
		return err
	}
	return c.run(o, j)
}

func (o *compareOptions) hashes(j *job, path string) error {
	c, bits := sieved(metrics.BitHamming, sieve.Bits(), byteMatrixItems), 0
	if err := cmp.Or(o.needWhole(), c.read(o, path, func(file string) ([][]uint64, error) {
		hashes, _, err := readHashes(j, file, nil)
		if err != nil || len(hashes.Codes) == 0 {
			return nil, err
		}
		if bits = cmp.Or(bits, hashes.Bits); bits != hashes.Bits {
			return nil, fmt.Errorf("%s has codes of %d bits, but %s of %d", path, bits, file, hashes.Bits)
		}
		return hashes.Codes, nil
	})); err != nil {
		return err
	}
	return c.run(o, j)
}

func (o *compareOptions) docs(j *job, path string) error {
	// Rounding makes 1 - 0.7 the same number as a typed 0.3.
	least := math.Round(max(1-o.limits.Distance, 0)*1e12) / 1e12
	switch {
	case o.shingle < 1:
		return fmt.Errorf("--shingle is %d; it must be at least 1", o.shingle)
	case j.given("distance") && o.limits.Distance > 1:
		return fmt.Errorf("-d is %v; for documents it is 1 minus their similarity, so at most 1", o.limits.Distance)
	}
	o.limits = search.AtLeast(least).Best(o.limits.Count)
	c := sieved(metrics.Jaccard, sieve.Sets{MinScore: least}, costlyMatrixItems)
	if err := c.read(o, path, func(path string) ([][]uint64, error) { return o.readShingles(j, path) }); err != nil {
		return err
	}
	return c.run(o, j)
}

func (o *compareOptions) readShingles(j *job, path string) (sets [][]uint64, err error) {
	format := corpora.DetectFormat
	if o.lines {
		format = corpora.TextLines
	}
	files, err := corpora.ListDocuments([]string{path}, format)
	for _, f := range files {
		err = cmp.Or(err, j.reads(f.Path))
	}
	if err != nil {
		return nil, err
	}
	err = corpora.ReadDocuments(j.ctx, files, documentReading(j, o.field, ""), func(batch []corpora.Document) error {
		for _, d := range batch {
			sets = append(sets, dedup.Shingles(d.Text, o.shingle))
		}
		return nil
	})
	return sets, err
}

func (o *compareOptions) points(j *job, path string) (err error) {
	metric := metrics.Euclidean
	if j.given("metric") {
		if metric, err = metrics.ParseVectorMetric(o.metric); err != nil {
			return err
		}
	}
	o.Places = metric == metrics.Haversine
	items, queries, err := o.readBoth(j, path, o.queries)
	if err != nil {
		return err
	}
	if items.isSingle() && queries.isSingle() {
		return comparePoints[float32](o, j, items, queries, metric)
	}
	return comparePoints[float64](o, j, items, queries, metric)
}

func comparePoints[F euclid.Float](o *compareOptions, j *job, itemsFile, queriesFile pointFile, metric metrics.VectorMetric) error {
	items, queries := pointsOf[F](itemsFile), pointsOf[F](queriesFile)
	if err := cmp.Or(itemsFile.blame(geo.Validate(items, metric)), queriesFile.blame(geo.Validate(queries, metric))); err != nil {
		return err
	}
	c := contest[[]F]{items: items.Rows(), queries: queries.Rows(), measure: metrics.Vectors[F](metric), matrixItems: floatMatrixItems}
	c.specialists = slices.DeleteFunc(geo.IndexNames(), func(name string) bool {
		return name == "scan" || slices.Contains(indexes.StructureNames(), name)
	})
	c.specialist = func(name string) (search.Method[[]F], error) {
		name, err := geo.Choose(j.ctx, items, geo.Options{Metric: metric, Index: name, Queries: queries.Len(), Limits: &o.limits})
		if err != nil {
			return nil, err
		}
		return geo.Method[F](name, metric)
	}
	return c.run(o, j)
}
