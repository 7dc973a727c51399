// Package ranks places a few keys in order by comparing every pair. For the
// dozens that a search finds, that takes less time in vectors than the wrong
// guesses of any sort's branches do.
package ranks

import "github.com/fuzzy/fuzzy/kernels"

// Most is the most keys that are ranked at once.
const Most = 256

// Count sets ranks[i], for each of the first n keys, to how many of those are
// less than keys[i]. It may overwrite the other ranks.
func Count(tier kernels.Tier, ranks, keys *[Most]int32, n int) {
	some := keys[:n]
	if tier >= kernels.AVX2 && n > 0 {
		countAVX2(&ranks[0], &keys[0], n)
		return
	}
	for i, key := range some {
		less := int32(0)
		for _, other := range some {
			less += int32(uint64(int64(other)-int64(key)) >> 63)
		}
		ranks[i] = less
	}
}

// Worth returns the most keys for which [Count] beats a radix sort.
func Worth(tier kernels.Tier) int {
	if tier >= kernels.AVX2 {
		return Most
	}
	return 24
}
