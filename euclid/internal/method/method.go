// Package method is what every Euclidean index has in front of it: it checks
// points and queries, turns directions and places into unit vectors, and puts
// batches in order.
package method

import (
	"context"
	"errors"
	"fmt"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Input is what a [Builder] indexes: points that are finite, and embedded for the
// metric. With no points, Dims is 0.
type Input[F euclid.Float] struct {
	euclid.Points[F]
	Metric  space.Metric
	Threads int
}

// A Builder makes an engine, whose queries will be as sound as its points. An
// engine with no points is never asked for a walker.
type Builder[F euclid.Float] func(context.Context, Input[F]) (search.Engine[[]F], error)

// New returns the method that builds with flat, or with sphere if the metric
// measures unit vectors. They are the same function, for two types.
func New[F euclid.Float](metric metrics.VectorMetric, flat Builder[F], sphere Builder[float64]) search.Method[[]F] {
	return method[F]{space.Metric(metric), flat, sphere}
}

type method[F euclid.Float] struct {
	metric space.Metric
	flat   Builder[F]
	sphere Builder[float64]
}

func (m method[F]) Build(ctx context.Context, rows [][]F, threads int) (search.Engine[[]F], error) {
	points, even := flatten(rows)
	if !even || m.metric == space.Haversine || !space.Finite(points.Coords) {
		for i, row := range rows {
			if err := check(m.metric, points.Dims, row); err != nil {
				return nil, &euclid.RowError{Index: i, Err: err}
			}
		}
	}
	e := &engine[F]{metric: m.metric, dims: int64(points.Dims), size: int64(len(rows))}
	var err error
	if !m.metric.OnSphere() {
		e.flat, err = m.flat(ctx, Input[F]{points, m.metric, threads})
		return e, err
	}
	units := euclid.Points[float64]{Dims: m.metric.EmbeddedDims(points.Dims)}
	units.Coords = pages.Make[float64](len(rows) * units.Dims)
	err = parallel.For(ctx, len(rows), threads, func(run *parallel.Run) error {
		for i := run.Start; i < run.End; i++ {
			space.Embed(m.metric, units.At(i)[:0], rows[i])
		}
		return nil
	})
	if err == nil {
		e.sphere, err = m.sphere(ctx, Input[float64]{units, m.metric, threads})
	}
	return e, err
}

// flatten returns rows end to end, if they have one length above 0. It shares
// their coordinates if they come from [euclid.Points.Rows].
func flatten[F euclid.Float](rows [][]F) (points euclid.Points[F], even bool) {
	if len(rows) == 0 || len(rows[0]) == 0 {
		return points, false
	}
	points.Dims = len(rows[0])
	total, all := len(rows)*points.Dims, rows[0][:cap(rows[0])]
	shared := len(all) >= total
	for i, row := range rows {
		if len(row) != points.Dims {
			return points, false
		}
		shared = shared && &row[0] == &all[i*points.Dims]
	}
	if shared {
		points.Coords = all[:total]
		return points, true
	}
	points.Coords = pages.Make[F](total)[:0]
	for _, row := range rows {
		points.Coords = append(points.Coords, row...)
	}
	return points, true
}

func check[F euclid.Float](metric space.Metric, dims int, point []F) error {
	if len(point) != dims {
		return fmt.Errorf("it has %d coordinates, but the points have %d", len(point), dims)
	}
	if dims == 0 {
		return errors.New("it has no coordinates")
	}
	return space.Validate(metric, point)
}

// An engine has either flat or sphere.
type engine[F euclid.Float] struct {
	metric     space.Metric
	dims, size int64
	flat       search.Engine[[]F]
	sphere     search.Engine[[]float64]
}

func (e *engine[F]) inner() search.Flat {
	if e.flat != nil {
		return e.flat
	}
	return e.sphere
}

func (e *engine[F]) Sections(s *search.Sections) {
	s.Label(metrics.VectorMetric(e.metric).String())
	search.Value(s, &e.dims)
	search.Value(s, &e.size)
	e.inner().Sections(s)
}

func (e *engine[F]) Check() error {
	if checker, ok := e.inner().(search.Checker); ok {
		return checker.Check()
	}
	return nil
}

// Plan puts queries that lie close together next to each other, so that each
// finds its part of the index in the cache and its branches predicted.
func (e *engine[F]) Plan(queries [][]F) []int32 {
	const mostDims, fewest = 16, 256
	dims := int(e.dims)
	// In many dimensions, the order repays its cost only on a large index.
	if len(queries) < fewest || e.size < fewest || dims > mostDims && e.size < 16*fewest {
		return nil
	}
	set := columns.New[F](min(dims, mostDims), len(queries))
	step := dims / set.Dims
	for slot, query := range queries {
		if len(query) != dims {
			return nil
		}
		for dim := range set.Dims {
			set.Values[dim*set.Stride+slot] = query[dim*step]
		}
	}
	if !space.Finite(set.Values) {
		return nil
	}
	return set.Gather()
}

func (e *engine[F]) NewWalker() search.Walker[[]F] {
	w := &walker[F]{metric: e.metric, dims: int(e.dims)}
	switch {
	case e.size == 0:
	case e.flat != nil:
		w.flat = e.flat.NewWalker()
	default:
		w.sphere = e.sphere.NewWalker()
	}
	return w
}

type walker[F euclid.Float] struct {
	metric space.Metric
	dims   int
	flat   search.Walker[[]F]
	sphere search.Walker[[]float64]
	units  [][]float64
}

func (w *walker[F]) check(query []F) error {
	if err := check(w.metric, w.dims, query); err != nil {
		return fmt.Errorf("query: %w", err)
	}
	return nil
}

func (w *walker[F]) embed(queries ...[]F) [][]float64 {
	for i, query := range queries {
		if i == len(w.units) {
			w.units = append(w.units, nil)
		}
		w.units[i] = space.Embed(w.metric, w.units[i][:0], query)
	}
	return w.units[:len(queries)]
}

func (w *walker[F]) Walk(query []F, c *search.Collector) error {
	if w.dims == 0 {
		return nil
	}
	if err := w.check(query); err != nil {
		return err
	}
	if w.flat != nil {
		return w.flat.Walk(query, c)
	}
	return w.sphere.Walk(w.embed(query)[0], c)
}

func (w *walker[F]) WalkGroup(queries [][]F, collectors []*search.Collector) error {
	if w.dims == 0 {
		return nil
	}
	for _, query := range queries {
		if err := w.check(query); err != nil {
			return err
		}
	}
	if w.flat != nil {
		return search.WalkGroup(w.flat, queries, collectors)
	}
	return search.WalkGroup(w.sphere, w.embed(queries...), collectors)
}
