// Package wspd is the well-separated pair decomposition: O(n) pairs of clusters,
// each far apart for its size, that cover every pair of n points exactly once.
// Whatever can treat a distant cluster as a whole then takes linear time, such
// as finding everyone's nearest neighbours or summing forces.
//
// The clusters are the nodes of a fair-split tree, which cuts the least box
// around its points in the middle of its longest side.
//
// Callahan and Kosaraju, "A decomposition of multidimensional point sets with
// applications to k-nearest-neighbors and n-body potential fields", 1995.
package wspd

import (
	"context"
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/boxtree"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Options configure a tree. The zero value gives the textbook decomposition.
type Options struct {
	// LeafSize is the most distinct points in a leaf. With 0 or 1 each point
	// has a leaf of its own. With more, equal points always share one.
	LeafSize int
}

// A Node is a cluster: a run of the tree's slots.
type Node struct {
	search.Span
	Left, Right int32 // the children, which come later; both 0 in a leaf
}

// IsLeaf reports whether the node has no children.
func (n Node) IsLeaf() bool { return n.Left == 0 }

// A Tree is a fair-split tree. Any number of goroutines may read it, and none
// may change its fields.
type Tree[F euclid.Float] struct {
	Nodes  []Node           // the root first, unless there are no points
	Boxes  euclid.Boxes[F]  // the least box around each node
	Points euclid.Points[F] // by slot
	Order  []int32          // each slot's position among the points as given

	diameters []float64
}

// Build returns the tree of the points, in O(n log n) time however they are
// spaced. It fails with a [*euclid.RowError] on a point that is not finite.
func Build[F euclid.Float](ctx context.Context, points euclid.Points[F], options Options) (*Tree[F], error) {
	if options.LeafSize < 0 {
		return nil, fmt.Errorf("a leaf cannot hold %d points", options.LeafSize)
	}
	if err := points.Validate(); err != nil {
		return nil, err
	}
	if points.Len() > search.MaxItems/2 {
		return nil, fmt.Errorf("%d points are more than the %d that a tree holds", points.Len(), search.MaxItems/2)
	}
	set := columns.FromPoints(points)
	t := split(ctx, set, max(1, options.LeafSize))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t.Points = euclid.Points[F]{Dims: points.Dims, Coords: make([]F, len(points.Coords))}
	for slot := range t.Order {
		set.Get(slot, t.Points.At(slot))
	}
	t.diameters = make([]float64, len(t.Nodes))
	for node := range t.diameters {
		box := t.Boxes.At(node)
		t.diameters[node] = space.Exact(space.Euclidean, box.Min(), box.Max())
	}
	return t, nil
}

// Radius returns the radius of the least ball around a node's box.
func (t *Tree[F]) Radius(node int32) float64 { return t.diameters[node] / 2 }

// Regions returns the box of each node.
func (t *Tree[F]) Regions() []euclid.Region {
	regions := make([]euclid.Region, len(t.Nodes))
	for i, node := range t.Nodes {
		depth := regions[i].Depth
		if regions[i] = t.Boxes.At(i).Region(depth, node.IsLeaf()); !node.IsLeaf() {
			regions[node.Left].Depth, regions[node.Right].Depth = depth+1, depth+1
		}
	}
	return regions
}

type builder[F euclid.Float] struct {
	*Tree[F]
	ctx      context.Context
	cutter   *columns.Cutter[F]
	leafSize int
}

func split[F euclid.Float](ctx context.Context, set *columns.Set[F], leafSize int) *Tree[F] {
	n := len(set.Order)
	nodes := min(2*n, 4*n/leafSize)
	t := &Tree[F]{Nodes: make([]Node, 0, nodes), Order: set.Order}
	t.Boxes = euclid.Boxes[F]{Dims: set.Dims, Coords: make([]F, 0, 2*set.Dims*nodes)}
	if n > 0 {
		b := builder[F]{t, ctx, set.NewCutter(n), leafSize}
		b.grow(set.All(), n, 0)
	}
	return t
}

func (b *builder[F]) newNode(span search.Span) (int32, euclid.Box[F]) {
	node := len(b.Nodes)
	b.Nodes = append(b.Nodes, Node{Span: span})
	b.Boxes.Coords = append(b.Boxes.Coords, make([]F, 2*b.Boxes.Dims)...)
	return int32(node), b.Boxes.At(node)
}

// patience is how many cuts may pass over a span without halving it.
const patience = 16

// grow returns the node over span, which is cuts below one of size anchor.
func (b *builder[F]) grow(span search.Span, anchor, cuts int) int32 {
	if span.Len() <= anchor/2 {
		anchor, cuts = span.Len(), 0
	}
	if cuts == patience {
		return b.peel(span)
	}
	node, box := b.newNode(span)
	b.cutter.Extent(span, box)
	equal := slices.Equal(box.Min(), box.Max())
	if span.Len() <= b.leafSize || equal && b.leafSize > 1 || span.Len() >= columns.SharedWork && b.ctx.Err() != nil {
		return node
	}
	low, high := span, span
	if dim := box.Longest(); equal {
		low.End = span.Start + int32(span.Len()/2)
		high.Start = low.End
	} else {
		low, high = b.cutter.Cut(span, dim, box.Middle(dim))
	}
	left := b.grow(low, anchor, cuts+1)
	right := b.grow(high, anchor, cuts+1)
	b.Nodes[node].Left, b.Nodes[node].Right = left, right
	return node
}

// Method returns the method that answers any query from a fair-split tree.
// Building fails with a [*euclid.RowError] on a point that the metric cannot
// measure. For the neighbours of the points themselves, see [Tree.AllNearest].
func Method[F euclid.Float](metric metrics.VectorMetric) search.Method[[]F] {
	return method.New(metric, engine[F], engine[float64])
}

func engine[F euclid.Float](ctx context.Context, in method.Input[F]) (search.Engine[[]F], error) {
	set := columns.FromPoints(in.Points)
	nodes := split(ctx, set, vector.LeafSize).Nodes
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	type part = boxtree.Part[int32]
	follow := func(_ *columns.Cutter[F], whole part, _ euclid.Box[F], parts []part) []part {
		left, right := nodes[whole.State].Left, nodes[whole.State].Right
		return append(parts, part{Span: nodes[left].Span, State: left}, part{Span: nodes[right].Span, State: right})
	}
	return boxtree.Build(ctx, set, boxtree.Plan[F, int32]{Metric: in.Metric, Divide: follow})
}
