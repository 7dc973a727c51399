package bsp

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid/internal/exact"
)

// side returns the side of the cut on which a point lies; left if it is on it.
func (n *node) side(p Point) int { return (1 - exact.Turn(n.cut.A, n.cut.B, p)) / 2 }

// root returns the top node or, in an empty tree, its one cell.
func (t *Tree) root() int32 { return int32(min(len(t.nodes), 1) - 1) }

// A Cell is a convex region with no segment inside.
type Cell struct {
	ID      int // from 0 up to [Tree.Cells]
	Segment int // the one along the cell's last cut, or -1 in an empty tree
	// Left says that the cell is to the left of that segment. If the segments are
	// the edges of polygons that do not cross, anticlockwise around each and
	// clockwise around holes, it says that the cell is inside one.
	Left bool
}

// Locate returns the cell of a point. A point on a cut counts as left of it.
func (t *Tree) Locate(p Point) Cell {
	at, cell := t.root(), Cell{Segment: -1}
	for at >= 0 {
		n := &t.nodes[at]
		side := n.side(p)
		at, cell.Segment, cell.Left = n.children[side], int(n.segment), side == left
	}
	cell.ID = int(^at)
	return cell
}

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

// search visits from front to back the nodes whose boxes may hold a better hit.
// It measures whole segments, so its answer does not depend on the cuts.
func (t *Tree) search(at int32, from Point, best *Hit, bound func(box *[2]Point) float64, measure func(*Segment) float64) {
	for at >= 0 && bound(&t.nodes[at].box)*(1-0x1p-40) <= best.Distance {
		n := &t.nodes[at]
		front := n.side(from)
		t.search(n.children[front], from, best, bound, measure)
		for _, p := range t.pieces[n.from:n.to] {
			best.offer(p.Segment, measure(&t.segments[p.Segment]))
		}
		at = n.children[1-front]
	}
}

// Nearest returns the segment nearest to a point, the earliest on a tie. ok is
// false if there is none, or the point is not finite.
func (t *Tree) Nearest(p Point) (hit Hit, ok bool) {
	hit = Hit{-1, math.MaxFloat64}
	t.search(t.root(), p, &hit, func(box *[2]Point) float64 {
		x, y := max(box[0][0]-p[0], p[0]-box[1][0], 0), max(box[0][1]-p[1], p[1]-box[1][1], 0)
		return math.Sqrt(x*x + y*y)
	}, func(s *Segment) float64 { return s.Distance(p) })
	return hit, hit.Segment >= 0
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
// ray slips between two segments that share an end.
func (t *Tree) Cast(origin, direction Point) (hit Hit, ok bool) {
	if hit = (Hit{-1, math.MaxFloat64}); direction == (Point{}) {
		return hit, false
	}
	t.search(t.root(), origin, &hit, func(box *[2]Point) float64 {
		enter, leave := 0.0, math.Inf(1)
		for axis, d := range direction {
			low, high := box[0][axis]-origin[axis], box[1][axis]-origin[axis]
			if d != 0 {
				enter, leave = max(enter, min(low/d, high/d)), min(leave, max(low/d, high/d))
			} else if low > 0 || high < 0 {
				leave = -1
			}
		}
		if enter*(1-0x1p-40) > leave {
			return math.Inf(1)
		}
		return enter
	}, func(s *Segment) float64 { return s.meet(origin, direction) })
	return hit, hit.Segment >= 0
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

// FrontToBack yields all pieces, so that none hides an earlier one from the eye.
// A painter draws them in the reverse order.
func (t *Tree) FrontToBack(eye Point) iter.Seq[Piece] {
	return func(yield func(Piece) bool) { t.inOrder(t.root(), eye, yield) }
}

func (t *Tree) inOrder(at int32, eye Point, yield func(Piece) bool) bool {
	if at < 0 {
		return true
	}
	n := &t.nodes[at]
	front, on := n.side(eye), t.pieces[n.from:n.to]
	if len(on) > 1 && exact.Turn(n.cut.A, n.cut.B, eye) == 0 {
		// Seen end on, the pieces along a cut hide each other.
		distance := func(p Piece) float64 {
			s := t.segments[p.Segment]
			return Segment{s.At(p.From), s.At(p.To)}.Distance(eye)
		}
		on = slices.SortedStableFunc(slices.Values(on), func(p, q Piece) int { return cmp.Compare(distance(p), distance(q)) })
	}
	if !t.inOrder(n.children[front], eye, yield) {
		return false
	}
	for _, p := range on {
		if !yield(p) {
			return false
		}
	}
	return t.inOrder(n.children[1-front], eye, yield)
}

// A Region is the convex cell of a node, or one at the bottom.
type Region struct {
	Corners []Point // anticlockwise
	Depth   int     // 0 for the root
	Leaf    bool
}

// Regions returns the cells within a box, each before those that it is cut into.
func (t *Tree) Regions(least, greatest Point) (regions []Region) {
	var visit func(at int32, corners []Point, depth int)
	visit = func(at int32, corners []Point, depth int) {
		if len(corners) < 3 {
			return
		}
		if regions = append(regions, Region{corners, depth, at < 0}); at < 0 {
			return
		}
		n := &t.nodes[at]
		var sides [2][]Point
		for i, p := range corners {
			edge := Segment{p, corners[(i+1)%len(corners)]}
			if sides[n.side(p)] = append(sides[n.side(p)], p); n.side(p) != n.side(edge.B) {
				crossing := edge.At(edge.crossing(n.cut))
				sides[left], sides[right] = append(sides[left], crossing), append(sides[right], crossing)
			}
		}
		visit(n.children[left], sides[left], depth+1)
		visit(n.children[right], sides[right], depth+1)
	}
	visit(t.root(), []Point{least, {greatest[0], least[1]}, greatest, {least[0], greatest[1]}}, 0)
	return regions
}
