package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

var norms = []Norm{Squares, Absolutes, Greatest}

// eachTier runs tests on the portable loops and on the assembly.
func eachTier(t *testing.T, tests ...func(*testing.T)) {
	was := useAVX2
	defer func() { useAVX2 = was }()
	for name, on := range map[string]bool{"portable": false, "active": was} {
		useAVX2 = on
		for _, test := range tests {
			t.Run(name, test)
		}
	}
}

func random[F Float](r *rand.Rand, n int) []F {
	values := make([]F, n)
	for i := range values {
		values[i] = F(r.NormFloat64())
	}
	return values
}

func TestKeys(t *testing.T) { eachTier(t, testKeys[float32], testKeys[float64]) }

func testKeys[F Float](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for dims := range 200 {
		query, rows := random[F](r, dims), random[F](r, 3*dims)
		for _, norm := range norms {
			var got [3]float64
			Keys(norm, query, rows, math.Inf(1), got[:])
			for i, key := range got {
				row := rows[i*dims:][:dims]
				if plain := foldEach(norm, 0, query, row); math.Abs(key-plain) > 1e-13*plain {
					t.Fatalf("norm %d, %d dims: %v, want about %v", norm, dims, key, plain)
				}
				if twin := portableKey(norm, query, row, math.Inf(1)); key != twin || Key(norm, row, query, key) != key {
					t.Fatalf("norm %d, %d dims: %v, but the twin has %v", norm, dims, key, twin)
				}
				if dims > 0 && Key(norm, query, row, key/3) <= key/3 {
					t.Fatalf("norm %d, %d dims: an early exit fell within the bound", norm, dims)
				}
			}
		}
	}
}
