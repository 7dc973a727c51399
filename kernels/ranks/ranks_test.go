package ranks

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func TestCountEqualsTheFirstPlaceInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var keys, ranks [Most]int32
	for n := range Most + 1 {
		for i := range keys {
			keys[i] = int32(random.Uint32()) >> (n % 32)
		}
		sorted := slices.Sorted(slices.Values(keys[:n]))
		for _, tier := range kernels.Supported() {
			clear(ranks[:])
			Count(tier, &ranks, &keys, n)
			for i, key := range keys[:n] {
				if want, _ := slices.BinarySearch(sorted, key); int(ranks[i]) != want {
					t.Fatalf("%v, key %d of %d: rank %d, want %d", tier, i, n, ranks[i], want)
				}
			}
		}
	}
}
