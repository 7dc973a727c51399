package bitcount

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func randomWords(r *rand.Rand, n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = r.Uint64()
	}
	return words
}

func TestNextFindsEveryCodeWithinTheLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, width := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 67} {
		codes, query := randomWords(r, 999*width), randomWords(r, width)
		for _, limit := range []int{-1, 0, 30 * width, 32*width - 12, 32*width - 8, 32 * width, 1 << 40} {
			var want [][2]int
			for code := range 999 {
				if d := Distance(codes[code*width:][:width], query); d <= limit {
					want = append(want, [2]int{code, d})
				}
			}
			for _, tier := range kernels.Supported() {
				var got [][2]int
				for code, d := next(tier, codes, query, 0, limit); code < 999; code, d = next(tier, codes, query, code+1, limit) {
					got = append(got, [2]int{code, d})
				}
				if !slices.Equal(got, want) {
					t.Errorf("%v, width %d, limit %d: got %v, want %v", tier, width, limit, got, want)
				}
			}
		}
	}
}

func TestSiftAndCommonAgreeOnEveryTier(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	checks := make([]uint32, 600+Padding)
	for i := range checks {
		checks[i] = r.Uint32()
	}
	dense := randomWords(r, 150)
	for n := range 70 {
		buckets, blocks, masks := make([]Bucket, n), make([]uint32, n), randomWords(r, n)
		var runs []Run
		for i := range n {
			start := r.Uint32N(301)
			buckets[i] = Bucket{start, start + r.Uint32N(1+r.Uint32N(301)), r.Uint32(), r.Int32N(35) - 1}
			blocks[i] = blocks[max(i-1, 0)] + 1 + r.Uint32N(20)/19
			runs = append(runs, Run{Start: uint32(i), Count: r.Uint32N(uint32(n - i + 1)), Owner: int32(i)})
		}
		for _, tier := range kernels.Supported()[1:] {
			if got, want := sift(tier, []uint32{7}, checks, buckets), sift(kernels.Portable, []uint32{7}, checks, buckets); !slices.Equal(got, want) {
				t.Fatalf("%v sifts %v, want %v", tier, got, want)
			}
			got, want := slices.Clone(runs), slices.Clone(runs)
			common(tier, dense, blocks, masks, got)
			if common(kernels.Portable, dense, blocks, masks, want); !slices.Equal(got, want) {
				t.Fatalf("%v counts %v, want %v", tier, got, want)
			}
		}
	}
}
