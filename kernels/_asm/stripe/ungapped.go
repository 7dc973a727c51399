package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

// skipUngapped counts down, in a byte for each of 32 places, the mismatches that
// it takes to pass the limit. The last 32 places overlap those before.
func skipUngapped() {
	TEXT("skipUngappedAVX2", NOSPLIT, "func(query, text string, tooMany uint8) int")
	Pragma("noescape")
	query, length := Load(Param("query").Base(), GP64()), Load(Param("query").Len(), GP64())
	text, last := Load(Param("text").Base(), GP64()), Load(Param("text").Len(), GP64())
	tooMany, one, zero := spread.Bytes(Load(Param("tooMany"), GP32())), constant(0x01010101), zeros()
	SUBQ(length, last)
	SUBQ(U8(31), last)
	place, alive := GP64(), GP64()
	XORL(place.As32(), place.As32())

	Label("block")
	CMPQ(place, last)
	CMOVQGT(last, place)
	spare, window, i := YMM(), GP64(), GP64()
	VMOVDQA(tooMany, spare)
	LEAQ(Mem{Base: text, Index: place, Scale: 1}, window)
	XORL(i.As32(), i.As32())
	Label("letters")
	for j := range 8 {
		differs := YMM()
		VPBROADCASTB(Mem{Base: query, Index: i, Scale: 1, Disp: j}, differs)
		VPCMPEQB(Mem{Base: window, Index: i, Scale: 1, Disp: j}, differs, differs)
		VPANDN(one, differs, differs)
		VPSUBUSB(differs, spare, spare)
	}
	dead := YMM()
	VPCMPEQB(zero, spare, dead)
	VPMOVMSKB(dead, alive.As32())
	XORL(U32(0xffffffff), alive.As32())
	JZ(LabelRef("next"))
	ADDQ(U8(8), i)
	CMPQ(i, length)
	JL(LabelRef("letters"))
	JMP(LabelRef("done"))
	Label("next")
	CMPQ(place, last)
	JE(LabelRef("done"))
	ADDQ(U8(32), place)
	JMP(LabelRef("block"))

	Label("done")
	TZCNTL(alive.As32(), alive.As32())
	ADDQ(alive, place)
	Store(place, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
