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
	spreads []float64 // the variance of the first coordinate, of the first two, and so on, of all
	squares []float32 // each slot's squared length, understated by productError
	all     []int32   // the panels
}

func build[F euclid.Float](ctx context.Context, in method.Input[F], dims int) (*engine[F], error) {
	sample := sketch.Sample(in.Rows, 1024)
	e := &engine[F]{rows: sketch.NewRows(in), frame: sketch.NewFrame(in.Dims, sample, sketch.ScaleFor(in.Rows))}
	e.chooseCoordinates(sample, dims)
	e.sketch = sketch.New(dims, sketch.Counting(len(in.Rows)))
	e.all = sketch.Counting(e.sketch.PanelCount())
	e.squares = slices.Repeat([]float32{float32(math.Inf(1))}, len(e.all)*vector.PanelSize)
	return e, parallel.For(ctx, len(e.all), in.Threads, func(run *parallel.Run) error {
		image := make([]float32, dims)
		for slot := run.Start * vector.PanelSize; slot < min(run.End*vector.PanelSize, len(in.Rows)); slot++ {
			e.place(image, in.Rows[slot])
			e.sketch.Put(slot, image)
			length := sketch.Length(vector.Squares, image)
			e.squares[slot] = float32(length * length * (1 - e.productError()))
		}
		return nil
	})
}

func (e *engine[F]) chooseCoordinates(sample [][]F, dims int) {
	variances, placed := make([]float64, e.rows.Dims), make([]float64, e.rows.Dims)
	for _, row := range sample {
		sketch.Place(&e.frame, placed, row)
		for dim, x := range placed {
			variances[dim] += x * x
		}
	}
	order := sketch.Counting(e.rows.Dims)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(variances[b], variances[a]) })
	total := 0.0
	for _, dim := range order {
		total += variances[dim] / float64(len(sample))
		e.spreads = append(e.spreads, total)
	}
	e.kept = order[:dims]
}

func (e *engine[F]) place(image []float32, point []F) {
	image, centre, scale := image[:len(e.kept)], e.frame.Centre, e.frame.Scale
	for i, dim := range e.kept {
		image[i] = float32(float64(point[dim])*scale - centre[dim])
	}
}

func (e *engine[F]) Sections(s *search.Sections) {
	e.rows.Sections(s)
	e.frame.Sections(s)
	e.sketch.Sections(s)
	search.Section(s, &e.kept)
	search.Section(s, &e.spreads)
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
	e.place(f.Image, query)
	length := f.Length()
	f.Query, f.Stretch, f.Slack = query, e.frame.Scale*(1+rounding), 2*rounding*length
	return length
}

type walker[F euclid.Float] struct {
	*engine[F]
	filter sketch.Filter[F]
	group[F]
}

func (w *walker[F]) Walk(query []F, c *search.Collector) error {
	if w.aim(&w.filter, query) > sketch.Longest {
		w.rows.RefineAll(query, c)
	} else {
		w.filter.Scan(&w.sketch, w.all, c)
	}
	return nil
}
