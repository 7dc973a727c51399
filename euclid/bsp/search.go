// A search skips what lies beyond its best hit so far, by a node's box or by the
// line of its cut. It measures whole segments, so its answer does not depend on
// the cuts.

package bsp

import (
	"math"

	"github.com/fuzzy/fuzzy/euclid/internal/exact"
	"github.com/fuzzy/fuzzy/internal/space"
)

// A Hit is the segment that a query found, and how far away it is.
type Hit struct {
	Segment  int
	Distance float64 // for a ray, in lengths of its direction
}

func (h *Hit) offer(segment int, distance float64) {
	if distance < h.Distance || distance == h.Distance && uint(segment) < uint(h.Segment) {
		*h = Hit{segment, distance}
	}
}

// shy understates a bound by more than the rounding of any distance.
const shy = 1 - 0x1p-40

// across returns how far a step leads to the left of the cut, and the most that this is off.
func (n *node) across(x, y float64) (leftward, off float64) {
	p, q := (n.cut.B[0]-n.cut.A[0])*y, (n.cut.B[1]-n.cut.A[1])*x
	return (p - q) * n.shrink, 0x1p-48 * (math.Abs(p) + math.Abs(q)) * n.shrink
}

// clearance returns a point's side of a cut, and no more than its distance from
// all on the cut or behind it. That may be negative.
func (t *Tree) clearance(n *node, p Point) (front int, gap float64) {
	leftward, off := n.across(p[0]-n.cut.A[0], p[1]-n.cut.A[1])
	return int(math.Float64bits(leftward) >> 63), math.Abs(leftward) - off - t.slack
}

// segment returns that of a piece, from the node itself if it can.
func (t *Tree) segment(n *node, piece int32) (int, *Segment) {
	if n.to-n.from == 1 {
		return int(n.segment), &n.cut
	}
	return t.pieces[piece].Segment, &t.segments[t.pieces[piece].Segment]
}

// Nearest returns the segment nearest to a point, the earliest on a tie. ok is
// false if there is none, or the point is not finite.
func (t *Tree) Nearest(p Point) (hit Hit, ok bool) {
	s := nearest{Tree: t, to: p, best: Hit{-1, math.MaxFloat64}, reach: math.MaxFloat64}
	if s.squareTo(t.root()) <= s.reach {
		s.visit(t.root())
	}
	return s.best, s.best.Segment >= 0
}

type nearest struct {
	*Tree
	to    Point
	best  Hit
	reach float64 // no less than the square of the best distance
}

// twicePositive is 2·max(x, 0), with no branch to mispredict.
func twicePositive(x float64) float64 { return x + math.Abs(x) }

// squareTo returns the squared distance to a node's box, or infinity for a cell.
func (s *nearest) squareTo(at int32) float64 {
	if at < 0 {
		return math.Inf(1)
	}
	box := &s.nodes[at].box
	x := twicePositive(box[0][0]-s.to[0]) + twicePositive(s.to[0]-box[1][0])
	y := twicePositive(box[0][1]-s.to[1]) + twicePositive(s.to[1]-box[1][1])
	return (x*x + y*y) / 4
}

func (s *nearest) visit(at int32) {
	n := &s.nodes[at]
	front, gap := s.clearance(n, s.to)
	gap = twicePositive(gap) * gap / 2
	near, far := n.children[front&1], n.children[1-front&1]
	nearSquare, farSquare := s.squareTo(near), s.squareTo(far)
	if farSquare < gap {
		farSquare = gap
	}
	if farSquare < nearSquare {
		near, far, nearSquare, farSquare = far, near, farSquare, nearSquare
	}
	if nearSquare <= s.reach {
		s.visit(near)
	}
	if farSquare <= s.reach {
		s.visit(far)
	}
	for piece := n.from; piece < n.to && !(gap > s.reach); piece++ {
		if id, segment := s.segment(n, piece); !segment.beyond(s.to, s.reach) {
			s.best.offer(id, segment.Distance(s.to))
			s.reach = min(s.best.Distance*s.best.Distance/shy+0x1p-1000, math.MaxFloat64)
		}
	}
}

