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
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// Rows are the points themselves, by position.
type Rows[F euclid.Float] struct {
	euclid.Points[F]
	Metric space.Metric
}

// NewRows keeps the input's points.
func NewRows[F euclid.Float](in method.Input[F]) Rows[F] { return Rows[F]{in.Points, in.Metric} }

// Sections implements [search.Flat].
func (r *Rows[F]) Sections(s *search.Sections) {
	search.Value(s, &r.Dims)
	search.Section(s, &r.Coords)
}

// Refine offers a point at its exact distance, and reports whether that lowered the limit.
func (r *Rows[F]) Refine(position int32, query []F, c *search.Collector) bool {
	limit := c.Limit()
	if c.Admits(position) {
		c.Spend(1)
		c.Offer(position, space.Distance(r.Metric, query, r.At(int(position)), limit))
	}
	return c.Limit() < limit
}

// RefineAll offers every point, for a query that no sketch can represent.
func (r *Rows[F]) RefineAll(query []F, c *search.Collector) {
	for position := range int32(r.Len()) {
		r.Refine(position, query, c)
	}
}

// A Frame moves points to where float32 loses the least: x·Scale − Centre.
type Frame struct {
	Scale  float64 // a power of two
	Centre []float64
}

// ScaleFor returns the power of two that brings the longest coordinate of any
// point to about a million, far from both ends of float32's range.
func ScaleFor[F euclid.Float](points euclid.Points[F]) float64 {
	_, exponent := math.Frexp(vector.Length(vector.Greatest, points.Coords))
	return math.Ldexp(1, min(20-exponent, 1000))
}

// NewFrame returns the frame that is centred on the mean of the points.
func NewFrame[F euclid.Float](points euclid.Points[F], scale float64) Frame {
	f := Frame{scale, make([]float64, points.Dims)}
	vector.Accumulate(f.Centre, points.Coords, scale)
	vector.Divide(f.Centre, f.Centre, float64(points.Len()))
	return f
}

// Sections implements [search.Flat].
func (f *Frame) Sections(s *search.Sections) {
	search.Value(s, &f.Scale)
	search.Section(s, &f.Centre)
}

// Place writes points, which lie end to end, as the frame sees them.
func Place[E, F euclid.Float](f *Frame, dst []E, points []F) {
	vector.Place(dst, points, f.Scale, f.Centre)
}

// Longest is the greatest length of a placed query that a sketch can serve.
const Longest = 0x1p50
