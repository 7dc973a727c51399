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
	// Eight bytes at a time, while all letters have one byte or two.
	count := 0
	for len(s) >= 8 {
		x := eightBytes(s)
		high := x & highBits
		leads := high & (x << 1)
		// A lead of two bytes is 110xxxx?, and not all of those x are 0.
		sound := leads &^ (x << 2) & (x&0x1e1e1e1e1e1e1e1e + ^uint64(highBits))
		if sound != leads || leads<<8 != high^leads {
			break
		}
		cut := int(leads >> 63) // a letter that goes on is left for the next turn
		count, s = count+8-cut-bits.OnesCount64(high^leads), s[8-cut:]
	}
	return count + utf8.RuneCountInString(s)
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
