package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// missPieces looks for a piece at 32 places at once, by comparing four words at
// each of eight shifts.
func missPieces() {
	function("missPieces", "func(a, b *byte, last, stride, drift, blocks, limit int) bool",
		"missPieces is the loop of lacksPieces. The caller owes a piece at a[last] and its window.")
	a, b, last, stride := param("a"), param("b"), param("last"), param("stride")
	drift, blocks, spare := param("drift"), param("blocks"), param("limit")
	at, zero, piece, found := GP64(), GP64(), YMM(), YMM()
	XORL(at.As32(), at.As32())
	XORL(zero.As32(), zero.As32())
	Label("piece")
	window, left := scalar(SUBQ, drift, at), GP64()
	CMOVQLT(zero, window)
	ADDQ(b, window)
	MOVQ(blocks, left)
	VPBROADCASTQ(Mem{Base: a, Index: at, Scale: 1}, piece)
	VPXOR(found, found, found)
	Label("block")
	for shift := 0; shift < 8; shift += 2 {
		VPOR(or(apply(VPCMPEQQ, Mem{Base: window, Disp: shift}, piece), apply(VPCMPEQQ, Mem{Base: window, Disp: shift + 1}, piece)), found, found)
	}
	ADDQ(U8(32), window)
	DECQ(left)
	JNZ(LabelRef("block"))
	VPMOVMSKB(found, left.As32())
	CMPL(left.As32(), U8(1))
	SBBQ(U8(0), spare)
	JS(LabelRef("done"))
	ADDQ(stride, at)
	CMPQ(at, last)
	JLE(LabelRef("piece"))
	Label("done")
	SHRQ(U8(63), spare)
	Store(spare.As8(), ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// firstPiece compares each of a piece's letters with 32 places at once.
func firstPiece() {
	function("firstPiece", "func(piece, text *byte, places int) int",
		"firstPiece returns where eight bytes first occur in text, or at least places.",
		"The caller owes 39 readable bytes after the last place.")
	piece, text, places := param("piece"), param("text"), param("places")
	var letters [8]VecVirtual
	for i := range letters {
		letters[i] = YMM()
		VPBROADCASTB(Mem{Base: piece, Disp: i}, letters[i])
	}
	at, found := GP64(), GP64()
	XORL(at.As32(), at.As32())
	Label("block")
	equal := func(i int) VecVirtual {
		return apply(VPCMPEQB, Mem{Base: text, Index: at, Scale: 1, Disp: i}, letters[i])
	}
	four := func(i int) VecVirtual { return and(and(equal(i), equal(i+1)), and(equal(i+2), equal(i+3))) }
	VPMOVMSKB(and(four(0), four(4)), found.As32())
	TZCNTL(found.As32(), found.As32())
	JCC(LabelRef("found"))
	ADDQ(U8(32), at)
	CMPQ(at, places)
	JL(LabelRef("block"))
	Label("found")
	ADDQ(found, at)
	Store(at, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
