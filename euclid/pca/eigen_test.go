package pca

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// withValues returns a dense symmetric matrix that has the given eigenvalues.
func withValues(c calculator, values []float64) matrix {
	q := randomMatrix(len(values), len(values))
	orthonormalise(q)
	scaled := transposed(q)
	for i := range values {
		floats.Mul(scaled.At(i), values)
	}
	return mirrored(c.times(scaled, q))
}

func TestEigenvectors(t *testing.T) {
	const n, k = 60, 7
	c := calculator{t.Context(), 1}
	for name, value := range map[string]func(i float64) float64{
		"falling":  func(i float64) float64 { return 1 / (1 + i*i) },
		"graded":   func(i float64) float64 { return math.Exp2(-20 * i) },
		"repeated": func(i float64) float64 { return 1 / (1 + 9*math.Floor(i/5)) },
		"equal":    func(float64) float64 { return 1 },
		"rank 2":   func(i float64) float64 { return max(0, 2-i) },
		"zero":     func(float64) float64 { return 0 },
	} {
		want := make([]float64, n)
		for i := range want {
			want[i] = value(float64(i))
		}
		m := withValues(c, want)
		values, vectors, err := c.iterate(m, k, 3*k, 50)
		if err != nil || values == nil || !floats.EqualApprox(values, want[:k], 1e-12) || !c.settled(m, values, vectors) {
			t.Errorf("%s, by iteration: got %v and %v", name, values, err)
		}
		values, vectors, err = decompose(t.Context(), matrix{Dims: n, Coords: slices.Clone(m.Coords)}, n)
		if err != nil || !floats.EqualApprox(values, want, 1e-13) || !c.settled(m, values, vectors) {
			t.Fatalf("%s: got %v and %v", name, values, err)
		}
		for at, product := range c.products(vectors, vectors).Coords {
			if math.Abs(product-float64(1-min(1, at%(n+1)))) > 1e-13 {
				t.Fatalf("%s: the vectors are not orthonormal", name)
			}
		}
	}
}
