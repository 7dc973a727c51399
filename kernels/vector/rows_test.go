package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRows(t *testing.T) { eachTier(t, testRows[float32], testRows[float64], testReflect) }

func testRows[F Float](t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	for _, dims := range []int{1, 3, 7, 8, 9, 14, 35, 2100} {
		rows, centre := random[F](r, 2*dims), random[float64](r, dims)
		single, double, parts, sums := make([]float32, 2*dims), make([]float64, 2*dims), make([]float64, 2*dims), make([]float64, dims)
		Place(single, rows, 4, centre)
		Place(double, rows, 4, centre)
		Divide(parts, rows, 3)
		Accumulate(sums, rows, 4)
		for at, x := range rows {
			dim := at % dims
			want := 4*float64(x) - centre[dim]
			if double[at] != want || single[at] != float32(want) || parts[at] != float64(x)/3 || sums[dim] != 4*float64(rows[dim])+4*float64(rows[dims+dim]) {
				t.Fatalf("%d dimensions, at %d: got %v, %v, %v and %v", dims, at, double[at], single[at], parts[at], sums[dim])
			}
		}
		for _, norm := range norms {
			point := whole[F](r, dims)
			want := foldEach(norm, 0, point, make([]F, dims))
			if norm == Squares {
				want = math.Sqrt(want)
			}
			if got := Length(norm, point); got != want {
				t.Fatalf("norm %d, %d dimensions: the length is %v, want %v", norm, dims, got, want)
			}
		}
	}
}

func testReflect(t *testing.T) {
	const n = 23
	r := rand.New(rand.NewPCG(10, 10))
	lower, v, w, u := whole[float64](r, n*n), whole[float64](r, n), whole[float64](r, n), whole[float64](r, n)
	got, want := make([]float64, n), make([]float64, n)
	for i := range n {
		for j := range n {
			want[i] += (lower[max(i, j)*n+min(i, j)] - v[i]*w[j] - w[i]*v[j]) * u[j]
		}
	}
	for i := range n {
		Reflect(lower[i*n:][:i+1], v, w, u, got)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
