// Package repeats tells, in a byte or so for each, which of many values may
// occur more than once.
package repeats

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels"
)

// A Filter is two Bloom filters in one: the low half of each word is for values
// that were seen, and the high half for those seen again. It may take a value
// for repeated, but never the other way round. It starts as zeros, and is not
// empty.
type Filter []uint64

const scatter = 0x9E3779B97F4A7C15

func (f Filter) locate(value uint64) (word *uint64, mask uint64) {
	hash := value * scatter
	at, _ := bits.Mul64(hash, uint64(len(f)))
	return &f[at], uint64(uint32(1)<<(hash>>16&31) | uint32(1)<<(hash>>21&31) | uint32(1)<<(hash>>26&31))
}

// Count notes values, a few thousand at a time.
func (f Filter) Count(values []uint64) { f.count(kernels.Active(), values) }

func (f Filter) count(tier kernels.Tier, values []uint64) {
	if tier >= kernels.AVX2 && len(f) > 0 {
		countBMI2(f, values)
		return
	}
	for _, value := range values {
		word, mask := f.locate(value)
		seen := uint64(int64(mask&^*word-1) >> 63)
		*word |= mask | mask&seen<<32
	}
}

// Keep copies to dst, which is as long as values, those that may be repeated,
// and returns their number.
func (f Filter) Keep(dst, values []uint64) int {
	return f.keep(kernels.Active(), dst[:len(values)], values)
}

func (f Filter) keep(tier kernels.Tier, dst, values []uint64) (kept int) {
	if tier >= kernels.AVX2 && len(f) > 0 {
		return keepBMI2(f, dst, values)
	}
	for _, value := range values {
		word, mask := f.locate(value)
		dst[kept] = value
		kept += int((mask&^(*word>>32) - 1) >> 63)
	}
	return kept
}
