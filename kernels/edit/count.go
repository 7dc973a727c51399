package edit

import (
	"math/bits"
	"unicode/utf8"
)

// CountLetters returns the number of letters in s, as [Letter] reads them.
func CountLetters(s string) int {
	if IsASCII(s) {
		return len(s)
	}
	// Eight bytes at a time, while all letters have one byte or two.
	count := 0
	for len(s) >= 8 {
		x := load(s, 0)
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
