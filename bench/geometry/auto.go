package geometry

import (
	"context"
	"fmt"
	"math"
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

// autoAgainstBest sets auto beside the indexes that could win each workload.
func autoAgainstBest(b *harness.B) {
	const n, most = 30_000, 2000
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
		{"Fashion-MNIST", fashion(b, "t10k"), metrics.Euclidean, ten},
	} {
		points, queries := holdOut(w.all, most)
		rivals, before := []string{"scan", "partial", "kd", "rtree", "pca"}, map[string]time.Duration{}
		for _, count := range []int{1, 20, 200, most} {
			chosen := ""
			auto, want := near(b, 3, points, queries.Slice(0, count), w.limits, geo.Options{Metric: w.metric, Chosen: func(index string) { chosen = index }})
			best := time.Duration(math.MaxInt64)
			for _, name := range rivals {
				// An index runs only if, by its times on fewer queries, it may come near auto.
				if last := before[name]; last > auto || count > 20 && last+9*(last-before[name+" once"]) > 2*auto {
					before[name] = last + 9*max(0, last-before[name+" once"])
					continue
				}
				took, got := near(b, 2, points, queries.Slice(0, count), w.limits, geo.Options{Metric: w.metric, Index: name})
				if !slices.Equal(got, want) {
					b.Fatalf("%s: %s and %s differ", w.name, name, chosen)
				}
				if before[name], best = took, min(best, took); count == 1 {
					before[name+" once"] = took
				}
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
