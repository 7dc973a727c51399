package spell

import (
	"math"
	"math/bits"
	"unsafe"
)

// An edgeFinder takes the starts and ends of tokens from a bit mask, since a
// loop over bytes would mispredict at each.
type edgeFinder [512]int

// find returns the edges of some tokens in text[at:end], a start and then an end
// for each, and where to go on.
func (f *edgeFinder) find(text string, at, end int) (edges []int, next int) {
	count, inToken := 0, uint64(0)
	for ; at < end && count <= len(f)-64-8; at += 64 {
		mask := tokenMask(text[at:], end-at)
		changes := mask ^ (mask<<1 | inToken)
		inToken = mask >> 63
		// Writing a few too many is cheaper than a loop of unknown length.
		for found, i := bits.OnesCount64(changes), count; ; i += 8 {
			out := (*[8]int)(f[i:])
			for k := range out {
				out[k] = at + bits.TrailingZeros64(changes)
				changes &= changes - 1
			}
			if changes == 0 {
				count += found
				break
			}
		}
	}
	switch {
	case inToken == 0:
		return f[:count], at
	case at >= end:
		f[count] = end
		return f[:count+1], end
	}
	return f[:count-1], f[count-1]
}

// tokenMask has a bit for each byte of text[:length], up to 64, that belongs to
// a token. It tests eight bytes in each word.
func tokenMask(text string, length int) (mask uint64) {
	length = min(length, 64)
	if len(text) < 64 {
		var padded [64]byte
		copy(padded[:], text)
		text = unsafe.String(&padded[0], 64)
	}
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i := 0; i < length; i += 8 {
		word := load(text, i)
		low := word &^ highs
		// Adding 128-c to seven bits sets the eighth if they are at least c.
		small := low | 0x20*ones
		letters := (small + (128-'a')*ones) &^ (small + (127-'z')*ones)
		digits := (low + (128-'0')*ones) &^ (low + (127-'9')*ones)
		neither := ((low ^ '_'*ones) + 127*ones) & ((low ^ '\''*ones) + 127*ones)
		mask |= ((word | letters | digits | ^neither) & highs * 0x0002040810204081 >> 56) << (i & 63)
	}
	return mask & (math.MaxUint64 >> (64 - uint(length)))
}
