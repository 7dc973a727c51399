package stripe

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels"
)

// FirstUngapped returns the first place in text where the whole query has at
// most limit mismatches, and how many it has there. If there is none, the place
// is -1.
func FirstUngapped(query, text string, limit int) (place, mismatches int) {
	return firstUngapped(kernels.Active() >= kernels.AVX2, query, text, limit)
}

func firstUngapped(vectors bool, query, text string, limit int) (place, mismatches int) {
	const places, longestCall = 32, 1 << 16
	// The kernel compares eight letters at a time, and leaves out the last few.
	head := query[:min(len(query), 2048)&^7]
	vectors = vectors && 0 <= limit && limit < min(len(head), math.MaxUint8)
	for last := len(text) - len(query); place <= last; place++ {
		if left := min(last-place+1, longestCall); vectors && left >= places {
			if place += skipUngappedAVX2(head, text[place:][:left-1+len(head)], uint8(limit+1)); place > last {
				break
			}
		}
		if mismatches = Mismatches(query, text[place:], limit); mismatches <= limit {
			return place, mismatches
		}
	}
	return -1, 0
}

// Mismatches compares a with the start of b, and stops once it is above limit.
func Mismatches(a, b string, limit int) (count int) {
	const low7 = 0x7f7f7f7f7f7f7f7f
	for ; len(a) >= 8 && count <= limit; a, b = a[8:], b[8:] {
		x := binary.LittleEndian.Uint64([]byte(a[:8])) ^ binary.LittleEndian.Uint64([]byte(b[:8]))
		count += bits.OnesCount64((x&low7 + low7 | x) &^ low7)
	}
	for i := 0; i < len(a) && count <= limit; i++ {
		if a[i] != b[i] {
			count++
		}
	}
	return count
}
