package rtree

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// Window appends the ids of the boxes that meet or touch window, in no set
// order. Its sides may be infinite. It allocates nothing once dst has room.
func (t *Tree[F]) Window(dst []int, window euclid.Box[F]) ([]int, error) {
	if err := window.Validate(t.dims); err != nil {
		return dst, err
	}
	var room [24 * capacity]int32
	return t.window(dst, []int32{t.root}, t.height, window, room[:]), nil
}

// window tests several nodes of one level at a time, so that their cache misses
// overlap. It leaves room for a node's children on each level beneath.
func (t *Tree[F]) window(dst []int, nodes []int32, level int, window euclid.Box[F], room []int32) []int {
	together := max(1, (len(room)/capacity-level)/min(level+1, 2))
	for len(nodes) > 0 {
		some := nodes[:min(together, len(nodes))]
		nodes = nodes[len(some):]
		met := room[:vector.Overlapping(t.sides, t.refs, some, window, room)]
		if level > 0 {
			dst = t.window(dst, met, level-1, window, room[len(met):])
			continue
		}
		for _, id := range met {
			dst = append(dst, int(id))
		}
	}
	return dst
}

// Join yields the ids of each box of t and each box of other that meet or
// touch, in no set order. A tree joined with itself yields each box with itself,
// and each pair both ways round.
func (t *Tree[F]) Join(other *Tree[F]) (iter.Seq2[int, int], error) {
	if t.dims != other.dims {
		return nil, fmt.Errorf("boxes in %d dimensions cannot meet boxes in %d", t.dims, other.dims)
	}
	return func(yield func(a, b int) bool) {
		j := join[F]{t, other, make(euclid.Box[F], 2*t.dims), []int32{other.root}, yield}
		j.descend(t.root, t.height, 0, other.height)
	}, nil
}

// A join goes down both trees at once. Each node of a comes with the nodes of b
// that it meets, which are the top of a stack.
type join[F euclid.Float] struct {
	a, b  *Tree[F]
	box   euclid.Box[F]
	stack []int32
	yield func(a, b int) bool
}

func (j *join[F]) descend(node int32, level, from, otherLevel int) bool {
	end := len(j.stack)
	for lane, ref := range j.a.children(node) {
		j.a.get(node, lane, j.box)
		j.stack = j.stack[:end]
		// Only a box of a's own may go on into the leaves of b.
		met, metLevel := from, otherLevel
		for metLevel >= level {
			met, metLevel = j.narrow(met), metLevel-1
		}
		if level > 0 {
			if met < len(j.stack) && !j.descend(ref, level-1, met, metLevel) {
				return false
			}
			continue
		}
		for _, id := range j.stack[met:] {
			if !j.yield(int(ref), int(id)) {
				return false
			}
		}
	}
	return true
}

// narrow pushes the children that meet the box, of the nodes from a place on the
// stack, and returns where they start.
func (j *join[F]) narrow(from int) int {
	end := len(j.stack)
	j.stack = slices.Grow(j.stack, capacity*(end-from))
	j.stack = j.stack[:end+vector.Overlapping(j.b.sides, j.b.refs, j.stack[from:end], j.box, j.stack[end:cap(j.stack)])]
	return end
}

// Search appends the boxes within the limits of point, by distance and then by
// id. The distance is [euclid.Box.Distance]. An id that several boxes share may
// be listed for more than one of them.
func (t *Tree[F]) Search(dst []search.Neighbor, point []F, l search.Limits) ([]search.Neighbor, error) {
	if len(point) != t.dims || !space.Finite(point) {
		return dst, errors.New("the query is not a finite point of the boxes' dimensions")
	}
	return t.nearest.Search(dst, point, l)
}

// A boxEngine lends a tree the collector of a [search.Index]. That index has no
// items of its own, and the positions offered to it are ids.
type boxEngine[F euclid.Float] struct{ *Tree[F] }

func (e boxEngine[F]) Build(context.Context, [][]F, int) (search.Engine[[]F], error) { return e, nil }
func (e boxEngine[F]) Sections(s *search.Sections)                                   { s.Opaque() }

func (e boxEngine[F]) NewWalker() search.Walker[[]F] {
	return &boxWalker[F]{e.Tree, make(euclid.Box[F], 2*e.dims)}
}

type boxWalker[F euclid.Float] struct {
	tree *Tree[F]
	box  euclid.Box[F]
}

func (w *boxWalker[F]) Walk(point []F, c *search.Collector) error {
	w.visit(w.tree.root, w.tree.height, point, c)
	return nil
}

// visit takes a node's entries nearest first, until they pass the limit.
func (w *boxWalker[F]) visit(node int32, level int, point []F, c *search.Collector) {
	var all [capacity]float64
	page, refs := w.tree.page(node), w.tree.children(node)
	keys := all[:len(refs)]
	for dim, q := range point {
		lows, highs := page[2*capacity*dim:][:len(keys)], page[2*capacity*dim+capacity:][:len(keys)]
		for lane := range keys {
			gap := float64(min(max(q, lows[lane]), highs[lane])) - float64(q)
			keys[lane] += gap * gap
		}
	}
	var order [capacity]uint8
	count, bound := 0, space.Euclidean.Bound(c.Reach())
	for lane, key := range keys {
		if key <= bound {
			at := count
			for ; at > 0 && keys[order[at-1]] > key; at-- {
				order[at] = order[at-1]
			}
			order[at] = uint8(lane)
			count++
		}
	}
	for _, lane := range order[:count] {
		switch {
		case keys[lane] > space.Euclidean.Bound(c.Reach()):
			return
		case level > 0:
			w.visit(refs[lane], level-1, point, c)
		default:
			w.tree.get(node, int(lane), w.box)
			c.Offer(refs[lane], w.box.Distance(point))
		}
	}
}
