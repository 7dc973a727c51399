// Package poisson scatters points over a rectangle at random, with no two closer
// than a distance, until there is no room for another.
//
// The set has the very distribution of throwing darts forever and keeping those
// that land clear, yet takes linear time. Darts are thrown only at a list of
// squares that covers all the room that is left. A square that is hit is done; one
// that is missed gives way to those of its quarters that no disk covers.
//
// White, Cline and Egbert, "Poisson disk point sets by hierarchical dart
// throwing", 2007.
package poisson

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/disks"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
)

// Options configure a sample. The zero value is the unit square.
type Options struct {
	// Size is the width and height of the rectangle, which starts at the origin.
	Size [2]float64
	// Seed picks the set. It gives the same points on every machine.
	Seed uint64
}

// maxCells allows about 46 million points, in 5 GB.
const maxCells = 1 << 27

// Sample returns 2-d points at least distance apart, in the order thrown, so that
// any first part of them is spread evenly too. Every place in the rectangle is
// within distance of one of them, to within a billionth of that.
func Sample(ctx context.Context, distance float64, o Options) (euclid.Points[float64], error) {
	if o.Size == [2]float64{} {
		o.Size = [2]float64{1, 1}
	}
	for i, length := range []float64{distance, o.Size[0], o.Size[1]} {
		if !(length >= 1e-100 && length <= 1e100) {
			return euclid.Points[float64]{}, fmt.Errorf("the %s is %v, but must be above 0: from 1e-100 to 1e100", []string{"distance", "width", "height"}[i], length)
		}
	}
	// No cell's diagonal reaches the distance, so each holds at most one point.
	side := distance / math.Sqrt2 * (1 - 0x1p-20)
	columns, rows := math.Ceil(o.Size[0]/side), math.Ceil(o.Size[1]/side)
	if (columns+2*reach)*(rows+2*reach) > maxCells {
		return euclid.Points[float64]{}, fmt.Errorf("a distance of %v is too small for %v by %v: a sample holds up to about 46 million points", distance, o.Size[0], o.Size[1])
	}
	b := newBoard(distance, o.Size, int(columns), int(rows))
	b.squares.start(o.Seed, int(columns), int(rows))
	for throws := 0; ; throws++ {
		if throws%4096 == 0 && ctx.Err() != nil {
			return euclid.Points[float64]{}, ctx.Err()
		}
		level, ok := b.squares.pickLevel()
		if !ok {
			return euclid.Points[float64]{Dims: 2, Coords: b.points}, nil
		}
		b.throw(level)
	}
}

type point = disks.Point

// reach is how many cells away a point can matter.
const reach = disks.Side / 2

// A board is a grid of cells, with a margin of empty ones all round.
type board struct {
	cells    []point // infinite where empty
	stride   uint32
	size     point
	cell     point // its sides
	distance float64
	squares  squares
	points   []float64
	near     [32]point // the points whose disks may reach the square in hand
}

func newBoard(distance float64, size [2]float64, columns, rows int) *board {
	b := &board{
		cells: pages.Make[point]((columns + 2*reach) * (rows + 2*reach)), stride: uint32(columns + 2*reach),
		size: point{X: size[0], Y: size[1]}, cell: point{X: size[0] / float64(columns), Y: size[1] / float64(rows)},
		distance: distance, points: pages.Make[float64](columns*rows*3/4 + columns + rows)[:0],
	}
	for i := range b.cells {
		b.cells[i] = point{X: math.Inf(1), Y: math.Inf(1)}
	}
	return b
}

// block returns the cells around one, from the first to the last.
func (b *board) block(cell uint32) []point { return b.cells[cell : cell+2*reach*b.stride+2*reach+1] }

func (b *board) own(cell uint32) *point { return &b.cells[cell+reach*b.stride+reach] }

// squared converts each product, so that no compiler fuses it with the sum.
func squared(dx, dy float64) float64 { return float64(dx*dx) + float64(dy*dy) }

// throw takes the next square of a level, and throws a dart at it.
func (b *board) throw(level int) {
	s := b.squares.take(level)
	if soon, ok := b.squares.upcoming(level); ok && len(b.cells) > cached {
		for row, block := uint32(0), b.block(soon.cell); row <= 2*reach; row++ {
			prefetch.Slice(block[row*b.stride:][:2*reach+1])
		}
	}
	if b.own(s.cell).X < b.size.X {
		return // the cell's own point covers it
	}
	share := math.Float64frombits(uint64(1023-level) << 52)
	side, row := point{X: b.cell.X * share, Y: b.cell.Y * share}, s.cell/b.stride
	low := point{
		X: float64(b.cell.X * (float64(s.cell-row*b.stride) + float64(float64(s.x)*share))),
		Y: float64(b.cell.Y * (float64(row) + float64(float64(s.y)*share))),
	}
	near := b.gather(s.cell, low, side)
	dart := point{X: low.X + float64(side.X*b.squares.uniform()), Y: low.Y + float64(side.Y*b.squares.uniform())}
	// A square that a disk has come to cover misses, and leaves no quarter.
	missed, covered := b.judge(near, dart, low, side)
	if !missed && dart.X < b.size.X && dart.Y < b.size.Y {
		*b.own(s.cell), b.points = dart, append(b.points, dart.X, dart.Y)
		return
	}
	for open := ^covered & 15; open != 0 && level+1 < levels; open &= open - 1 {
		quarter := uint32(bits.TrailingZeros32(open))
		b.squares.add(level+1, square{s.cell, 2*s.x + quarter&1, 2*s.y + quarter>>1})
	}
}

// below is 1 if a < b, and otherwise 0, with no branch to mispredict.
func below(a, b float64) uint32 { return uint32(math.Float64bits(a-b) >> 63) }

// gather returns the points whose disks may reach a square.
func (b *board) gather(cell uint32, low, side point) []point {
	x, y := low.X+side.X/2, low.Y+side.Y/2
	far := b.distance*(1+0x1p-20) + math.Sqrt(squared(side.X, side.Y))/2
	block, count := b.block(cell), 0
	for set := disks.Within(block, int(b.stride), point{X: x, Y: y}, float64(far*far)); set != 0; set &= set - 1 {
		at := uint32(bits.TrailingZeros64(set))
		b.near[count%32], count = block[at/8*b.stride+at%8], count+1
	}
	return b.near[:count]
}

// judge reports whether a disk covers the dart, and sets a bit for each quarter of
// the square that one disk covers whole.
func (b *board) judge(near []point, dart, low, side point) (missed bool, covered uint32) {
	// The slack keeps points apart however a user rounds their distance.
	limit, hits := float64(b.distance*b.distance*(1+0x1p-48)), uint32(0)
	quarterX, quarterY := float64(side.X/4), float64(side.Y/4)
	left, bottom := low.X+quarterX, low.Y+quarterY
	right, top := left+side.X/2, bottom+side.Y/2
	for _, p := range near {
		hits |= below(squared(p.X-dart.X, p.Y-dart.Y), limit)
		x0, x1 := math.Abs(p.X-left)+quarterX, math.Abs(p.X-right)+quarterX
		y0, y1 := math.Abs(p.Y-bottom)+quarterY, math.Abs(p.Y-top)+quarterY
		covered |= below(squared(x0, y0), limit) | below(squared(x1, y0), limit)<<1 |
			below(squared(x0, y1), limit)<<2 | below(squared(x1, y1), limit)<<3
	}
	return hits != 0, covered
}
