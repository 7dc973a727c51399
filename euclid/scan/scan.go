// Package scan searches points in many dimensions, where trees prune nothing,
// by looking at only a part of each.
//
// Both scans take the coordinates in order of falling variance, sixteen points
// at a time. The partial-sum scan leaves those points once their sums so far
// have all passed the limit, and is exact. The sampling scan picks candidates by
// a fixed share of the coordinates, and may miss neighbours.
package scan

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Partial returns the method of the partial-sum scan, which is exact. A batch
// that the sums cannot cut short runs as a matrix product instead. Building
// fails with a [*euclid.RowError] on a point that the metric cannot measure.
func Partial[F euclid.Float](metric metrics.VectorMetric) search.Method[[]F] {
	return method.New(metric, buildPartial[F], buildPartial[float64])
}

func buildPartial[F euclid.Float](ctx context.Context, in method.Input[F]) (search.Engine[[]F], error) {
	return build(ctx, in, in.Dims)
}

// An engine sketches the coordinates that vary most.
type engine[F euclid.Float] struct {
	rows    sketch.Rows[F]
	frame   sketch.Frame
	sketch  sketch.Sketch
	kept    []int32   // the coordinates in the sketch
	share   float64   // of the variance, that they have
	squares []float32 // each slot's squared length, understated by productError
	all     []int32   // the panels
}

func build[F euclid.Float](ctx context.Context, in method.Input[F], dims int) (*engine[F], error) {
	sample := in.Sample(min(1024, 64+in.Len()/16))
	e := &engine[F]{rows: sketch.NewRows(in), frame: sketch.NewFrame(sample, sketch.ScaleFor(in.Points))}
	e.chooseCoordinates(sample, dims)
	e.sketch = sketch.New(dims, sketch.Counting(in.Len()))
	e.all = sketch.Counting(e.sketch.PanelCount())
	e.squares = make([]float32, len(e.all)*vector.PanelSize)
	origin, placed := make([]float32, e.sketch.Dims), make([][]float32, parallel.Threads(in.Threads))
	err := parallel.For(ctx, len(e.all), in.Threads, func(run *parallel.Run) error {
		images := slices.Grow(placed[run.Worker], vector.PanelSize*in.Dims)
		placed[run.Worker] = images
		for panel := range run.All {
			first := panel * vector.PanelSize
			points := in.Slice(first, min(first+vector.PanelSize, in.Len())).Coords
			sketch.Place(&e.frame, images[:len(points)], points)
			e.sketch.Fill(panel, euclid.Points[float32]{Dims: in.Dims, Coords: images[:len(points)]}, e.kept)
			squares := (*[vector.PanelSize]float32)(e.squares[first:])
			vector.Partial(vector.Squares, e.sketch.Panels, e.all[panel:panel+1], origin, float32(math.Inf(1)), squares)
			for lane := range squares {
				squares[lane] *= float32(1 - 1.5*e.productError()) // the half is for its own rounding
			}
		}
		return nil
	})
	for slot := in.Len(); slot < len(e.squares); slot++ {
		e.squares[slot] = float32(math.Inf(1))
	}
	return e, err
}

func (e *engine[F]) chooseCoordinates(sample euclid.Points[F], dims int) {
	variances, placed := make([]float64, sample.Dims), make([]float64, sample.Dims)
	for i := range sample.Len() {
		sketch.Place(&e.frame, placed, sample.At(i))
		for dim, x := range placed {
			variances[dim] += x * x
		}
	}
	order := sketch.Counting(sample.Dims)
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(variances[b], variances[a]), cmp.Compare(a, b)) })
	e.kept, e.share = order[:dims], 1
	if total := floats.Sum(variances); total > 0 {
		e.share = floats.Sum(search.Reorder(variances, e.kept)) / total
	}
}

func (e *engine[F]) Sections(s *search.Sections) {
	e.rows.Sections(s)
	e.frame.Sections(s)
	e.sketch.Sections(s)
	search.Section(s, &e.kept)
	search.Value(s, &e.share)
	search.Section(s, &e.squares)
	search.Section(s, &e.all)
}

func (e *engine[F]) NewWalker() search.Walker[[]F] {
	return &walker[F]{engine: e, filter: e.newFilter()}
}

func (e *engine[F]) newFilter() sketch.Filter[F] {
	return sketch.Filter[F]{Rows: &e.rows, Image: make([]float32, e.sketch.Dims), Norm: e.rows.Metric.Norm()}
}

// aim prepares a filter for a query, and returns the length of its image.
//
// An image is off by a rounding of its own length. That of a point within r of
// the query is at most r longer than the query's.
func (e *engine[F]) aim(f *sketch.Filter[F], query []F) float64 {
	const rounding = 0x1p-23
	for i, dim := range e.kept {
		f.Image[i] = float32(float64(query[dim])*e.frame.Scale - e.frame.Centre[dim])
	}
	length := vector.Length(f.Norm, f.Image)
	f.Query, f.Stretch, f.Slack = query, e.frame.Scale*(1+rounding), 2*rounding*length
	return length
}

type walker[F euclid.Float] struct {
	*engine[F]
	filter  sketch.Filter[F]
	sampled []int32 // every so many of the panels
	best    shortlist
	group[F]
}

func (w *walker[F]) Walk(query []F, c *search.Collector) error {
	if w.aim(&w.filter, query) > sketch.Longest {
		w.rows.RefineAll(query, c)
		return nil
	}
	w.guess(&w.filter, c)
	w.filter.Scan(&w.sketch, w.all, c)
	w.confirm(&w.filter, c)
	return nil
}

// guess sets the filter's ceiling to a key that the nearest points are all but
// sure to lie within. Without one, several times as many would be among the nearest
// for a while, or on sorted points most of them. That matters where many are
// wanted, or the scan itself is quick.
func (w *walker[F]) guess(f *sketch.Filter[F], c *search.Collector) {
	const every, many, fewDims = 24, 48, 16
	if c.Count() == 0 || c.Count() < many && w.sketch.Dims > fewDims || len(w.all) < 4*every {
		return
	}
	for panel := len(w.sampled) * every; panel < len(w.all); panel += every {
		w.sampled = append(w.sampled, int32(panel))
	}
	expected := float64(min(c.Count(), w.rows.Len())) / every
	wanted := int(expected + 2.5*math.Sqrt(expected) + 2)
	if key := w.shortlist(&w.best, f, w.sampled, f.Bound(c), wanted, c); len(w.best) == wanted {
		f.Ceiling = max(float64(key), f.Key(0)) * 1.001 // with room for ties
	}
}

// confirm scans again if the ceiling has hidden points within reach.
func (w *walker[F]) confirm(f *sketch.Filter[F], c *search.Collector) {
	ceiling := f.Ceiling
	if f.Ceiling = 0; ceiling > 0 && f.Key(c.Reach()) > ceiling {
		f.Scan(&w.sketch, w.all, c)
	}
}
