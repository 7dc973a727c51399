package pca

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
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
	// means 1 for [New], and up to 16 for [NewLocal].
	Clusters int
}

const defaultDims = 128

// New returns the method that filters points by their principal components, and
// is exact. It serves every metric, but filters well only for those that are
// Euclidean at heart, so not for Manhattan or Chebyshev. Building fails with a
// [*euclid.RowError] on a point that the metric cannot measure.
func New[F euclid.Float](metric metrics.VectorMetric, options Options) search.Method[[]F] {
	options.Clusters = cmp.Or(options.Clusters, 1)
	return NewLocal[F](metric, options)
}

// NewLocal is [New] with components for each cluster of the points. It pays where
// clusters lie apart and vary in different directions.
func NewLocal[F euclid.Float](metric metrics.VectorMetric, options Options) search.Method[[]F] {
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
		if len(in.Rows) == 0 {
			return e, nil
		}
		c, scale := calculator{ctx, in.Threads}, sketch.ScaleFor(in.Rows)
		for _, members := range kMeans(c, in.Rows, cmp.Or(o.Clusters, min(16, 1+len(in.Rows)/64)), scale) {
			built, err := newCluster(c, search.Reorder(in.Rows, members), scale, min(in.Dims, cmp.Or(o.Dims, defaultDims)))
			if err != nil {
				return nil, err
			}
			built.sketch.Order = search.Reorder(members, built.sketch.Order)
			e.clusters = append(e.clusters, built)
		}
		return e, nil
	}
}

func newCluster[F euclid.Float](c calculator, rows [][]F, scale float64, dims int) (cluster, error) {
	sample := sketch.Sample(rows, 2048)
	built := cluster{frame: sketch.NewFrame(len(rows[0]), sample, scale)}
	dims = min(dims, len(sample))
	model, err := fit(c, sample, &built.frame, dims, rough)
	if err != nil {
		return built, err
	}
	built.basis = packed[float32](model.Components)
	built.sketch = sketch.New(dims, sketch.Counting(len(rows)))
	images, err := projectAll(c, &built, rows)
	if err != nil {
		return built, err
	}
	return built, built.arrange(c, images)
}

// rounding is the most that an image is off, as a share of its point's length.
func (k *cluster) rounding() float64 {
	return math.Sqrt(float64(k.sketch.Dims)) * float64(len(k.frame.Centre)+4) * 0x1.1p-24
}

// offSpan returns bounds on how far a placed point lies from the span of the
// components, given its length and its image.
func (k *cluster) offSpan(length float64, image []float32) (least, most float64) {
	along, slack := sketch.Length(vector.Squares, image), k.rounding()*length+0x1p-100
	leg := func(other float64) float64 { return math.Sqrt(max(0, length*length-other*other)) }
	return leg(along + 2*slack), leg(max(0, along-2*slack)) + slack
}

// projectAll returns the images of rows, and sets the radius and the thickness.
func projectAll[F euclid.Float](c calculator, k *cluster, rows [][]F) (euclid.Points[float32], error) {
	dims := k.sketch.Dims
	images := euclid.Points[float32]{Dims: dims, Coords: make([]float32, dims*len(rows))}
	radii, thicknesses := make([]float64, len(rows)), make([]float64, len(rows))
	err := parallel.For(c.ctx, (len(rows)+vector.TileRows-1)/vector.TileRows, c.threads, func(run *parallel.Run) error {
		m := newMultiplier[float32](len(k.frame.Centre))
		for tile := range run.All {
			from, to := tile*vector.TileRows, min((tile+1)*vector.TileRows, len(rows))
			for i, row := range rows[from:to] {
				sketch.Place(&k.frame, m.row(i), row)
				radii[from+i] = sketch.Length(vector.Squares, m.row(i))
			}
			m.addTo(euclid.Points[float32]{Dims: dims, Coords: images.Coords[from*dims : to*dims]}, dims, k.basis)
			for i := from; i < to; i++ {
				_, thicknesses[i] = k.offSpan(radii[i], images.At(i))
			}
		}
		return nil
	})
	k.radius, k.thickness = slices.Max(radii), slices.Max(thicknesses)
	return images, err
}

// arrange puts close images in one panel, and finds the panels' boxes.
func (k *cluster) arrange(c calculator, images euclid.Points[float32]) error {
	set := columns.FromRows(vector.BoxDims, images.Rows())
	if err := set.Tile(c.ctx, vector.PanelSize, 2, parallel.Threads(c.threads)); err != nil {
		return err
	}
	k.sketch.Order = set.Order
	for slot, position := range set.Order {
		k.sketch.Put(slot, images.At(int(position)))
	}
	const together = 8
	k.boxes = make([]float32, (k.sketch.PanelCount()+together-1)/together*together*2*vector.BoxDims)
	box := make(euclid.Box[float32], 2*vector.BoxDims)
	for panel := range k.sketch.PanelCount() {
		first := panel * vector.PanelSize
		set.Extent(search.Span{Start: int32(first), End: int32(min(first+vector.PanelSize, len(set.Order)))}, box)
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

// Suits reports whether principal components filter these points well, so that
// [New] beats a scan. It tries them on a sample.
func Suits[F euclid.Float](ctx context.Context, points euclid.Points[F]) (bool, error) {
	const size, queries = 768, 32
	if err := points.Check(); err != nil || points.Len() < size {
		return false, err
	}
	sample := sketch.Sample(points.Rows(), size)
	c, frame := calculator{ctx, 1}, sketch.NewFrame(points.Dims, sample, sketch.ScaleFor(sample))
	// The components are tried on other points than gave them.
	var fitted, tried [][]F
	for i := 0; i < size; i += 2 {
		fitted, tried = append(fitted, sample[i]), append(tried, sample[i+1])
	}
	model, err := fit(c, fitted, &frame, min((points.Dims+3)/4, defaultDims/2), rough)
	if err != nil {
		return false, err
	}
	whole, images, passed := placed(&frame, tried), project(c, &frame, tried, model.Components), 0
	keys := make([]float64, len(tried))
	for query := range queries {
		at := query * len(tried) / queries
		vector.Keys(vector.Squares, whole.At(at), whole.Coords, math.Inf(1), keys)
		keys[at] = math.Inf(1)
		nearest := slices.Min(keys)
		vector.Keys(vector.Squares, images.At(at), images.Coords, math.Inf(1), keys)
		for _, key := range keys {
			if key <= nearest {
				passed++
			}
		}
	}
	return passed < queries*len(tried)/5, nil
}
