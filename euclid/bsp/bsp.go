// Package bsp partitions the plane along segments: the walls of a map, or the
// edges of polygons. Each node cuts its convex cell along one of the segments in
// it, and splits those that cross the cut. Every cell at the bottom is then free
// of segments, and any viewpoint orders the rest from front to back.
//
// Fuchs, Kedem and Naylor, "On visible surface generation by a priori tree
// structures", 1980.
package bsp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/exact"
)

// A Point is x and y.
type Point = [2]float64

// A Segment runs from A to B.
type Segment struct{ A, B Point }

// At returns the point a fraction of the way from A to B.
func (s Segment) At(fraction float64) Point {
	if fraction == 1 {
		return s.B
	}
	return Point{s.A[0] + float64(fraction*(s.B[0]-s.A[0])), s.A[1] + float64(fraction*(s.B[1]-s.A[1]))}
}

// A Piece is a part of a segment, between two fractions of its length.
type Piece struct {
	Segment  int // its position, from 0
	From, To float64
}

// The sides of a cut, as seen along it with y pointing up.
const left, right = 0, 1

type node struct {
	cut      Segment
	shrink   float64  // no more than 1 over its length
	segment  int32    // the one that the cut runs along, or -1
	children [2]int32 // a node or, if negative, the complement of a cell
	from, to int32    // the pieces that lie on the cut
	box      [2]Point // around all pieces here and beneath
}

// A Tree is a binary space partition. Any number of goroutines may query it.
type Tree struct {
	segments []Segment
	nodes    []node
	pieces   []Piece
	cells    int32
	slack    float64 // the most that a piece may reach across a cut
}

// Build returns the tree of the segments, which may cross and overlap. One with no
// length has no line, and is left out. Where every segment leaves nearly all
// others on one side, as around a circle, a cut along an axis keeps the tree shallow.
//
// It fails with a [*euclid.RowError] on a coordinate that is not within ±1e100,
// and if crossings make more than 8 million pieces beyond 16 for each segment.
func Build(ctx context.Context, segments []Segment) (*Tree, error) {
	if len(segments) > 1<<26 {
		return nil, fmt.Errorf("%d segments are more than the %d that a tree holds", len(segments), 1<<26)
	}
	b := builder{Tree: &Tree{segments: slices.Clone(segments)}, ctx: ctx, spare: 16*len(segments) + 8e6}
	pieces := make([]Piece, 0, len(segments))
	for i, s := range segments {
		if err := exact.Validate([]float64{s.A[0], s.A[1], s.B[0], s.B[1]}); err != nil {
			return nil, &euclid.RowError{Index: i, Err: err}
		}
		if s.A != s.B {
			pieces = append(pieces, Piece{i, 0, 1})
		}
	}
	b.nodes = make([]node, 0, len(pieces)*5/4)
	if b.grow(pieces); b.err != nil {
		return nil, b.err
	}
	if len(b.nodes) > 0 {
		box := b.nodes[0].box
		b.slack = 4 * sliver * (box[1][0] - box[0][0] + box[1][1] - box[0][1])
	}
	return b.Tree, nil
}

// Pieces returns how many pieces the cuts have made of the segments.
func (t *Tree) Pieces() int { return len(t.pieces) }

// Cells returns the number of cells.
func (t *Tree) Cells() int { return int(t.cells) }

type builder struct {
	*Tree
	ctx   context.Context
	spare int // splits
	err   error
}

// grow returns the node or the cell over pieces, which it overwrites.
func (b *builder) grow(pieces []Piece) int32 {
	if b.spare < 0 {
		b.err = errors.New("the segments cross each other too often to be partitioned")
	} else if len(b.nodes)%256 == 0 && b.err == nil {
		b.err = b.ctx.Err()
	}
	if len(pieces) == 0 || b.err != nil {
		b.cells++
		return ^(b.cells - 1)
	}
	n := node{from: int32(len(b.pieces)), box: emptyBox()}
	n.cut, n.segment = b.choose(pieces)
	n.shrink = min(1/math.Hypot(n.cut.B[0]-n.cut.A[0], n.cut.B[1]-n.cut.A[1]), math.MaxFloat64)
	sides := [2][]Piece{pieces[:0], make([]Piece, 0, len(pieces)/2)}
	for _, p := range pieces {
		switch first, at := b.classify(p, n.cut); {
		case first == along && n.segment >= 0:
			b.pieces = append(b.pieces, p)
			n.cover(b.around(p))
		case at == p.To:
			sides[first%2] = append(sides[first%2], p)
		default:
			sides[first] = append(sides[first], Piece{p.Segment, p.From, at})
			sides[1-first] = append(sides[1-first], Piece{p.Segment, at, p.To})
			b.spare--
		}
	}
	n.to = int32(len(b.pieces))
	at := len(b.nodes)
	b.nodes = append(b.nodes, n)
	for side := range sides {
		if n.children[side] = b.grow(sides[side]); n.children[side] >= 0 {
			n.cover(b.nodes[n.children[side]].box)
		}
	}
	b.nodes[at] = n
	return int32(at)
}

