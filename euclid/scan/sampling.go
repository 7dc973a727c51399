package scan

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// SamplingOptions trade time for recall. The zero value is the right default.
type SamplingOptions struct {
	// Dims is how many coordinates pick the candidates. 0 means a quarter of
	// them, and at least 16.
	Dims int
	// Candidates is how many are measured in full for each neighbour asked
	// for. 0 means 32.
	Candidates int
}

// Sampling returns the method of the sampling scan, which is NOT exact. What it
// reports is within the limits and at the right distance, but it may miss
// neighbours, and the more so the less that the coordinates vary together.
//
// Asked for the nearest, it measures those that are nearest in the sample. Asked
// for all within a distance, it measures those that have used up at most twice
// the sample's share of it.
func Sampling[F euclid.Float](metric metrics.VectorMetric, options SamplingOptions) search.Method[[]F] {
	return method.New(metric, sampler[F](options), sampler[float64](options))
}

func sampler[F euclid.Float](o SamplingOptions) method.Builder[F] {
	return func(ctx context.Context, in method.Input[F]) (search.Engine[[]F], error) {
		if o.Dims < 0 || o.Candidates < 0 {
			return nil, errors.New("the sampling scan's options cannot be negative")
		}
		e, err := build(ctx, in, min(in.Dims, cmp.Or(o.Dims, max(16, in.Dims/4))))
		return sampling[F]{e, cmp.Or(o.Candidates, 32)}, err
	}
}

type sampling[F euclid.Float] struct {
	*engine[F]
	candidates int
}

func (s sampling[F]) NewWalker() search.Walker[[]F] {
	share := 1.0
	if s.rows.Metric.Norm() != vector.Greatest {
		share = min(1, 2*s.share)
	}
	return &samplingWalker[F]{sampling: s, filter: s.newFilter(), share: float32(share)}
}

type samplingWalker[F euclid.Float] struct {
	sampling[F]
	filter sketch.Filter[F]
	share  float32
	best   shortlist
}

func (w *samplingWalker[F]) Walk(query []F, c *search.Collector) error {
	if w.aim(&w.filter, query) > sketch.Longest {
		w.rows.RefineAll(query, c)
		return nil
	}
	bound, wanted := w.filter.Bound(c)*w.share, math.MaxInt32
	if c.Count() > 0 {
		wanted = int(min(float64(c.Count())*float64(w.candidates), math.MaxInt32))
	}
	w.shortlist(&w.best, &w.filter, w.all, bound, wanted, c)
	for _, candidate := range slices.Backward(w.best) {
		w.rows.Refine(int32(candidate), query, c)
	}
	return nil
}
