package sieve_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
	"github.com/fuzzy/fuzzy/sieve"
)

// bitFamilies returns codes of which many are near or equal to earlier ones.
func bitFamilies(n, width int) [][]uint64 {
	r := rand.New(rand.NewPCG(uint64(n), uint64(width)))
	codes := make([][]uint64, n)
	for i := range codes {
		code, flips := make([]uint64, (width+63)/64), 4*width
		if i > 0 && r.IntN(4) > 0 {
			code, flips = slices.Clone(codes[r.IntN(i)]), r.IntN(2+width/10)
		}
		for range flips {
			bit := r.IntN(width)
			code[bit/64] ^= 1 << (bit % 64)
		}
		codes[i] = code
	}
	return codes
}

func TestBitsConform(t *testing.T) {
	for _, width := range []int{10, 64, 144} {
		codes := bitFamilies(1510, width)
		queries := append(codes[1500:], nil, append(slices.Clone(codes[0]), 3))
		searchtest.Run(t, sieve.Bits(), metrics.BitHamming, codes[:1500], queries)
	}
}

func TestBitsEqualAScanAtEveryDistance(t *testing.T) {
	for _, width := range []int{24, 36, 64, 100, 256, 1024} {
		codes := bitFamilies(20000, width)
		index, err := search.Build(t.Context(), codes[:19990], sieve.Bits(), search.Options{})
		if err != nil {
			t.Fatal(err)
		}
		scan, _ := search.Build(t.Context(), codes[:19990], search.Scan(metrics.BitHamming), search.Options{})
		for _, query := range codes[19990:] {
			for d := 0; d <= width/4; d += 1 + width/100 {
				for _, l := range []search.Limits{search.Within(float64(d)), search.Within(float64(d)).Best(2)} {
					got, _ := index.Search(nil, query, l)
					if want, _ := scan.Search(nil, query, l); !slices.Equal(got, want) {
						t.Fatalf("%d bits, %+v: got %v, want %v", width, l, got, want)
					}
				}
			}
		}
		if got, all := index.Stats().Evaluations, scan.Stats().Evaluations; got > all*2/3 {
			t.Errorf("%d bits: measured %d codes of %d", width, got, all)
		}
	}
}
