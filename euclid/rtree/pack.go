// Packing cuts the longest side of the boxes' centres, from the top down, always
// at a whole number of subtrees. So nodes are full and barely overlap.
//
// García, López and Leutenegger, "A greedy algorithm for bulk loading R-trees", 1998.

package rtree

import (
	"context"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/boxtree"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Pack returns a tree of the boxes, whose ids are their positions. It is many
// times faster than inserting them, and gives a better tree. It fails with a
// [*euclid.RowError] on a box that is not finite or is inside out.
func Pack[F euclid.Float](ctx context.Context, boxes euclid.Boxes[F], options search.Options) (*Tree[F], error) {
	if err := boxes.Validate(); err != nil {
		return nil, err
	}
	t, err := New[F](boxes.Dims)
	if err != nil || boxes.Len() == 0 {
		return t, err
	}
	t.size = boxes.Len()
	centres := columns.New[F](t.dims, t.size)
	for dim := range t.dims {
		column, at := centres.From(dim, 0)[:t.size], dim
		for i := range column {
			column[i] = boxes.Coords[at]/2 + boxes.Coords[at+t.dims]/2
			at += 2 * t.dims
		}
	}
	if err := centres.Tile(ctx, capacity, capacity, parallel.Threads(options.Threads)); err != nil {
		return nil, err
	}
	t.reserve(t.size/(capacity-1) + 16)
	t.counts, t.refs, t.sides = t.counts[:0], t.refs[:0], t.sides[:0]
	for ids := range slices.Chunk(centres.Order, capacity) {
		t.root = t.newNode()
		t.fill(t.root, ids, boxes)
	}
	for first, last := int32(0), t.root; first < last; first, last = last+1, t.root {
		for child := first; child <= last; child++ {
			if (child-first)%capacity == 0 {
				t.root = t.newNode()
			}
			t.around(child, t.box)
			t.push(t.root, child, t.box)
		}
		t.height++
	}
	return t, nil
}

// Method returns the method that indexes points in a packed R-tree, with 32 points
// to a leaf and 8 boxes to a node. Building fails with a [*euclid.RowError] on a
// point that the metric cannot measure.
func Method[F euclid.Float](metric metrics.VectorMetric) search.Method[[]F] {
	return method.New(metric, packPoints[F], packPoints[float64])
}

func packPoints[F euclid.Float](ctx context.Context, in method.Input[F]) (search.Engine[[]F], error) {
	type part = boxtree.Part[struct{}]
	divide := func(c *columns.Cutter[F], whole part, box euclid.Box[F], parts []part) []part {
		low, high, _ := c.CutAt(whole.Span, box, columns.HalfOfRuns(whole.Len(), vector.LeafSize, vector.Fanout))
		return append(parts, part{Span: low}, part{Span: high})
	}
	return boxtree.Build(ctx, columns.FromPoints(in.Points), boxtree.Plan[F, struct{}]{Metric: in.Metric, Divide: divide, Threads: in.Threads})
}
