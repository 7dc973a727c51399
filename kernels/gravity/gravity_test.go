package gravity

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func TestPullAgreesOnAllTiers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	bodies := make([]Body, 50)
	for i := range bodies {
		bodies[i] = Body{random.Float64(), random.Float64(), random.Float64(), random.NormFloat64()}
	}
	bodies[7] = bodies[2]
	spans := []Span{{0, 1}, {2, 30}, {41, 50}}
	for _, softening := range []float64{0, 0.4} {
		want := make([]Field, 11)
		pull(kernels.Portable, want, bodies[:11], bodies, spans, softening)
		for _, tier := range kernels.Supported() {
			got := make([]Field, 11)
			pull(tier, got, bodies[:11], bodies, spans, softening)
			for i := range 4 * len(got) {
				if !(math.Abs(got[i/4][i%4]-want[i/4][i%4]) < 1e-11) {
					t.Fatalf("%v, softening %v: got %v, want %v", tier, softening, got[i/4], want[i/4])
				}
			}
		}
	}
}

func TestBatchMatchesItsDefinition(t *testing.T) {
	const degrees, terms = 4, 10
	random := rand.New(rand.NewPCG(1, 2))
	var sources [Lanes][]complex128
	var turn Turn
	want := make([]complex128, terms)
	for lane := range sources {
		angle := random.Float64() * 6
		turn.Sin[lane], turn.Cos[lane] = math.Sincos(angle)
		turn.Ratio[lane], turn.Factor[lane] = random.Float64(), random.Float64()
		for m := range degrees {
			for n := m; n < degrees; n++ {
				term := complex(random.NormFloat64(), random.NormFloat64())
				want[len(sources[lane])] += term * cmplx.Rect(turn.Factor[lane]*math.Pow(turn.Ratio[lane], float64(n)), float64(m)*angle)
				sources[lane] = append(sources[lane], term)
			}
		}
	}
	// Each term becomes twice the sum of those before it.
	matrix := NewMatrix(2*terms, func(row, column int) float64 {
		if column < row && column%2 == row%2 {
			return 2
		}
		return 0
	})
	for _, tier := range kernels.Supported() {
		a, b, got := make([]Row, 2*terms), make([]Row, 2*terms), make([]complex128, terms)
		gather(tier, a, &sources)
		turn.twist(tier, a, degrees)
		matrix.apply(tier, b, a)
		total(tier, got, b)
		var before complex128
		for i := range got {
			if !(cmplx.Abs(got[i]-2*before) < 1e-12) {
				t.Fatalf("%v: term %d is %v, want %v", tier, i, got[i], 2*before)
			}
			before += want[i]
		}
	}
}
