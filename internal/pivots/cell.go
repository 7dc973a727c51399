// Package pivots holds what the metric indexes share: how distances to pivots
// are stored, how pivots are chosen, and the queue of a best-first search.
package pivots

import (
	"math"
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// Cells are stored distances, in one of two forms.
type Cells struct {
	Bytes  []uint8
	Floats []float32
	// Guard is owed a [search.Touch] of any cells that a search reads.
	Guard search.Guard
}

// Of returns the form that holds C.
func Of[C bounds.Cell](c *Cells) *[]C {
	if bounds.IsByte[C]() {
		return (*[]C)(unsafe.Pointer(&c.Bytes))
	}
	return (*[]C)(unsafe.Pointer(&c.Floats))
}

// Fill stores distances from a space in bytes if they fit, and else in floats.
// A metric need not say that it is whole: one fraction and the work is redone.
func (c *Cells) Fill(space *search.Space, survey Survey, bytes func(*[]uint8) error, floats func(*[]float32) error) error {
	if survey.Bytes {
		if err := bytes(&c.Bytes); err != nil || !space.Fractional() {
			return err
		}
		c.Bytes = nil
	}
	return floats(&c.Floats)
}

// Sections implements [search.Flat].
func (c *Cells) Sections(s *search.Sections) {
	search.LazySection(s, &c.Bytes, &c.Guard)
	search.LazySection(s, &c.Floats, &c.Guard)
}

// Holds reports whether a distance, measured again, is what a cell stores.
func (c *Cells) Holds(at int, distance float64) bool {
	if len(c.Bytes) > 0 {
		return Holds(c.Bytes[at], c.Bytes[at], distance)
	}
	return Holds(c.Floats[at], c.Floats[at], distance)
}

// Cell returns a distance or a radius as it is stored. Cutting every distance
// to 255 leaves a metric, so bytes lose no match.
func Cell[C bounds.Cell](distance float64) C {
	if bounds.IsByte[C]() {
		return C(uint8(min(int64(min(distance, 1<<30)), math.MaxUint8)))
	}
	return C(distance)
}

// Store writes a row of distances to cells.
func Store[C bounds.Cell](cells []C, row []float32) {
	cells = cells[:len(row)]
	for i, distance := range row {
		if bounds.IsByte[C]() && distance > math.MaxUint8 {
			distance = math.MaxUint8
		}
		cells[i] = C(distance)
	}
}

// Window returns the window of a query's distance to a pivot.
func Window[C bounds.Cell](distance float64) bounds.Window[C] {
	if bounds.IsByte[C]() {
		// The query may lie a fraction from a pivot even where no item does.
		low := Cell[C](distance)
		if float64(low) < distance && low < math.MaxUint8 {
			return bounds.Window[C]{Low: low, High: low + 1}
		}
		return bounds.Window[C]{Low: low, High: low}
	}
	low, high := search.Widen(distance)
	return bounds.Window[C]{Low: C(low), High: C(high)}
}

// Unknown returns the window of a pivot that was not measured.
func Unknown[C bounds.Cell]() bounds.Window[C] {
	return bounds.Window[C]{High: Cell[C](search.Far)}
}

// Holds reports whether a distance, measured again, lies between two cells.
func Holds[C bounds.Cell](low, high C, distance float64) bool {
	return bounds.Gap(low, high, Window[C](distance)) == 0
}

// Beyond returns how far a query must be from every item of a ball, given its
// distance to some pivot and that of the ball's centre, which may be the pivot.
func Beyond(query, centre, radius float64) float64 {
	low, high := search.Widen(query)
	_, radius = search.Widen(radius)
	return max(low-centre-radius, centre-high-radius, 0)
}
