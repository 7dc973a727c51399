package metrics

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

const highBits = 0x8080808080808080

// eightBytes returns the first eight bytes of s.
func eightBytes(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

func isASCII(s string) bool {
	if len(s) < 8 {
		var all byte
		for i := range len(s) {
			all |= s[i]
		}
		return all < utf8.RuneSelf
	}
	all := eightBytes(s[len(s)-8:])
	for ; len(s) > 8; s = s[8:] {
		all |= eightBytes(s)
	}
	return all&highBits == 0
}

func countLetters(s string) int {
	if isASCII(s) {
		return len(s)
	}
	return utf8.RuneCountInString(s)
}

// differ is 1 if two letters do, with no branch to mispredict.
func differ(a, b rune) int { return int(uint32(-(a ^ b)) >> 31) }

// hammingLetters is exact up to limit, and otherwise some greater value.
func hammingLetters(a, b string, limit int) int {
	if len(a) != len(b) && countLetters(a) != countLetters(b) {
		return Infinite
	}
	distance := 0
	for ; len(a) >= 8 && len(b) >= 8 && distance <= limit; a, b = a[8:], b[8:] {
		x, y := eightBytes(a), eightBytes(b)
		if (x|y)&highBits != 0 {
			break
		}
		distance += bits.OnesCount64(((x ^ y) + ^uint64(highBits)) & highBits)
	}
	for a != "" && b != "" {
		if distance > limit {
			return distance
		}
		x, i := edit.Letter(a)
		y, j := edit.Letter(b)
		distance += differ(x, y)
		a, b = a[i:], b[j:]
	}
	if a != b {
		return Infinite
	}
	return distance
}
