package orthtree_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/pointtest"
	"github.com/fuzzy/fuzzy/euclid/orthtree"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	points := [][]float32{{0, 0}, {3, 4}, {8, 8}}
	index, err := search.Build(context.Background(), points, orthtree.Method[float32](metrics.Manhattan, orthtree.Options{}), search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(index.Search(nil, []float32{4, 4}, search.Nearest(1)))
	// Output: [{1 1}] <nil>
}

func maker[F euclid.Float](o orthtree.Options) pointtest.Maker[F] {
	return func(m metrics.VectorMetric) search.Method[[]F] { return orthtree.Method[F](m, o) }
}

func TestConforms(t *testing.T) {
	for _, o := range []orthtree.Options{{}, {LeafSize: 1}} {
		pointtest.Conform(t, maker[float32](o), maker[float64](o), 2, 1, 3, 7)
	}
	pointtest.Compare(t, "large", maker[float64](orthtree.Options{})(metrics.Euclidean), metrics.Euclidean, pointtest.Uniform[float64](40_000, 3))
}

func TestCellsAreSquaresAndChainsAreCompressed(t *testing.T) {
	points := euclid.Points[float64]{Dims: 2, Coords: []float64{0, 0, 0x1p-500, 0, 0, 0x1p-500, 1, 0.25}}
	regions, err := orthtree.Regions(points, orthtree.Options{LeafSize: 1})
	if err != nil || len(regions) != 6 {
		t.Fatalf("got %v and %v, want the root, one inner cell and four leaves", regions, err)
	}
	for _, r := range regions {
		if fraction, _ := math.Frexp(r.Box.Side(0)); r.Box.Side(0) != r.Box.Side(1) || fraction != 0.5 {
			t.Errorf("%v is no square of the grid", r.Box)
		}
	}
}
