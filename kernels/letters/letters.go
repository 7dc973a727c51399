// Package letters checks and folds the ASCII letters of sequences, many at a time.
package letters

import (
	"encoding/binary"

	"github.com/fuzzy/fuzzy/kernels"
)

const (
	vectorBytes = 32
	each        = 0x0101010101010101
)

// AllLetters reports whether s holds only A to Z and a to z.
func AllLetters(s string) bool { return between(kernels.Active(), s, 0x20, 'a', 'z') }

// AllVisible reports whether s holds only ! to ~.
func AllVisible(s string) bool { return between(kernels.Active(), s, 0, '!', '~') }

// between reports whether each byte, with the bits of set added, is from low to high.
func between(tier kernels.Tier, s string, set, low, high byte) bool {
	if tier >= kernels.AVX2 && len(s) >= vectorBytes {
		return betweenAVX2(s, set, low, high-low)
	}
	for ; len(s) >= 8; s = s[8:] {
		if inRange(word(s)|each*uint64(set), low, high) != 0x80*each {
			return false
		}
	}
	for _, c := range []byte(s) {
		if (c|set)-low > high-low {
			return false
		}
	}
	return true
}

func word(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// inRange sets the top bit of each byte that is from low to high, both ASCII.
func inRange(x uint64, low, high byte) uint64 {
	seven := x & (0x7f * each)
	return (seven + each*uint64(0x80-low)) &^ (seven + each*uint64(0x7f-high)) &^ x & (0x80 * each)
}

// Upper copies s to dst in upper case and, if uToT is set, with T for U. dst may
// be the memory of s.
func Upper(dst []byte, s string, uToT bool) { upper(kernels.Active(), dst[:len(s)], s, uToT) }

func upper(tier kernels.Tier, dst []byte, s string, uToT bool) {
	var lowerU byte
	if uToT {
		lowerU = 'U' - 'T'
	}
	if tier >= kernels.AVX2 && len(s) >= vectorBytes {
		upperAVX2(&dst[0], s, lowerU)
		return
	}
	for ; len(s) >= 8; s, dst = s[8:], dst[8:] {
		x := word(s)
		x ^= inRange(x, 'a', 'z') >> 2
		binary.LittleEndian.PutUint64(dst, x-inRange(x, 'U', 'U')>>7*uint64(lowerU))
	}
	for i, c := range []byte(s) {
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		if c == 'U' {
			c -= lowerU
		}
		dst[i] = c
	}
}
