package euclid

import (
	"fmt"

	"github.com/fuzzy/fuzzy/internal/space"
)

// A Box has sides along the axes, and includes them. It is the coordinates of
// its least corner followed by those of its greatest.
type Box[F Float] []F

// Dims returns the number of dimensions.
func (b Box[F]) Dims() int { return len(b) / 2 }

// Min returns the least corner, without copying it.
func (b Box[F]) Min() []F { return b[:len(b)/2] }

// Max returns the greatest corner, without copying it.
func (b Box[F]) Max() []F { return b[len(b)/2:] }

// Side returns the box's length along a dimension.
func (b Box[F]) Side(dim int) float64 { return float64(b[len(b)/2+dim]) - float64(b[dim]) }

// Longest returns the dimension with the longest side, the first on a tie.
func (b Box[F]) Longest() int {
	longest, length := 0, b.Side(0)
	for dim := 1; dim < b.Dims(); dim++ {
		if side := b.Side(dim); side > length {
			longest, length = dim, side
		}
	}
	return longest
}

// Middle returns the midpoint of a side. Unless the side has no length, this is
// below its high end even after rounding, so a cut there leaves a part on
// either side.
func (b Box[F]) Middle(dim int) F {
	low, high := b[dim], b[len(b)/2+dim]
	if middle := low/2 + high/2; low <= middle && middle < high {
		return middle
	}
	return low
}

// Contains reports whether point lies inside the box or on it.
func (b Box[F]) Contains(point []F) bool { return b.meets(point, point) }

// Meets reports whether two boxes overlap or touch.
func (b Box[F]) Meets(other Box[F]) bool { return b.meets(other.Min(), other.Max()) }

func (b Box[F]) meets(least, greatest []F) bool {
	for dim, high := range b.Max() {
		if !(least[dim] <= high && greatest[dim] >= b[dim]) {
			return false
		}
	}
	return true
}

// Cover grows the box in place until it contains other.
func (b Box[F]) Cover(other Box[F]) {
	dims := len(b) / 2
	for dim := range dims {
		b[dim], b[dims+dim] = min(b[dim], other[dim]), max(b[dims+dim], other[dims+dim])
	}
}

// Distance returns the Euclidean distance from point to the nearest point of
// the box, which is 0 inside it.
func (b Box[F]) Distance(point []F) float64 {
	nearest := make([]F, 0, 8)
	for dim, high := range b.Max() {
		nearest = append(nearest, min(max(point[dim], b[dim]), high))
	}
	return space.Exact(space.Euclidean, nearest, point)
}

// Validate reports a box that has not the given number of dimensions, or has a NaN,
// or whose corners are the wrong way round. Sides may be infinite.
func (b Box[F]) Validate(dims int) error {
	if len(b) != 2*dims {
		return fmt.Errorf("a box in %d dimensions has %d coordinates, not %d", dims, 2*dims, len(b))
	}
	for dim, high := range b.Max() {
		if !(b[dim] <= high) {
			return fmt.Errorf("side %d runs from %v to %v; a box is its least corner, then its greatest", dim+1, b[dim], high)
		}
	}
	return nil
}

// Boxes are boxes in Dims dimensions, end to end: 2·Dims coordinates each.
type Boxes[F Float] struct {
	Dims   int
	Coords []F
}

func (b Boxes[F]) rows() Points[F] { return Points[F]{2 * b.Dims, b.Coords} }

// Len returns the number of boxes.
func (b Boxes[F]) Len() int { return b.rows().Len() }

// At returns the i-th box, without copying it.
func (b Boxes[F]) At(i int) Box[F] { return b.rows().At(i) }

// Validate reports the first box that is not finite or fails [Box.Validate], as a
// [*RowError], or coordinates that make no whole number of boxes.
func (b Boxes[F]) Validate() error {
	if err := b.rows().Validate(); err != nil {
		return err
	}
	for i := range b.Len() {
		if err := b.At(i).Validate(b.Dims); err != nil {
			return &RowError{i, err}
		}
	}
	return nil
}

// A Region is one node of a structure, for drawing or inspection. Structures
// list their regions with each parent before its children.
type Region struct {
	Box   Box[float64]
	Depth int // 0 for the root
	Leaf  bool
}

// Region returns a copy of the box as a region.
func (b Box[F]) Region(depth int, leaf bool) Region {
	box := make(Box[float64], len(b))
	for i, x := range b {
		box[i] = float64(x)
	}
	return Region{box, depth, leaf}
}
