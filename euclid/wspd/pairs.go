package wspd

import (
	"iter"
	"math"

	"github.com/fuzzy/fuzzy/internal/space"
)

// A Pair stands for every point of node A with every point of node B.
type Pair struct {
	A, B int32
	// Separated is false only in a tree with a LeafSize above 1: for two leaves
	// that lie too close, and for a leaf with itself.
	Separated bool
}

// Pairs yields pairs of nodes that cover each pair of points exactly once. Two
// nodes are separated if balls of one radius r, around their boxes, have a gap
// of at least separation·r between them. In d dimensions there are
// O(separationᵈ·n) pairs.
func (t *Tree[F]) Pairs(separation float64) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		r := t.newRuler(separation)
		var across func(a, b int32) bool
		across = func(a, b int32) bool {
			if separated := r.separated(a, b); separated || t.Nodes[a].IsLeaf() && t.Nodes[b].IsLeaf() {
				return yield(Pair{a, b, separated})
			}
			a, b = t.toSplit(a, b)
			return across(t.Nodes[a].Left, b) && across(t.Nodes[a].Right, b)
		}
		for i, node := range t.Nodes {
			if node.IsLeaf() && node.Len() > 1 && !yield(Pair{A: int32(i), B: int32(i)}) || !node.IsLeaf() && !across(node.Left, node.Right) {
				return
			}
		}
	}
}

// toSplit returns first the wider of two nodes that are not both leaves.
func (t *Tree[F]) toSplit(a, b int32) (wider, other int32) {
	if t.Nodes[a].IsLeaf() || !t.Nodes[b].IsLeaf() && t.diameters[b] > t.diameters[a] {
		return b, a
	}
	return a, b
}

// A ruler measures between nodes.
type ruler[F float32 | float64] struct {
	*Tree[F]
	separation   float64
	step, origin []float64
}

func (t *Tree[F]) newRuler(separation float64) ruler[F] {
	return ruler[F]{t, separation, make([]float64, t.Points.Dims), make([]float64, t.Points.Dims)}
}

// separated takes differences before sums, since the centre of a box that is a
// few roundings wide cannot itself be represented.
func (r *ruler[F]) separated(a, b int32) bool {
	diameter := max(r.diameters[a], r.diameters[b])
	if diameter == 0 {
		return true
	}
	p, q, dims := r.Boxes.At(int(a)), r.Boxes.At(int(b)), len(r.step)
	for dim := range dims {
		r.step[dim] = (float64(p[dim]) - float64(q[dim])) + (float64(p[dims+dim]) - float64(q[dims+dim]))
	}
	needed := (r.separation + 2) * diameter
	return needed <= math.MaxFloat64 && space.Exact(space.Euclidean, r.step, r.origin) >= needed
}

// gap returns no more than the distance between any two points of two boxes.
func (r *ruler[F]) gap(leastA, greatestA, leastB, greatestB []F) float64 {
	for dim := range r.step {
		r.step[dim] = max(0, float64(leastA[dim])-float64(greatestB[dim]), float64(leastB[dim])-float64(greatestA[dim]))
	}
	return space.Exact(space.Euclidean, r.step, r.origin) * (1 - 0x1p-40)
}
