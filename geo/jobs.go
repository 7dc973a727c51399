package geo

import (
	"context"
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/density"
	"github.com/fuzzy/fuzzy/euclid/pca"
	"github.com/fuzzy/fuzzy/euclid/rtree"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/search"
)

// Overlap calls emit with the positions of each box of a and each box of b that
// meet or touch: by a, then by b. It stops at the first error from emit.
func Overlap[F euclid.Float](ctx context.Context, a, b euclid.Boxes[F], options search.Options, emit func(a, b int) error) error {
	if err := a.Validate(); err != nil {
		return err
	}
	if a.Len() > 0 && b.Len() > 0 && a.Dims != b.Dims {
		return fmt.Errorf("boxes in %d dimensions cannot meet boxes in %d", a.Dims, b.Dims)
	}
	return overlap(ctx, a, b, false, options, emit)
}

// OverlapEachOther is [Overlap] within one set: each pair once, the earlier first.
func OverlapEachOther[F euclid.Float](ctx context.Context, boxes euclid.Boxes[F], options search.Options, emit func(a, b int) error) error {
	return overlap(ctx, boxes, boxes, true, options, emit)
}

// meetings are those of a run of boxes, end to end.
type meetings struct {
	first     int
	ends, ids []int
}

func overlap[F euclid.Float](ctx context.Context, a, b euclid.Boxes[F], laterOnly bool, options search.Options, emit func(a, b int) error) error {
	if b.Len() == 0 {
		return b.Validate()
	}
	tree, err := rtree.Pack(ctx, b, options)
	if err != nil {
		return err
	}
	return parallel.Ordered(ctx, a.Len(), options.Threads, func(run *parallel.Run, m *meetings) (err error) {
		m.first, m.ends, m.ids = run.Start, m.ends[:0], m.ids[:0]
		for i := range run.All {
			start := len(m.ids)
			if m.ids, err = tree.Window(m.ids, a.At(i)); err != nil {
				return err
			}
			met := slices.DeleteFunc(m.ids[start:], func(id int) bool { return laterOnly && id <= i })
			slices.Sort(met)
			m.ids = m.ids[:start+len(met)]
			m.ends = append(m.ends, len(m.ids))
		}
		return nil
	}, func(m *meetings) error {
		at := 0
		for i, end := range m.ends {
			for ; at < end; at++ {
				if err := emit(m.first+i, m.ids[at]); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Density returns the Gaussian kernel density of the points at each query, as
// [density.Estimator] defines it.
func Density[F euclid.Float](ctx context.Context, points, queries euclid.Points[F], bandwidth float64, options density.Options) ([]float64, error) {
	options.Queries = max(1, queries.Len())
	estimator, err := density.New(ctx, points, bandwidth, options)
	if err != nil {
		return nil, err
	}
	return density.At(ctx, estimator, queries)
}

// Reduce returns the points on their first dims principal components, and the
// model that put them there.
func Reduce[F euclid.Float](ctx context.Context, points euclid.Points[F], dims int, options search.Options) (euclid.Points[float64], *pca.Model, error) {
	model, err := pca.Fit(ctx, points, dims, options)
	if err != nil {
		return euclid.Points[float64]{}, nil, err
	}
	reduced, err := pca.Reduce(ctx, model, points, options)
	return reduced, model, err
}