// beyond reports whether the squared distance to the segment's box passes reach.
func (s *Segment) beyond(p Point, reach float64) bool {
	ax, bx, ay, by := s.A[0]-p[0], s.B[0]-p[0], s.A[1]-p[1], s.B[1]-p[1]
	x, y := twicePositive(math.Abs(ax+bx)*shy-math.Abs(ax-bx)), twicePositive(math.Abs(ay+by)*shy-math.Abs(ay-by))
	return (x*x+y*y)/16 > reach
}

// Distance returns how far a point is from the nearest point of the segment.
func (s Segment) Distance(p Point) float64 {
	dx, dy := s.B[0]-s.A[0], s.B[1]-s.A[1]
	if x, y := p[0]-s.A[0], p[1]-s.A[1]; x*dx+y*dy <= 0 {
		return math.Hypot(x, y)
	}
	if x, y := p[0]-s.B[0], p[1]-s.B[1]; x*dx+y*dy >= 0 {
		return math.Hypot(x, y)
	}
	return math.Abs(exact.Area(s.A, s.B, p)) / math.Hypot(dx, dy)
}

// Cast returns the first segment on the ray origin + t·direction for t ≥ 0, the
// earliest on a tie. Ends count, and so does a segment that the ray runs along. No
// ray slips between two segments that share an end. One that has no direction or
// is not finite hits nothing.
func (t *Tree) Cast(origin, direction Point) (hit Hit, ok bool) {
	r := ray{t, origin, direction, Point{1 / direction[0], 1 / direction[1]}, Hit{-1, math.MaxFloat64}}
	if direction != (Point{}) && space.Finite([]float64{origin[0], origin[1], direction[0], direction[1]}) {
		r.visit(t.root())
	}
	return r.best, r.best.Segment >= 0
}

type ray struct {
	*Tree
	origin, direction, inverse Point
	best                       Hit
}

// crosses reports whether the ray may meet a box before its best hit. A NaN, from
// a ray along a side, narrows nothing.
func (r *ray) crosses(box *[2]Point) bool {
	enter, leave := 0.0, r.best.Distance
	for axis, inverse := range r.inverse {
		first := math.Float64bits(inverse) >> 63
		if at := (box[first][axis] - r.origin[axis]) * inverse; at > enter {
			enter = at
		}
		if at := (box[1-first][axis] - r.origin[axis]) * inverse; at < leave {
			leave = at
		}
	}
	return enter*shy <= leave
}

func (r *ray) visit(at int32) {
	for at >= 0 && r.crosses(&r.nodes[at].box) {
		n := &r.nodes[at]
		front, gap := r.clearance(n, r.origin)
		r.visit(n.children[front&1])
		leftward, off := n.across(r.direction[0], r.direction[1])
		if closing := leftward*float64(2*front-1) + off; gap > 0 && gap*shy > closing*r.best.Distance {
			return
		}
		for piece := n.from; piece < n.to; piece++ {
			id, segment := r.segment(n, piece)
			r.best.offer(id, segment.meet(r.origin, r.direction))
		}
		at = n.children[1-front&1]
	}
}

// meet returns the least t at which a ray meets the segment, or infinity.
func (s *Segment) meet(origin, d Point) float64 {
	a, b := Point{s.A[0] - origin[0], s.A[1] - origin[1]}, Point{s.B[0] - origin[0], s.B[1] - origin[1]}
	sideA, sideB := exact.Area(Point{}, d, a), exact.Area(Point{}, d, b)
	if sideA > 0 && sideB > 0 || sideA < 0 && sideB < 0 {
		return math.Inf(1)
	}
	axis := 0
	if math.Abs(d[1]) > math.Abs(d[0]) {
		axis = 1
	}
	atA, atB := a[axis]/d[axis], b[axis]/d[axis]
	t := exact.Area(Point{}, a, b) / (sideB - sideA)
	switch {
	case sideA == 0 && sideB == 0:
		t = min(max(0, min(atA, atB)), max(atA, atB))
	case sideA == 0:
		t = atA
	case sideB == 0:
		t = atB
	}
	if t < 0 {
		return math.Inf(1)
	}
	return math.Abs(t)
}
