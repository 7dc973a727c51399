package density_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/density"
	"github.com/fuzzy/fuzzy/euclid/internal/pointtest"
)

func Example() {
	ctx, points := context.Background(), euclid.Points[float64]{Dims: 1, Coords: []float64{0, 1, 10}}
	estimator, err := density.New(ctx, points, 1, density.Options{})
	if err != nil {
		panic(err)
	}
	densities, _ := density.At(ctx, estimator, points)
	fmt.Printf("%.4f\n", densities)
	// Output: [0.2136 0.2136 0.1330]
}

func logDensity(points euclid.Points[float64], query []float64, h float64) float64 {
	powers := make([]float64, points.Len())
	for i := range powers {
		for dim, x := range points.At(i) {
			powers[i] -= (x - query[dim]) / h * ((x - query[dim]) / h) / 2
		}
	}
	return floats.LogSumExp(powers) - math.Log(float64(points.Len())) - float64(points.Dims)*math.Log(h*math.Sqrt(2*math.Pi))
}

func TestWithinTheStatedError(t *testing.T) {
	n := 3000
	if testing.Short() {
		n = 1500
	}
	for _, dims := range []int{1, 2, 3, 9} {
		shapes := pointtest.Shapes[float64](n, dims)
		for _, name := range []string{"uniform", "clustered", "grid"} {
			points := shapes[name]
			// Queries lie on points, among them, and ever farther outside.
			queries := euclid.Points[float64]{Dims: dims, Coords: slices.Concat(points.Coords[:4*dims], corpora.UniformPoints[float64](10, dims, 9))}
			for i := range 6 {
				floats.Scale(math.Pow(2, float64(i+1)), queries.At(8+i))
			}
			for _, h := range []float64{0.001, 0.05, 0.4, 30} {
				var want []float64
				for _, query := range queries.Rows() {
					want = append(want, logDensity(points, query, h))
				}
				for _, tolerance := range []float64{0.9, 1e-3, 1e-6, 1e-10, 1e-12} {
					estimator, _ := density.New(t.Context(), points, h, density.Options{Error: tolerance, Queries: 1e6})
					got, err := density.LogAt(t.Context(), estimator, queries)
					for i := range want {
						if off := math.Abs(math.Expm1(got[i] - want[i])); err != nil || !(off <= tolerance+1e-15*math.Abs(want[i])) {
							t.Fatalf("%s in %d dimensions, h=%v, query %d: off by %v, want %v at most (%v)", name, dims, h, i, off, tolerance, err)
						}
					}
				}
			}
		}
	}
}

func TestCrowdsInThreeDimensions(t *testing.T) {
	points := pointtest.Uniform[float64](12_000, 3)
	floats.AddConst(1e6, points.Coords)
	estimator, _ := density.New(t.Context(), points, 0.3, density.Options{Error: 1e-5})
	got, _ := density.LogAt(t.Context(), estimator, euclid.Points[float64]{Dims: 3, Coords: points.Coords[:30]})
	for i := range 10 {
		if off := math.Abs(got[i] - logDensity(points, points.At(i), 0.3)); !(off <= 1e-5) {
			t.Errorf("point %d is off by %v", i, off)
		}
	}
}

func TestRefusals(t *testing.T) {
	points := pointtest.Uniform[float32](5, 2)
	for _, h := range []float64{0, -1, math.NaN(), math.Inf(1), 1e-200} {
		if _, err := density.New(t.Context(), points, h, density.Options{}); err == nil {
			t.Errorf("bandwidth %v gave no error", h)
		}
	}
	estimator, _ := density.New(t.Context(), points, 1, density.Options{})
	if _, err := density.At(t.Context(), estimator, pointtest.Uniform[float64](1, 3)); err == nil {
		t.Error("a query in other dimensions gave no error")
	}
}
