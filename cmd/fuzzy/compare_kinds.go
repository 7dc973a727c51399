package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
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
		return fuzzy.Options{Metric: c.measure, Engine: name, Queries: len(c.queries), Limits: o.limits}.Method()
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

func (o *compareOptions) dna(j *job, path string) error {
	c := contest[string]{measure: metrics.Levenshtein, matrixItems: costlyMatrixItems}
	if err := cmp.Or(o.needWhole(), c.read(o, path, func(path string) (letters []string, err error) {
		in, err := j.open(path)
		if err != nil {
			return nil, err
		}
		records := in.Sequences()
		for records.Next() {
			letters = append(letters, strings.ReplaceAll(strings.ToUpper(records.Sequence().Letters), "U", "T"))
		}
		return letters, records.Err()
	})); err != nil {
		return err
	}
	return c.run(o, j)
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
	if err := cmp.Or(itemsFile.blame(geo.Check(items, metric)), queriesFile.blame(geo.Check(queries, metric))); err != nil {
		return err
	}
	c := contest[[]F]{items: items.Rows(), queries: queries.Rows(), measure: metrics.Vectors[F](metric), matrixItems: floatMatrixItems}
	c.specialists = slices.DeleteFunc(geo.IndexNames(), func(name string) bool {
		return name == "scan" || slices.Contains(fuzzy.StructureNames(), name)
	})
	c.specialist = func(name string) (search.Method[[]F], error) {
		name, err := geo.Choose(j.ctx, items, geo.Options{Metric: metric, Index: name})
		if err != nil {
			return nil, err
		}
		return geo.Method[F](name, metric)
	}
	return c.run(o, j)
}
