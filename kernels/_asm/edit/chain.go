package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// lag is how many columns a word of a chain runs behind the word above it: as
// many as the carry needs to cross the vector.
const lag = 3

// A delay holds what a step leaves for the steps lag and twice lag later.
type delay struct{ masks, pairs, olderPairs, carries VecPhysical }

// advanceChain keeps the four words in one vector. It is unrolled lag times, so
// that each step has its own delay.
func advanceChain() {
	function("advanceChain", "func(c, masks *uint64, text *byte, count, size int)",
		"advanceChain is the loop of advance. The caller owes at least one letter.")
	state, masks, text, end, size := param("c"), param("masks"), param("text"), param("count"), param("size")
	IMULQ(size, end)
	ADDQ(text, end)
	words, match, left := Y12, Y13, GP32()
	delays := [lag]delay{{Y0, Y1, Y2, Y3}, {Y4, Y5, Y6, Y7}, {Y8, Y9, Y10, Y11}}
	for _, d := range delays {
		for _, v := range []VecPhysical{d.masks, d.pairs, d.olderPairs, d.carries} {
			VPXOR(v, v, v)
		}
	}
	VMOVDQU(Mem{Base: state}, words)
	MOVL(U32(3*lag), left)
	drain := func(step int) string { return fmt.Sprint("drain", step%lag) }
	CMPQ(size, U8(1))
	JNE(LabelRef("size4"))
	for _, size := range []int{1, 4} {
		Label(fmt.Sprint("size", size))
		for step, d := range delays {
			row := GP64()
			if size == 1 {
				MOVBLZX(Mem{Base: text}, row.As32())
			} else {
				MOVL(Mem{Base: text}, row.As32())
			}
			SHLQ(U8(bits.TrailingZeros(wordsSize)), row)
			VMOVDQU(Mem{Base: masks, Index: row, Scale: 1}, match)
			d.advance(words, match)
			ADDQ(U8(size), text)
			CMPQ(text, end)
			JE(LabelRef(drain(step + 1)))
		}
		JMP(LabelRef(fmt.Sprint("size", size)))
	}
	// Letters that match nothing let the lower words catch up.
	for step, d := range delays {
		Label(drain(step))
		VPXOR(match, match, match)
		d.advance(words, match)
		DECL(left)
		JZ(LabelRef("done"))
	}
	JMP(LabelRef(drain(0)))
	Label("done")
	VMOVDQU(words, Mem{Base: state})
	VZEROUPPER()
	RET()
}

// advance takes a step, given the masks of the first word's letter in match.
func (d delay) advance(words, match VecPhysical) {
	pairs := Y14
	VPBLENDD(U8(0b1100_1100), d.masks, match, pairs)
	VMOVDQA(match, d.masks)
	VPBLENDD(U8(0b1111_0000), d.olderPairs, pairs, match)
	VMOVDQA(d.pairs, d.olderPairs)
	VMOVDQA(pairs, d.pairs)

	kept, rest, sum := Y14, match, Y15
	VPAND(words, match, kept)
	VPANDN(words, match, rest)
	VPADDQ(words, d.carries, sum)
	VPADDQ(kept, sum, sum)
	VPOR(rest, sum, words)

	VPANDN(rest, sum, sum)
	VPOR(kept, sum, sum)
	VPSRLQ(U8(63), sum, sum)
	VPERM2I128(U8(0x08), sum, sum, d.carries)
	VPALIGNR(U8(8), d.carries, sum, d.carries)
}
