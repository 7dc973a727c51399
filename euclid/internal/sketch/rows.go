// Package sketch is filter and refine, for many dimensions.
//
// A sketch is a float32 image of the points, in which no distance is longer than
// it really is, up to a known rounding. It lies in panels of sixteen points,
// with the coordinates that vary most first, so that most panels can be left
// after a few. Only what survives is measured in the points themselves.
package sketch

import (
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// Rows are the points themselves, by position.
type Rows[F euclid.Float] struct {
	euclid.Points[F]
	Metric space.Metric
}

// NewRows shares the input's coordinates if they come from [euclid.Points.Rows],
// and copies them otherwise.
func NewRows[F euclid.Float](in method.Input[F]) Rows[F] {
	r := Rows[F]{euclid.Points[F]{Dims: in.Dims}, in.Metric}
	total := len(in.Rows) * in.Dims
	shared := total > 0 && cap(in.Rows[0]) >= total
	if shared {
		r.Coords = in.Rows[0][:total]
	}
	for i := 0; shared && i < len(in.Rows); i++ {
		shared = &in.Rows[i][0] == &r.Coords[i*in.Dims]
	}
	if !shared {
		r.Coords = pages.Make[F](total)[:0]
		for _, row := range in.Rows {
			r.Coords = append(r.Coords, row...)
		}
	}
	return r
}

// Sections implements [search.Flat].
func (r *Rows[F]) Sections(s *search.Sections) {
	search.Value(s, &r.Dims)
	search.Section(s, &r.Coords)
}

// Refine offers a point at its exact distance.
func (r *Rows[F]) Refine(position int32, query []F, c *search.Collector) {
	if c.Admits(position) {
		c.Spend(1)
		c.Offer(position, space.Distance(r.Metric, query, r.At(int(position)), c.Limit()))
	}
}

// RefineAll offers every point, for a query that no sketch can represent.
func (r *Rows[F]) RefineAll(query []F, c *search.Collector) {
	for position := range int32(r.Len()) {
		r.Refine(position, query, c)
	}
}

// Sample returns at most n of the rows, evenly spread but in no fixed stride,
// which sorted or interleaved data could fall into step with.
func Sample[F euclid.Float](rows [][]F, n int) [][]F {
	if len(rows) <= n {
		return rows
	}
	sample := make([][]F, n)
	for i := range sample {
		from, to := i*len(rows)/n, (i+1)*len(rows)/n
		sample[i] = rows[from+int(uint32(i)*2654435761>>8)%(to-from)]
	}
	return sample
}

// A Frame moves points to where float32 loses the least: x·Scale − Centre.
type Frame struct {
	Scale  float64 // a power of two
	Centre []float64
}

// ScaleFor returns the power of two that brings the longest coordinate of any
// row to about a million, far from both ends of float32's range.
func ScaleFor[F euclid.Float](rows [][]F) float64 {
	var longest float64
	var origin []F
	for _, row := range rows {
		if origin == nil {
			origin = make([]F, len(row))
		}
		longest = max(longest, vector.Key(vector.Greatest, row, origin, math.Inf(1)))
	}
	_, exponent := math.Frexp(longest)
	return math.Ldexp(1, min(20-exponent, 1000))
}

// NewFrame returns the frame that is centred on the mean of rows.
func NewFrame[F euclid.Float](dims int, rows [][]F, scale float64) Frame {
	f := Frame{scale, make([]float64, dims)}
	for _, row := range rows {
		for dim, x := range row {
			f.Centre[dim] += float64(x) * scale
		}
	}
	for dim := range f.Centre {
		f.Centre[dim] /= float64(len(rows))
	}
	return f
}

// Sections implements [search.Flat].
func (f *Frame) Sections(s *search.Sections) {
	search.Value(s, &f.Scale)
	search.Section(s, &f.Centre)
}

// Place writes a point as the frame sees it.
func Place[E, F euclid.Float](f *Frame, dst []E, point []F) {
	dst, centre, scale := dst[:len(point)], f.Centre[:len(point)], f.Scale
	for dim, x := range point {
		dst[dim] = E(float64(x)*scale - centre[dim])
	}
}

// Longest is the greatest length of a placed query that a sketch can serve.
const Longest = 0x1p50
