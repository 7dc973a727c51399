package geometry

import (
	"context"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/pca"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/search"
)

// reduce compares with scikit-learn's default solver, and returns the reduced points.
func reduce[F euclid.Float](b *harness.B, points euclid.Points[F], dims int) (reduced euclid.Points[float64]) {
	peer := runPython(b, "pca", points, points.Slice(0, 0), fmt.Sprint(dims))
	var model *pca.Model
	took := b.BestFunc(2, func() {
		var err error
		reduced, model, err = geo.Reduce(context.Background(), points, dims, search.Options{})
		b.Check(err)
	})
	off := 0.0
	for i, variance := range harness.Load[float64](b, b.Temp("pca")) {
		off = max(off, math.Abs(variance/model.Variances[i]-1))
	}
	row := harness.Comparison{
		What: fmt.Sprintf("reducing %d points in %s from %d dimensions to %d", points.Len(), typeName[F](), points.Dims, dims), Peer: "scikit-learn", Target: 1,
		Ours: harness.Time(took, 1), Theirs: harness.Time(peer.Seconds("reduce"), 1), Answers: harness.Agree(off < 1e-3),
	}
	if points.Len() < 10*points.Dims {
		row.Target, row.Answers = 0, harness.Answers(fmt.Sprintf("the peer is randomised here, and a variance is %.1f%% off", 100*off))
	}
	b.Compare(row)
	return reduced
}

func reductions(b *harness.B) {
	reduce(b, clustered[float64](million, 3), 2)
	reduce(b, clustered[float64](100_000, 100), 10)
	reduce(b, fashion(b, "t10k").Slice(0, 3000), 50)
}
