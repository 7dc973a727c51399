package repeats

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func TestEveryTierKeepsAllRepeatsAndFewOthers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{0, 1, 31, 32, 33, 100, 20_000} {
		values, counts := make([]uint64, n), map[uint64]int{}
		for i := range values {
			values[i] = r.Uint64N(uint64(4 * n))
			counts[values[i]]++
		}
		var first []uint64
		for i, tier := range kernels.Supported() {
			filter, kept := make(Filter, n/8+1), make([]uint64, n)
			filter.count(tier, values)
			kept = kept[:filter.keep(tier, kept, values)]
			if i == 0 {
				first = slices.Clone(kept)
			} else if !slices.Equal(kept, first) {
				t.Errorf("%v keeps other values of %d", tier, n)
			}
			once := func(value uint64) bool { return counts[value] == 1 }
			all := len(kept)
			if kept = slices.DeleteFunc(kept, once); !slices.Equal(kept, slices.DeleteFunc(slices.Clone(values), once)) || all > len(kept)+n/4+5 {
				t.Errorf("%v keeps %d of %d values, %d of them repeats", tier, all, n, len(kept))
			}
		}
	}
}
