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
	holds  [256]byte // 1 for a member; the rest is the same, for vectors
	rows   [16]byte  // by the low four bits of a byte, a bit for its high three
	beyond byte      // 0x80 if it holds the others
}

// Add adds the bytes of members.
func (s *Set) Add(members string) {
	for i := range len(members) {
		c := members[i]
		s.rows[c%16] |= 1 << (c / 16)
		s.holds[c], s.beyond = 1, s.beyond|c&0x80
	}
	for c := 0x80; c < len(s.holds) && s.beyond != 0; c++ {
		s.holds[c] = 1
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
	holds := &s.holds
	for i := range marks {
		var mark uint64
		for block := text[64*i:][:64]; len(block) >= 8; block = block[8:] {
			eight := holds[block[7]]*2 + holds[block[6]]
			eight = (eight*2+holds[block[5]])*2 + holds[block[4]]
			eight = (eight*2+holds[block[3]])*2 + holds[block[2]]
			eight = (eight*2+holds[block[1]])*2 + holds[block[0]]
			mark = mark>>8 | uint64(eight)<<56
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
	return listBits(out, marks, base)
}

// Offsets is [Positions] from 0, and is faster where many bits are set.
func Offsets(out []int32, marks []uint64) int { return offsets(kernels.Active(), out, marks) }

func offsets(tier kernels.Tier, out []int32, marks []uint64) int {
	if _ = out[64*len(marks)+Spare-1]; tier >= kernels.AVX2 {
		return offsetsAVX2(out, marks)
	}
	return listBits(out, marks, 0)
}

func listBits[P int | int32](out []P, marks []uint64, base int) (n int) {
	for i, mark := range marks {
		for ; mark != 0; mark &= mark - 1 {
			out[n] = P(base + 64*i + bits.TrailingZeros64(mark))
			n++
		}
	}
	return n
}
