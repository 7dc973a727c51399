package metrics

import (
	"encoding/binary"
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

const highBits = 0x8080808080808080

// eightBytes returns the first eight bytes of s.
func eightBytes(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

func fourBytes(s string) uint32 { return binary.LittleEndian.Uint32([]byte(s[:4])) }

// differ is 1 if two letters do, with no branch to mispredict.
func differ(a, b rune) int { return int(uint32(-(a ^ b)) >> 31) }

// hammingLetters is exact up to limit, and otherwise some greater value.
func hammingLetters(a, b string, limit int) int {
	if len(a) != len(b) && edit.CountLetters(a) != edit.CountLetters(b) {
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
