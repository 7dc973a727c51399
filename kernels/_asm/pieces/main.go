// Pieces generates the assembly of package pieces.
package main

//go:generate go run . -out ../../pieces/pieces_amd64.s -stubs ../../pieces/pieces_amd64.go -pkg pieces

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	mark()
	match()
	Generate()
}

func mark() {
	TEXT("markAVX2", NOSPLIT, "func(plane []byte, text string, stride int, letter byte)")
	Pragma("noescape")
	plane, left := Load(Param("plane").Base(), GP64()), Load(Param("plane").Len(), GP64())
	text, stride := Load(Param("text").Base(), GP64()), Load(Param("stride"), GP64())
	letter, scalar := YMM(), GP32()
	Load(Param("letter"), scalar)
	VMOVD(scalar, letter.AsX())
	VPBROADCASTB(letter.AsX(), letter)
	var offsets [8]GPVirtual
	for row := range offsets {
		offsets[row] = GP64()
		IMUL3Q(U8(uint8(7-row)), stride, offsets[row])
	}
	Label("vector")
	marks := YMM()
	VPXOR(marks, marks, marks)
	for _, offset := range offsets {
		equal := YMM()
		VPCMPEQB(Mem{Base: text, Index: offset, Scale: 1}, letter, equal)
		VPADDB(marks, marks, marks)
		VPSUBB(equal, marks, marks)
	}
	VMOVDQU(marks, Mem{Base: plane})
	ADDQ(U8(32), text)
	ADDQ(U8(32), plane)
	SUBQ(U8(32), left)
	JG(LabelRef("vector"))
	VZEROUPPER()
	RET()
}

func match() {
	const vectors = 4
	TEXT("matchAVX2", NOSPLIT, "func(found []byte, summary *uint64, planes *byte, steps []int32)")
	Pragma("noescape")
	found, left := Load(Param("found").Base(), GP64()), Load(Param("found").Len(), GP64())
	summary, planes := Load(Param("summary"), GP64()), Load(Param("planes"), GP64())
	first, last := Load(Param("steps").Base(), GP64()), Load(Param("steps").Len(), GP64())
	LEAQ(Mem{Base: first, Index: last, Scale: 4}, last)
	zero := YMM()
	VPXOR(zero, zero, zero)
	var some, all [vectors]VecVirtual

	Label("block")
	step, offset := GP64(), GP64()
	MOVQ(first, step)
	for i := range some {
		some[i], all[i] = YMM(), YMM()
		VPXOR(some[i], some[i], some[i])
	}
	Label("piece")
	for _, v := range all {
		VPCMPEQB(v, v, v)
	}
	MOVLQSX(Mem{Base: step}, offset)
	Label("letter")
	for i, v := range all {
		VPAND(Mem{Base: planes, Index: offset, Scale: 1, Disp: 32 * i}, v, v)
	}
	ADDQ(U8(4), step)
	MOVLQSX(Mem{Base: step}, offset)
	TESTQ(offset, offset)
	JNS(LabelRef("letter"))
	for i, v := range all {
		VPOR(v, some[i], some[i])
	}
	ADDQ(U8(4), step)
	CMPQ(step, last)
	JB(LabelRef("piece"))

	for i, v := range some {
		mask := GP32()
		VMOVDQU(v, Mem{Base: found, Disp: 32 * i})
		VPCMPEQB(zero, v, v)
		VPMOVMSKB(v, mask)
		NOTL(mask)
		MOVL(mask, Mem{Base: summary, Disp: 4 * i})
	}
	ADDQ(U32(32*vectors), found)
	ADDQ(U32(32*vectors), planes)
	ADDQ(U8(4*vectors), summary)
	SUBQ(U32(32*vectors), left)
	JG(LabelRef("block"))
	VZEROUPPER()
	RET()
}
