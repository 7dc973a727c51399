package tally

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func TestCountsEqualPlainSums(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var c Counts
	for _, tier := range kernels.Supported() {
		for round := range 60 {
			items, batches := random.IntN(900), round%20
			c.Reset(items, batches*Batch)
			c.vectors = tier >= kernels.AVX2
			want := make([]int, items)
			for range batches {
				var sets [Batch][]uint64
				for i := range sets {
					sets[i] = make([]uint64, Words(items))
					for item := range want {
						if random.IntN(7) < item%8 {
							sets[i][item/64] |= 1 << (item % 64)
							want[item]++
						}
					}
				}
				c.Add(&sets)
			}
			for least := batches * Batch; least >= 0; least -= 1 + random.IntN(3) {
				var reached []int32
				for item, count := range want {
					if count >= least {
						reached, want[item] = append(reached, int32(item)), -1
					}
				}
				if got := c.Take(nil, least); !slices.Equal(got, reached) {
					t.Fatalf("%v, at least %d: got %v, want %v", tier, least, got, reached)
				}
			}
		}
	}
}
