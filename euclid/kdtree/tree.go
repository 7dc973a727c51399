package kdtree

import (
	"context"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/boxtree"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A Tree is a k-d tree over fixed points, which answers box queries as well as
// Euclidean ones. A point's id is its position. Any number of goroutines may
// use it. For other metrics, or to add and remove points, see [Method].
type Tree[F euclid.Float] struct {
	tree  *boxtree.Tree[F]
	index *search.Index[[]F]
}

// Build indexes points, which the caller must not change afterwards.
func Build[F euclid.Float](ctx context.Context, points euclid.Points[F], options Options, shared search.Options) (*Tree[F], error) {
	if err := points.Validate(); err != nil {
		return nil, err
	}
	t := &Tree[F]{}
	keep := func(ctx context.Context, in method.Input[F]) (_ search.Engine[[]F], err error) {
		t.tree, err = build(ctx, in, options)
		return t.tree, err
	}
	var err error
	if t.index, err = search.Build(ctx, points.Rows(), method.New(metrics.Euclidean, keep, nil), shared); err != nil {
		return nil, err
	}
	return t, nil
}

// Search is [search.Index.Search].
func (t *Tree[F]) Search(dst []search.Neighbor, query []F, l search.Limits) ([]search.Neighbor, error) {
	return t.index.Search(dst, query, l)
}

// Batch is [search.Index.Batch].
func (t *Tree[F]) Batch(ctx context.Context, queries [][]F, l search.Limits, emit func(query int, found []search.Neighbor) error) error {
	return t.index.Batch(ctx, queries, l, emit)
}

// Window appends the ids of the points inside box or on it, in no set order.
func (t *Tree[F]) Window(dst []int, box euclid.Box[F]) ([]int, error) {
	if len(t.tree.Order) == 0 {
		return dst, nil
	}
	if err := box.Validate(int(t.tree.Dims)); err != nil {
		return dst, err
	}
	return t.window(dst, t.tree.Root(), box, append(make(euclid.Box[F], 0, 16), box...), false), nil
}

// window tests nothing beneath a child that lies wholly inside the box.
func (t *Tree[F]) window(dst []int, link vector.Link, box, scratch euclid.Box[F], inside bool) []int {
	for lane := range int(-link.Count) {
		if child := t.tree.Child(link, lane, scratch); inside || box.Meets(scratch) {
			dst = t.window(dst, child, box, scratch, inside || box.Contains(scratch.Min()) && box.Contains(scratch.Max()))
		}
	}
	for slot := link.First; slot < link.First+link.Count; slot++ {
		if !inside {
			t.tree.Get(slot, scratch.Min())
		}
		if inside || box.Contains(scratch.Min()) {
			dst = append(dst, int(t.tree.Order[slot]))
		}
	}
	return dst
}