// along is the side of a piece that lies on the cut.
const along = 2

// sliver is the fraction of a segment that rounding may add to a piece.
const sliver = 0x1p-40

// classify returns the side on which a piece starts, and where it leaves that side.
func (t *Tree) classify(p Piece, cut Segment) (first int, at float64) {
	s := &t.segments[p.Segment]
	a, b := exact.Turn(cut.A, cut.B, s.A), exact.Turn(cut.A, cut.B, s.B)
	switch {
	case a == 0 && b == 0:
		return along, p.To
	case a >= 0 && b >= 0:
		return left, p.To
	case a <= 0 && b <= 0:
		return right, p.To
	}
	first, at = (1-a)/2, s.crossing(cut)
	switch {
	case at >= p.To-sliver:
		return first, p.To
	case at <= p.From+sliver:
		return 1 - first, p.To
	}
	return first, at
}

// crossing returns the fraction at which s meets the line of cut.
func (s Segment) crossing(cut Segment) float64 {
	a := exact.Area(cut.A, cut.B, s.A)
	return a / (a - exact.Area(cut.A, cut.B, s.B))
}

// choose tries a few segments on a sample, for few splits and even sides.
func (t *Tree) choose(pieces []Piece) (cut Segment, segment int32) {
	const candidates, samples, splitCost = 6, 32, 4
	n, best, lopsided := len(pieces), math.MaxInt, false
	// Steps of the golden ratio spread well, whatever the period of the input.
	pick := func(i, of int) Piece {
		if n > of {
			i = int(uint64(uint32(i+of)*0x9e3779b9) * uint64(n) >> 32)
		}
		return pieces[i]
	}
	tally := func(cut Segment) (sides [3]int, splits int) {
		for i := range min(n, samples) {
			p := pick(i, samples)
			if first, at := t.classify(p, cut); at == p.To {
				sides[first]++
			} else {
				splits++
			}
		}
		return sides, splits
	}
	for i := range min(n, candidates) {
		candidate := pick(i, candidates).Segment
		sides, splits := tally(t.segments[candidate])
		larger := max(sides[left], sides[right])
		if cost := larger + splitCost*splits/2; cost < best {
			best, cut, segment, lopsided = cost, t.segments[candidate], int32(candidate), larger+splits >= samples*7/8
		}
	}
	for axis := 0; axis < 2 && lopsided && n > samples; axis++ {
		var middles [samples]float64
		for i := range middles {
			p := pick(i, samples)
			middles[i] = t.segments[p.Segment].At((p.From + p.To) / 2)[axis]
		}
		slices.Sort(middles[:])
		var line Segment
		line.A[axis], line.B[axis], line.B[1-axis] = middles[samples/2], middles[samples/2], 1
		sides, splits := tally(line)
		if cost := max(sides[left]+sides[along], sides[right]) + splitCost*splits/2; cost < min(best, samples*7/8) {
			best, cut, segment = cost, line, -1
		}
	}
	return cut, segment
}

func emptyBox() [2]Point {
	far := math.Inf(1)
	return [2]Point{{far, far}, {-far, -far}}
}

// around returns a box that holds a piece, however its ends were rounded.
func (t *Tree) around(p Piece) (box [2]Point) {
	s := t.segments[p.Segment]
	from, to := s.At(p.From), s.At(p.To)
	for axis := range 2 {
		slack := 0x1p-48 * (math.Abs(s.A[axis]) + math.Abs(s.B[axis]))
		box[0][axis], box[1][axis] = min(from[axis], to[axis])-slack, max(from[axis], to[axis])+slack
	}
	return box
}

func (n *node) cover(box [2]Point) {
	for axis := range 2 {
		n.box[0][axis], n.box[1][axis] = min(n.box[0][axis], box[0][axis]), max(n.box[1][axis], box[1][axis])
	}
}
