package bsp

import (
	"cmp"
	"iter"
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
