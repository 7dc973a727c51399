package geometry

import (
	"context"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/density"
	"github.com/fuzzy/fuzzy/geo"
)

func kernelDensity(b *harness.B, all euclid.Points[float64], bandwidth float64) {
	const count = 2000
	points, queries := holdOut(all, count)
	for _, tolerance := range []float64{1e-2, 1e-6} {
		peer := runPython(b, "scikit-learn", points, queries, fmt.Sprint(bandwidth), fmt.Sprint(tolerance))
		var estimator *density.Estimator
		var logs []float64
		var err error
		built := b.BestFunc(2, func() {
			estimator, err = density.New(context.Background(), points, bandwidth, density.Options{Error: tolerance, Queries: count})
			b.Check(err)
		})
		took := b.BestFunc(2, func() {
			logs, err = density.LogAt(context.Background(), estimator, queries)
			b.Check(err)
		})
		theirs, disputed, answers := harness.Load[float64](b, b.Temp("scikit-learn")), 0, harness.Same
		for i, log := range logs {
			// The plain sum judges a sample, and wherever the two sides differ.
			differ := !(math.Abs(math.Expm1(log-theirs[i])) <= 2.1*tolerance)
			if differ {
				disputed++
			}
			if (differ || i%20 == 0) && !(math.Abs(math.Exp(log)/plainDensity(points, queries.At(i), bandwidth)-1) <= tolerance) {
				answers = harness.Different
			}
		}
		if answers == harness.Same && disputed > 0 {
			answers = harness.Answers(fmt.Sprintf("the peer is beyond its tolerance at %d", disputed))
		}
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("%d points, %d queries, error %v", points.Len(), count, tolerance), Peer: "scikit-learn", Target: 5, Answers: answers,
			Ours: harness.Time(built+took, 1), Theirs: harness.Time(peer.Seconds("build")+peer.Seconds("estimate"), 1),
			Note: fmt.Sprintf("building included; %v a query after it, and the peer %v", harness.Time(took, count), harness.Time(peer.Seconds("estimate"), count)),
		})
	}
}

func densityOfAll(b *harness.B) {
	for _, n := range []int{million / 10, million} {
		points := uniform[float64](n, 2)
		took := b.BestFunc(1, func() {
			_, err := geo.Density(context.Background(), points, points, 0.02, density.Options{})
			b.Check(err)
		})
		b.Record(fmt.Sprintf("the density at each of %d points", n), harness.Time(took, n), "building included")
	}
}

func plainDensity(points euclid.Points[float64], query []float64, h float64) (sum float64) {
	for i := range points.Len() {
		square := 0.0
		for dim, x := range points.At(i) {
			square += (x - query[dim]) * (x - query[dim])
		}
		sum += math.Exp(-square / (2 * h * h))
	}
	return sum / float64(points.Len()) / math.Pow(2*math.Pi*h*h, float64(points.Dims)/2)
}
