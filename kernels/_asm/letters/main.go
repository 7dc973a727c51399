// Letters generates the assembly of package letters. Each function takes at
// least 32 bytes, and its last vector overlaps the one before.
package main

//go:generate go run . -out ../../letters/letters_amd64.s -stubs ../../letters/letters_amd64.go -pkg letters

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

func main() {
	between()
	upper()
	Generate()
}

func constant(value uint32) VecVirtual { return spread.Bytes(spread.Number(value)) }

// eachVector runs body on the offset of each vector of the string s.
func eachVector(body func(s Mem, at GPVirtual)) {
	s, last, at := Load(Param("s").Base(), GP64()), Load(Param("s").Len(), GP64()), GP64()
	SUBQ(U8(32), last)
	XORQ(at, at)
	Label("vector")
	body(Mem{Base: s, Index: at, Scale: 1}, at)
	ADDQ(U8(32), at)
	CMPQ(at, last)
	JL(LabelRef("vector"))
	MOVQ(last, at)
	body(Mem{Base: s, Index: at, Scale: 1}, at)
}

func between() {
	TEXT("betweenAVX2", NOSPLIT, "func(s string, set, low, span byte) bool")
	Pragma("noescape")
	set, low := spread.Bytes(Load(Param("set"), GP32())), spread.Bytes(Load(Param("low"), GP32()))
	span, most := spread.Bytes(Load(Param("span"), GP32())), YMM()
	VPXOR(most, most, most)
	eachVector(func(s Mem, _ GPVirtual) {
		v := YMM()
		VPOR(s, set, v)
		VPSUBB(low, v, v)
		VPMAXUB(v, most, most)
	})
	all := GP8()
	VPSUBUSB(span, most, most)
	VPTEST(most, most)
	SETEQ(all)
	Store(all, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func upper() {
	TEXT("upperAVX2", NOSPLIT, "func(dst *byte, s string, lowerU byte)")
	Pragma("noescape")
	dst, lowerU := Load(Param("dst"), GP64()), spread.Bytes(Load(Param("lowerU"), GP32()))
	toTop, belowTop, caseBit, u := constant(0x7f-'z'), constant(0x7f-26), constant(0x20), constant('U')
	eachVector(func(s Mem, at GPVirtual) {
		v, mask := YMM(), YMM()
		VMOVDQU(s, v)
		VPADDB(toTop, v, mask)
		VPCMPGTB(belowTop, mask, mask)
		VPAND(caseBit, mask, mask)
		VPXOR(mask, v, v)
		VPCMPEQB(u, v, mask)
		VPAND(lowerU, mask, mask)
		VPSUBB(mask, v, v)
		VMOVDQU(v, Mem{Base: dst, Index: at, Scale: 1})
	})
	VZEROUPPER()
	RET()
}
