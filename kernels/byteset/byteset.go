// Package byteset turns text into a bit for each byte, and bits into positions,
// so that a scanner needs no branch for each byte.
package byteset

import (
	"math/bits"
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels"
)

// A Set holds some bytes of ASCII, and either all or none of the others. The
// zero value is empty.
type Set struct {
	rows   [16]byte // by the low four bits of a byte, a bit for its high three
	beyond byte     // 0x80 if it holds the others
}

// Add adds the bytes of members.
func (s *Set) Add(members string) {
	for i := range len(members) {
		c := members[i]
		s.rows[c%16] |= 1 << (c / 16)
		s.beyond |= c & 0x80
	}
}

// Mark sets bit i%64 of marks[i/64] to whether s holds text[i], and clears the
// bits past the end of the text.
func (s *Set) Mark(marks []uint64, text string) { s.mark(kernels.Active(), marks, text) }

func (s *Set) mark(tier kernels.Tier, marks []uint64, text string) {
	whole := len(text) / 64
	s.markBlocks(tier, marks[:whole], text)
	clear(marks[whole:])
	if rest := text[64*whole:]; rest != "" {
		var padded [64]byte
		copy(padded[:], rest)
		s.markBlocks(tier, marks[whole:whole+1], unsafe.String(&padded[0], 64))
		marks[whole] &= 1<<len(rest) - 1
	}
}

func (s *Set) markBlocks(tier kernels.Tier, marks []uint64, text string) {
	if tier >= kernels.AVX2 {
		markAVX2(marks, text, &s.rows, uint32(s.beyond))
		return
	}
	var holds [256]byte
	for c := range 128 {
		holds[c], holds[128+c] = s.rows[c%16]>>(c/16)&1, s.beyond>>7
	}
	for i := range marks {
		var mark uint64
		for at := 64 * i; at < 64*i+64; at += 8 {
			b := text[at : at+8]
			mark = mark>>8 | uint64(holds[b[0]]|holds[b[1]]<<1|holds[b[2]]<<2|holds[b[3]]<<3|
				holds[b[4]]<<4|holds[b[5]]<<5|holds[b[6]]<<6|holds[b[7]]<<7)<<56
		}
		marks[i] = mark
	}
}

// Spare is how many more positions than there are bits [Positions] may write.
const Spare = 16

// Positions writes base plus the position of each set bit, in order, and returns
// how many there are. out must have room for all the bits of marks, and [Spare].
func Positions(out []int, marks []uint64, base int) int {
	return positions(kernels.Active(), out, marks, base)
}

func positions(tier kernels.Tier, out []int, marks []uint64, base int) (n int) {
	if _ = out[64*len(marks)+Spare-1]; tier >= kernels.AVX2 {
		return positionsBMI(out, marks, base)
	}
	for i, mark := range marks {
		for ; mark != 0; mark &= mark - 1 {
			out[n] = base + 64*i + bits.TrailingZeros64(mark)
			n++
		}
	}
	return n
}
