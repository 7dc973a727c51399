package pca

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Options configure an index. They change its speed, never its answers. The
// zero value is the right default.
type Options struct {
	// Dims is how many components filter the points. 0 means up to 128.
	Dims int
	// Clusters is how many groups of points get components of their own. 0
	// means 1 for [Method], and up to 16 for [LocalMethod].
	Clusters int
}

const defaultDims = 128

// Method returns the method that filters points by their principal components, and
// is exact. It serves every metric, but filters well only for those that are
// Euclidean at heart, so not for Manhattan or Chebyshev. Building fails with a
// [*euclid.RowError] on a point that the metric cannot measure.
func Method[F euclid.Float](metric metrics.VectorMetric, options Options) search.Method[[]F] {
	options.Clusters = cmp.Or(options.Clusters, 1)
	return LocalMethod[F](metric, options)
}

// LocalMethod is [Method] with components for each cluster of the points. It pays where
// clusters lie apart and vary in different directions.
func LocalMethod[F euclid.Float](metric metrics.VectorMetric, options Options) search.Method[[]F] {
	return method.New(metric, builder[F](options), builder[float64](options))
}

type engine[F euclid.Float] struct {
	rows     sketch.Rows[F]
	clusters []cluster
}

// A cluster is some points as their own components see them. Its panels are
// compact, and each has a box in the leading components.
type cluster struct {
	frame  sketch.Frame
	basis  []float32 // the components, in panels
	sketch sketch.Sketch
	boxes  []float32
	// In the frame, no point lies farther than radius from the centre, or farther
	// than thickness from the span of the components.
	radius, thickness float64
}

func builder[F euclid.Float](o Options) method.Builder[F] {
	return func(ctx context.Context, in method.Input[F]) (search.Engine[[]F], error) {
		if o.Dims < 0 || o.Clusters < 0 {
			return nil, errors.New("the PCA index's options cannot be negative")
		}
		e := &engine[F]{rows: sketch.NewRows(in)}
		if in.Len() == 0 {
			return e, nil
		}
		c, scale := calculator{ctx, in.Threads}, sketch.ScaleFor(in.Points)
		for _, members := range kMeans(c, in.Points, cmp.Or(o.Clusters, min(16, 1+in.Len()/64)), scale) {
			built, err := newCluster(c, pick(in.Points, members), scale, min(in.Dims, cmp.Or(o.Dims, defaultDims)))
			if err != nil {
				return nil, err
			}
			built.sketch.Order = search.Reorder(members, built.sketch.Order)
			e.clusters = append(e.clusters, built)
		}
		return e, nil
	}
}

func newCluster[F euclid.Float](c calculator, points euclid.Points[F], scale float64, dims int) (cluster, error) {
	sample := points.Sample(2048)
	built := cluster{frame: sketch.NewFrame(sample, scale)}
	dims = min(dims, sample.Len())
	model, err := fit(c, sample, &built.frame, dims, rough)
	if err != nil {
		return built, err
	}
	built.basis = packed[float32](model.Components)
	built.sketch = sketch.New(dims, make([]int32, points.Len()))
	return built, built.arrange(c, projectAll(c, &built, points))
}

// rounding is the most that an image is off, as a share of its point's length.
func (k *cluster) rounding() float64 {
	return math.Sqrt(float64(k.sketch.Dims)) * float64(len(k.frame.Centre)+4) * 0x1.1p-24
}

// offSpan returns bounds on how far a placed point lies from the span of the
// components, given its length and its image.
func (k *cluster) offSpan(length float64, image []float32) (least, most float64) {
	along, slack := vector.Length(vector.Squares, image), k.rounding()*length+0x1p-100
	leg := func(other float64) float64 { return math.Sqrt(max(0, length*length-other*other)) }
	return leg(along + 2*slack), leg(max(0, along-2*slack)) + slack
}

// projectAll returns the images of points, and sets the radius and the thickness.
func projectAll[F euclid.Float](c calculator, k *cluster, points euclid.Points[F]) euclid.Points[float32] {
	images := euclid.Points[float32]{Dims: k.sketch.Dims, Coords: pages.Make[float32](k.sketch.Dims * points.Len())}
	lengths, p := make([]float64, points.Len()), placing(&k.frame, points, k.basis)
	place := p.fill
	p.fill = func(dst []float32, from, to int) {
		place(dst, from, to)
		for i := range to - from {
			lengths[from+i] = vector.Length(vector.Squares, dst[i*p.dims:][:p.dims])
		}
	}
	addProduct(c, images, p)
	for i, length := range lengths {
		_, off := k.offSpan(length, images.At(i))
		k.radius, k.thickness = max(k.radius, length), max(k.thickness, off)
	}
	return images
}

// arrange puts close images in one panel, and finds the panels' boxes.
func (k *cluster) arrange(c calculator, images euclid.Points[float32]) error {
	set := columns.Leading(images, vector.BoxDims)
	if err := set.Tile(c.ctx, vector.PanelSize, 2, parallel.Threads(c.threads)); err != nil {
		return err
	}
	k.sketch.Order = set.Order
	some, coordinates := euclid.Points[float32]{Dims: images.Dims}, sketch.Counting(images.Dims)
	const together = 8
	k.boxes = make([]float32, (k.sketch.PanelCount()+together-1)/together*together*2*vector.BoxDims)
	box := make(euclid.Box[float32], 2*vector.BoxDims)
	for panel := range k.sketch.PanelCount() {
		span := search.Span{Start: int32(panel * vector.PanelSize), End: int32(min((panel+1)*vector.PanelSize, len(set.Order)))}
		some.Coords = some.Coords[:0]
		for _, position := range set.Order[span.Start:span.End] {
			some.Coords = append(some.Coords, images.At(int(position))...)
		}
		k.sketch.Fill(panel, some, coordinates)
		set.Extent(span, box)
		sides := k.boxes[panel/together*together*len(box)+panel%together:]
		for dim, high := range box.Max() {
			sides[2*together*dim], sides[2*together*dim+together] = box[dim], high
		}
	}
	return nil
}

func (e *engine[F]) Sections(s *search.Sections) {
	e.rows.Sections(s)
	count := int64(len(e.clusters))
	if search.Value(s, &count); count != int64(len(e.clusters)) {
		e.clusters = make([]cluster, count)
	}
	for i := range e.clusters {
		k := &e.clusters[i]
		k.frame.Sections(s)
		k.sketch.Sections(s)
		search.Section(s, &k.basis)
		search.Section(s, &k.boxes)
		search.Value(s, &k.radius)
		search.Value(s, &k.thickness)
	}
}
