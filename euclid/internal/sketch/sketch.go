package sketch

import (
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// A Sketch holds the images of some points.
type Sketch struct {
	Dims   int // a multiple of vector.Stage; the last few may be zero
	Panels []float32
	Order  []int32 // each slot's position among the rows
}

// New returns a sketch with a slot for each of order, all at the origin.
func New(dims int, order []int32) Sketch {
	s := Sketch{Dims: (dims + vector.Stage - 1) / vector.Stage * vector.Stage, Order: order}
	s.Panels = pages.Make[float32](s.PanelCount() * vector.PanelSize * s.Dims)
	return s
}

// Sections implements [search.Flat].
func (s *Sketch) Sections(sections *search.Sections) {
	search.Value(sections, &s.Dims)
	search.Section(sections, &s.Panels)
	search.Section(sections, &s.Order)
}

// PanelCount returns the number of panels. The last may not be full.
func (s *Sketch) PanelCount() int { return (len(s.Order) + vector.PanelSize - 1) / vector.PanelSize }

// Panel returns the values of one panel.
func (s *Sketch) Panel(i int) []float32 {
	return s.Panels[i*vector.PanelSize*s.Dims:][:vector.PanelSize*s.Dims]
}

// Fill sets the listed coordinates of up to sixteen images in a panel, in that order.
func (s *Sketch) Fill(panel int, images euclid.Points[float32], coordinates []int32) {
	values, count := s.Panel(panel), images.Len()
	for i, dim := range coordinates {
		lanes, at := values[i*vector.PanelSize:][:count], int(dim)
		for lane := range lanes {
			lanes[lane] = images.Coords[at]
			at += images.Dims
		}
	}
}

// Counting returns the numbers from 0 up to n.
func Counting(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// A Filter runs one query through a sketch.
type Filter[F euclid.Float] struct {
	Rows  *Rows[F]
	Query []F
	Image []float32 // of the query, as long as the sketch's Dims
	Norm  vector.Norm

	// Two points within a radius r of each other, in the metric's own norm, have
	// images within r·Stretch + Slack. Under vector.Squares their key is also
	// less by Apart, which is how far they are known to differ outside the sketch.
	Stretch, Slack, Apart float64
	// Ceiling, if above 0, is the greatest key to pass, whatever the reach.
	Ceiling float64

	keys [vector.PanelSize]float32
}

// Key returns the greatest exact key between images whose points lie within reach.
func (f *Filter[F]) Key(reach float64) float64 {
	key := f.Rows.Metric.Radius(reach)*f.Stretch + f.Slack + 0x1p-100
	if f.Norm == vector.Squares {
		key = key*key - f.Apart*f.Apart
	}
	if f.Ceiling > 0 && key > f.Ceiling {
		return f.Ceiling
	}
	return key
}

// Bound is Key with room for the rounding of keys in float32.
func (f *Filter[F]) Bound(c *search.Collector) float32 {
	return vector.Loosen(f.Key(c.Reach()), len(f.Image))
}

// Scan refines the points that pass the filter, among the listed panels.
func (f *Filter[F]) Scan(s *Sketch, panels []int32, c *search.Collector) {
	bound := f.Bound(c)
	f.Each(s, panels, bound, func(position int32, _ float32) float32 {
		if f.Rows.Refine(position, f.Query, c) {
			bound = f.Bound(c)
		}
		return bound
	})
}

// Each calls pass with each point of the listed panels whose key is within the
// bound, which pass may lower.
func (f *Filter[F]) Each(s *Sketch, panels []int32, bound float32, pass func(position int32, key float32) (bound float32)) {
	const mostAtOnce = 1024 // assembly cannot be preempted
	for len(panels) > 0 {
		some := panels[:min(len(panels), mostAtOnce)]
		at := vector.Partial(f.Norm, s.Panels, some, f.Image, bound, &f.keys)
		if at < len(some) {
			order := s.Order[int(some[at])*vector.PanelSize:]
			for lane, key := range f.keys[:min(len(order), vector.PanelSize)] {
				if key <= bound {
					bound = pass(order[lane], key)
				}
			}
			at++
		}
		panels = panels[at:]
	}
}
