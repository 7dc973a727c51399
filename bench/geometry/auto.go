package geometry

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// near times geo.Near, building included, and returns the neighbours end to end.
func near[F euclid.Float](b *harness.B, runs int, points, queries euclid.Points[F], l search.Limits, o geo.Options) (took time.Duration, all []search.Neighbor) {
	all = make([]search.Neighbor, 0, l.Count*queries.Len())
	took = b.BestFunc(runs, func() {
		all = all[:0]
		b.Check(geo.Near(context.Background(), points, queries, l, o, func(_ int, found []search.Neighbor) error {
			all = append(all, found...)
			return nil
		}))
	})
	return took, all
}

// lowRank returns points near a flat of five dimensions.
func lowRank(n, dims int) euclid.Points[float32] {
	points, axes, random := uniform[float32](n, dims), uniform[float32](5, dims), rand.New(rand.NewPCG(1, 1))
	for _, point := range points.Rows() {
		for _, axis := range axes.Rows() {
			weight := 40 * float32(random.NormFloat64())
			for dim, x := range axis {
				point[dim] += weight * (x - 0.5)
			}
		}
	}
	return points
}

// repeated returns a hundred copies of each point.
func repeated(n, dims int) euclid.Points[float32] {
	return euclid.Points[float32]{Dims: dims, Coords: slices.Repeat(uniform[float32](n/100, dims).Coords, 100)}
}

// A rival is an index, and its times on one query and on the latest number.
type rival struct {
	name        string
	first, last time.Duration
}

// mayBeat moves on to ten times the queries, and reports whether the rival is
// worth running on them.
func (r *rival) mayBeat(auto time.Duration) bool {
	before := r.last
	r.last += 9 * max(0, r.last-r.first)
	return before < auto && r.last < 2*auto
}

// autoAgainstBest sets auto beside the indexes that could win each workload.
func autoAgainstBest(b *harness.B) {
	const n, most = 30_000, 1000
	ten, worst, where := search.Nearest(10), 0.0, ""
	for _, w := range []struct {
		name   string
		all    euclid.Points[float32]
		metric metrics.VectorMetric
		limits search.Limits
	}{
		{"even, 1-d", uniform[float32](4*n, 1), metrics.Euclidean, ten},
		{"even, 3-d, within 0.2", uniform[float32](n, 3), metrics.Euclidean, search.Within(0.2)},
		{"cities", euclid.Convert[float32](cities(b)), metrics.Haversine, ten},
		{"even, 12-d", uniform[float32](n, 12), metrics.Euclidean, ten},
		{"even, 16-d", uniform[float32](n, 16), metrics.Chebyshev, ten},
		{"even, 32-d, 300 nearest", uniform[float32](n, 32), metrics.Euclidean, search.Nearest(300)},
		{"repeated, 64-d", repeated(n, 64), metrics.Euclidean, ten},
		{"clustered, 128-d", clustered[float32](n, 128), metrics.Manhattan, ten},
		{"low rank, 256-d", lowRank(n/2, 256), metrics.Angular, ten},
		{"Fashion-MNIST", fashion(b, "t10k").Slice(0, n/4), metrics.Euclidean, ten},
	} {
		points, queries := holdOut(w.all, most)
		rivals := []rival{{name: "scan"}, {name: "partial"}, {name: "kd"}, {name: "rtree"}, {name: "pca"}}
		for count := 1; count <= most; count *= 10 {
			chosen := ""
			auto, want := near(b, 3, points, queries.Slice(0, count), w.limits, geo.Options{Metric: w.metric, Chosen: func(index string) { chosen = index }})
			best := auto
			for i := range rivals {
				r := &rivals[i]
				if !r.mayBeat(auto) {
					continue
				}
				took, got := near(b, 2, points, queries.Slice(0, count), w.limits, geo.Options{Metric: w.metric, Index: r.name})
				if !slices.Equal(got, want) {
					b.Fatalf("%s: %s and %s differ", w.name, r.name, chosen)
				}
				r.first, r.last, best = cmp.Or(r.first, took), took, min(best, took)
			}
			if ratio := auto.Seconds() / best.Seconds(); ratio > worst {
				worst, where = ratio, fmt.Sprintf("%s, %v, %d queries, by %s", w.name, w.metric, count, chosen)
			}
		}
	}
	b.AtMost("auto over the best index, the worst of 40 workloads", harness.Count(worst, "x"), 1.5, "building included; "+where)
}

// defaults sets whole searches, building included, beside the peer that suits each.
func defaults(b *harness.B) {
	against(b, "the 1,000 nearest in 3-d", "scipy", uniform[float64](51_000, 3), 1000, 1000, metrics.Euclidean)
	against(b, "the 10 nearest by Manhattan, clustered in 16-d", "scipy", clustered[float64](55_000, 16), 5000, 10, metrics.Manhattan)
	against(b, "the 10 nearest cities by haversine", "BallTree", cities(b), 5000, 10, metrics.Haversine)
	against(b, "the 1,000 nearest in 32-d", "faiss", uniform[float32](50_500, 32), 500, 1000, metrics.Euclidean)
	for _, count := range []int{1, 500} {
		against(b, "the 10 nearest by angle in 256-d", "faiss", uniform[float32](50_000+count, 256), count, 10, metrics.Angular)
	}
}

func against[F euclid.Float](b *harness.B, what, peer string, all euclid.Points[F], count, k int, metric metrics.VectorMetric) {
	points, queries := holdOut(all, count)
	theirs := runPython(b, "whole-"+peer, points, queries, metric.String(), fmt.Sprint(k))
	took, found := near(b, 3, points, queries, search.Nearest(k), geo.Options{Metric: metric})
	b.Compare(harness.Comparison{
		What: fmt.Sprintf("%s, %d × %d", what, count, points.Len()), Peer: peer, Target: 1, Note: "building included",
		Ours: harness.Time(took, 1), Theirs: harness.Time(theirs.Seconds("whole"), 1),
		Answers: harness.Agree(sameNeighbours(b, "whole-"+peer, metric, k, points, queries, found, 1e-4)),
	})
}
