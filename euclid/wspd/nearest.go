// With a separation of 2, a node's own points are closer to each other than to
// any node that it is paired with. So a point's k nearest neighbours lie across
// those pairs in which its side has at most k points.
//
// Working from the leaves up gives a stronger rule for nothing: each node knows
// how far its points' k-th neighbours lie so far, and pairs beyond that are
// never even formed.

package wspd

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/search"
)

// AllNearest returns, for each point by its position, the k nearest other
// points by Euclidean distance and then by position, or all others if there are
// fewer.
func (t *Tree[F]) AllNearest(ctx context.Context, k int, options search.Options) ([][]search.Neighbor, error) {
	if k < 1 {
		return nil, fmt.Errorf("cannot find %d neighbours; ask for at least 1", k)
	}
	n := len(t.Order)
	all := make([][]search.Neighbor, n)
	if k = min(k, n-1); k < 1 {
		return all, nil
	}
	none := search.Neighbor{ID: -1, Distance: math.Inf(1)}
	f := finder[F]{t.newRuler(2), ctx, k, slices.Repeat([]search.Neighbor{none}, n*k), make([]float64, len(t.Nodes))}
	f.within(0, parallel.Threads(options.Threads))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for slot, position := range t.Order {
		// A distance too great to represent is no match.
		found := f.list(int32(slot))
		if end := slices.Index(found, none); end >= 0 {
			found = found[:end]
		}
		all[position] = found
	}
	return all, nil
}

// ClosestPair returns the positions of the two closest points, A before B, and
// the earliest on a tie. ok is false if there are no two points.
func (t *Tree[F]) ClosestPair(ctx context.Context, options search.Options) (closest search.Pair, ok bool, err error) {
	all, err := t.AllNearest(ctx, 1, options)
	for a, found := range all {
		if len(found) > 0 && (!ok || found[0].Distance < closest.Distance) {
			closest, ok = search.Pair{A: a, B: found[0].ID, Distance: found[0].Distance}, true
		}
	}
	return closest, ok, err
}

type finder[F euclid.Float] struct {
	ruler[F]
	ctx     context.Context
	k       int
	found   []search.Neighbor // k for each slot, in order
	reaches []float64         // for each node, no less than any of its points' k-th distance
}

func (f *finder[F]) list(slot int32) []search.Neighbor {
	return f.found[int(slot)*f.k:][:f.k:f.k]
}

func (f *finder[F]) reach(slot int32) float64 { return f.found[int(slot)*f.k+f.k-1].Distance }

// isAtom reports whether a node is not worth dividing.
func (f *finder[F]) isAtom(node int32) bool { return f.Nodes[node].IsLeaf() || f.diameters[node] == 0 }

// within settles all pairs of points inside a node.
func (f *finder[F]) within(node int32, threads int) {
	n := f.Nodes[node]
	switch large := n.Len() >= columns.SharedWork; {
	case f.isAtom(node):
		f.reaches[node] = math.Inf(1)
		f.lookFrom(node, node)
		return
	case n.Len() >= 256 && f.ctx.Err() != nil:
		return
	case large && threads > 1:
		helper := *f
		helper.ruler = f.newRuler(f.separation)
		var done sync.WaitGroup
		done.Go(func() { helper.within(n.Left, threads/2) })
		f.within(n.Right, threads-threads/2)
		done.Wait()
	default:
		f.within(n.Left, 1)
		f.within(n.Right, 1)
	}
	f.across(n.Left, n.Right)
	f.reaches[node] = max(f.reaches[n.Left], f.reaches[n.Right])
}

func (f *finder[F]) between(a, b int32) float64 {
	p, q := f.Boxes.At(int(a)), f.Boxes.At(int(b))
	return f.gap(p.Min(), p.Max(), q.Min(), q.Max())
}

// across forms the pairs between two nodes, as [Tree.Pairs] does.
func (f *finder[F]) across(a, b int32) {
	if f.between(a, b) > max(f.reaches[a], f.reaches[b]) {
		return
	}
	if f.isAtom(a) && f.isAtom(b) || f.separated(a, b) {
		f.lookFrom(a, b)
		f.lookFrom(b, a)
		return
	}
	if a, b = f.toSplit(a, b); f.isAtom(a) {
		a, b = b, a
	}
	near, far := f.Nodes[a].Left, f.Nodes[a].Right
	if f.between(near, b) > f.between(far, b) {
		near, far = far, near
	}
	f.across(near, b)
	f.across(far, b)
	f.reaches[a] = max(f.reaches[near], f.reaches[far])
}

// lookFrom has each point of a node look for neighbours in another.
func (f *finder[F]) lookFrom(node, other int32) {
	if f.between(node, other) > f.reaches[node] {
		return
	}
	n, reach := f.Nodes[node], 0.0
	if f.isAtom(node) {
		for slot := n.Start; slot < n.End; slot++ {
			f.look(slot, other)
			reach = max(reach, f.reach(slot))
		}
	} else {
		f.lookFrom(n.Left, other)
		f.lookFrom(n.Right, other)
		reach = max(f.reaches[n.Left], f.reaches[n.Right])
	}
	f.reaches[node] = reach
}

func (f *finder[F]) look(slot, node int32) {
	point, box, n := f.Points.At(int(slot)), f.Boxes.At(int(node)), f.Nodes[node]
	if f.gap(point, point, box.Min(), box.Max()) > f.reach(slot) {
		return
	}
	if !f.isAtom(node) {
		f.look(slot, n.Left)
		f.look(slot, n.Right)
		return
	}
	if f.diameters[node] == 0 { // equal points are in order of position
		n.End = n.Start + int32(min(n.Len(), f.k+1))
	}
	list := f.list(slot)
	for other := n.Start; other < n.End; other++ {
		if other != slot {
			insert(list, search.Neighbor{ID: int(f.Order[other]), Distance: space.Exact(space.Euclidean, point, f.Points.At(int(other)))})
		}
	}
}

// insert puts n in its place in a sorted list, and drops the last.
func insert(list []search.Neighbor, n search.Neighbor) {
	for i := len(list) - 1; i >= 0; i-- {
		old := list[i]
		if old.Distance < n.Distance || old.Distance == n.Distance && old.ID < n.ID {
			return
		}
		if list[i] = n; i+1 < len(list) {
			list[i+1] = old
		}
	}
}
