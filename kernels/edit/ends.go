package edit

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// load returns the eight bytes from s[i], the first as the lowest.
func load(s string, i int) uint64 { return binary.LittleEndian.Uint64(bytesOf(s)[i : i+8]) }

// longRun is how many bytes of a long match are compared at a time, by the
// runtime's vector code.
const longRun = 256

// prefixBytes returns how many bytes a and b share at their starts.
func prefixBytes(a, b string) int {
	n, i := min(len(a), len(b)), 0
	for ; i+8 <= n; i += 8 {
		if x := load(a, i) ^ load(b, i); x != 0 {
			return i + bits.TrailingZeros64(x)/8
		}
		if i == longRun/2 {
			for i+longRun+8 <= n && a[i+8:i+8+longRun] == b[i+8:i+8+longRun] {
				i += longRun
			}
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

// suffixBytes returns how many bytes a and b share at their ends.
func suffixBytes(a, b string) int {
	n := min(len(a), len(b))
	a, b = a[len(a)-n:], b[len(b)-n:]
	i := n
	for ; i >= 8; i -= 8 {
		if x := load(a, i-8) ^ load(b, i-8); x != 0 {
			return n - i + bits.LeadingZeros64(x)/8
		}
		if n-i == longRun/2 {
			for i >= longRun+8 && a[i-8-longRun:i-8] == b[i-8-longRun:i-8] {
				i -= longRun
			}
		}
	}
	for i > 0 && a[i-1] == b[i-1] {
		i--
	}
	return n - i
}

func commonPrefix[C Code](a, b []C) int { return prefixBytes(rawBytes(a), rawBytes(b)) / sizeOf[C]() }

func commonSuffix[C Code](a, b []C) int { return suffixBytes(rawBytes(a), rawBytes(b)) / sizeOf[C]() }

func dropCommonEnds[C Code](a, b []C) (restA, restB []C) {
	start := commonPrefix(a, b)
	end := commonSuffix(a[start:], b[start:])
	return a[start : len(a)-end], b[start : len(b)-end]
}

// dropCommonPrefix returns a and b from the first letter in which they differ.
func dropCommonPrefix(a, b string) (restA, restB string) {
	equal := prefixBytes(a, b)
	i := equal
	for i > 0 && (continues(a, i) || continues(b, i)) {
		i--
	}
	// Stepping back over invalid bytes may have passed whole letters.
	for i < equal {
		x, size := Letter(a[i:])
		if y, _ := Letter(b[i:]); x != y {
			break
		}
		i += size
	}
	return a[i:], b[i:]
}

// dropCommonSuffix removes whole letters that end both a and b, and leaves at
// most three common bytes.
func dropCommonSuffix(a, b string) (restA, restB string) {
	n := suffixBytes(a, b)
	// The byte after three continuation bytes starts a letter, whatever it is.
	for range utf8.UTFMax - 1 {
		if !continues(a, len(a)-n) {
			break
		}
		n--
	}
	return a[:len(a)-n], b[:len(b)-n]
}
