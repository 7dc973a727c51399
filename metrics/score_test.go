package metrics

import (
	"math"
	"math/rand/v2"
	"testing"
)

// checkScore wants the float64 nearest to the true score, whatever the limit.
func checkScore(t *testing.T, s Score, a, b string) {
	t.Helper()
	want, _ := plainScore(s, a, b).Float64()
	query := s.Prepare(a)
	if got, prepared, swapped := s.Similarity(a, b), query.Similarity(b), s.Similarity(b, a); got != want || prepared != want || swapped != want {
		t.Fatalf("%v(%q, %q) = %v, prepared %v, swapped %v; want %v", s, a, b, got, prepared, swapped, want)
	}
	for _, least := range []float64{math.Inf(-1), want * 0.9, want, math.Nextafter(want, 2), want + 0.2} {
		got, ok := s.AtLeast(a, b, least)
		prepared, preparedOK := query.AtLeast(b, least)
		if ok != (want >= least) || ok && got != want || prepared != got || preparedOK != ok {
			t.Fatalf("%v(%q, %q) at least %v = %v, %v, prepared %v, %v; the score is %v", s, a, b, least, got, ok, prepared, preparedOK, want)
		}
	}
}

func TestScoresOnEveryShortPair(t *testing.T) {
	all := everyString("ab ", 3)
	for _, s := range allScores {
		for _, a := range all {
			for _, b := range all {
				checkScore(t, s, a, b)
			}
		}
	}
}

func TestScoresOnRandomPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 1000 {
		a, b := randomPair(rng, 1, 2, 5, 6, 8, 9, 10, 16, 24)
		if i%40 == 0 {
			a, b = randomPair(rng, 8, 63, 64, 65, 130)
		}
		for _, s := range allScores {
			checkScore(t, s, a, b)
		}
	}
}
