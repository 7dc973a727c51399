package metrics_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

func TestJaccardCountsSharedMembers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	sets := make([][]uint64, 150)
	for i := range sets {
		density := r.Float64()
		for member := range r.Uint64N(120) {
			if r.Float64() < density {
				sets[i] = append(sets[i], member<<57)
			}
		}
	}
	metric, radius := metrics.Jaccard.Bound()
	probe := metric.Pack(sets).NewProbe()
	for _, a := range sets[:30] {
		probe.Reset(a)
		for slot, b := range sets {
			union := len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))))
			want := 1.0
			if union > 0 {
				want = float64(len(a)+len(b)-union) / float64(union)
			}
			if got := metrics.Jaccard.Similarity(a, b); got != want {
				t.Fatalf("Similarity(%v, %v) = %v, want %v", a, b, got, want)
			}
			if d := probe.Distance(int32(slot), radius(-want)); d > radius(-want) || d < 1-want-1e-9 {
				t.Fatalf("a score of %v has distance %v", want, d)
			}
		}
	}
	searchtest.Run(t, search.Scan(metrics.Jaccard), metrics.Jaccard, sets[10:], sets[:10])
	searchtest.Run(t, search.Scan(metric), metric, sets[10:], sets[:10])
}

func TestBitHammingPadsShorterCodes(t *testing.T) {
	if got := metrics.BitHamming.Distance([]uint64{0b1011}, []uint64{0b0001, 0b111}); got != 5 {
		t.Errorf("got %d, want 5", got)
	}
	plain := search.Func(func(a, b []uint64) float64 { return float64(metrics.BitHamming.Distance(a, b)) })
	r := rand.New(rand.NewPCG(2, 2))
	for width := 1; width <= 4; width++ {
		codes := make([][]uint64, 200)
		for i := range codes {
			for range r.IntN(width+1) + max(0, 3-i) {
				codes[i] = append(codes[i], r.Uint64()&r.Uint64())
			}
		}
		searchtest.Run(t, search.Scan(metrics.BitHamming), plain, codes[10:], codes[:10])
	}
}
