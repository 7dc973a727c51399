package rays

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels"
)

// Grid is the most that a coordinate of a [Box] may be from 0.
const Grid = 1 << 28

// A Box on a grid is its least corner, an id, the negative of its greatest
// corner, and 0. So the box around two is their minimum.
type Box [8]int32

// Empty returns the box around nothing.
func Empty() Box {
	const far = math.MaxInt32
	return Box{far, far, far, 0, far, far, far, 0}
}

// Centre returns twice the box's centre on an axis.
func (b *Box) Centre(axis int) int32 { return b[axis&3] - b[4+axis&3] }

// Cover grows the box until it contains other.
func (b *Box) Cover(other *Box) {
	b[0], b[1], b[2] = min(b[0], other[0]), min(b[1], other[1]), min(b[2], other[2])
	b[4], b[5], b[6] = min(b[4], other[4]), min(b[5], other[5]), min(b[6], other[6])
}

// Area returns half the box's surface.
func (b *Box) Area() int64 {
	x, y, z := int64(b[0]+b[4]), int64(b[1]+b[5]), int64(b[2]+b[6])
	return x*(y+z) + y*z
}

// An Extent is the box around some boxes, and the range of their [Box.Centre].
type Extent struct {
	Around          Box
	Least, Greatest [4]int32
}

// Measure sets the extent to that of at least one box.
func (e *Extent) Measure(boxes []Box) { e.measure(kernels.Active(), boxes) }

func (e *Extent) measure(tier kernels.Tier, boxes []Box) {
	if tier >= kernels.AVX2 {
		extentAVX2(&boxes[0][0], len(boxes), &e.Around[0], &e.Least[0], &e.Greatest[0])
		return
	}
	*e = Extent{Empty(), [4]int32{2 * Grid, 2 * Grid, 2 * Grid}, [4]int32{-2 * Grid, -2 * Grid, -2 * Grid}}
	for i := range boxes {
		e.Around.Cover(&boxes[i])
		for axis := range 3 {
			centre := boxes[i].Centre(axis)
			e.Least[axis], e.Greatest[axis] = min(e.Least[axis], centre), max(e.Greatest[axis], centre)
		}
	}
}

// MaxBins is the most bins on an axis.
const MaxBins = 32

// Bins sort boxes by their centres into equal steps along each axis.
type Bins struct {
	// Boxes are those around each bin, with minus its count in their last place.
	Boxes [3][MaxBins]Box
	base  [4]int32
	scale [4]float32
}

// Of returns the bin of a box on an axis.
func (b *Bins) Of(box *Box, axis int) int {
	return int(float32(box.Centre(axis)-b.base[axis&3]) * b.scale[axis&3])
}

// Fill sorts boxes into so many bins. The extent must be theirs.
func (b *Bins) Fill(boxes []Box, e *Extent, bins int) { b.fill(kernels.Active(), boxes, e, bins) }

func (b *Bins) fill(tier kernels.Tier, boxes []Box, e *Extent, bins int) {
	b.base = e.Least
	empty := Empty()
	for axis := range b.Boxes {
		b.scale[axis] = (float32(bins) - 0.01) / float32(max(1, e.Greatest[axis]-e.Least[axis]))
		for i := range b.Boxes[axis][:bins] {
			b.Boxes[axis][i] = empty
		}
	}
	if tier >= kernels.AVX2 {
		binAVX2(&boxes[0][0], len(boxes), &b.Boxes[0][0][0], &b.base[0], &b.scale[0])
		return
	}
	for i := range boxes {
		for axis := range b.Boxes {
			bin := &b.Boxes[axis][b.Of(&boxes[i], axis)]
			bin.Cover(&boxes[i])
			bin[7]--
		}
	}
}
