package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// decodePairs decodes a letter at every byte, and then packs those that start one.
func decodePairs() {
	packings := GLOBL("packings", RODATA|NOPTR)
	for starts := range 256 {
		var places uint64
		for place := 7; place >= 0; place-- {
			if starts>>place&1 == 1 {
				places = places<<8 | uint64(place)
			}
		}
		DATA(8*starts, U64(places))
	}

	function("decodePairs", "func(dst []rune, s string) (read, written int)",
		"decodePairs decodes blocks of s while they hold only valid letters of one or",
		"two bytes and dst has room for a block. The caller owes a letter at s[0],",
		"and a readable block after s.")
	dst, room := Load(Param("dst").Base(), GP64()), Load(Param("dst").Len(), GP64())
	src, size := Load(Param("s").Base(), GP64()), Load(Param("s").Len(), GP64())
	read, written, spill, table := GP64(), GP64(), GP64(), GP64()
	XORL(read.As32(), read.As32())
	XORL(written.As32(), written.As32())
	XORL(spill.As32(), spill.As32())
	LEAQ(packings, table)
	SUBQ(U8(32), room)
	lastContinuation, belowLeads, aboveLeads := broadcast(0xBFBFBFBF), broadcast(0xC1C1C1C1), broadcast(0xE0E0E0E0)
	firstStart, lastASCII, markers := broadcast(0xC0C0C0C0), broadcast(0x7F), broadcast(0xC0<<6+0x80)
	at := func(offset int) Mem { return Mem{Base: src, Index: read, Scale: 1, Disp: offset} }
	count := GP64()
	mask := func(v Op) GPVirtual {
		r := GP32()
		VPMOVMSKB(v, r)
		BZHIL(count.As32(), r, r)
		return r
	}

	Label("block")
	MOVQ(U32(33), count)
	lower(count, scalar(SUBQ, read, size))
	CMPQ(count, U8(0))
	JLE(LabelRef("stop"))
	CMPQ(written, room)
	JG(LabelRef("stop"))
	// As signed bytes, continuations come first, then leads, then ASCII.
	bytes := loadVector(at(0))
	starts := apply(VPCMPGTB, lastContinuation, bytes)
	leads := mask(and(apply(VPCMPGTB, belowLeads, bytes), apply(VPCMPGTB, bytes, aboveLeads)))
	CMPL(mask(and(starts, bytes)), leads)
	JNE(LabelRef("stop"))
	followed, last := mask(apply(VPCMPGTB, loadVector(at(1)), firstStart)), GP32()
	LEAL(Mem{Base: count, Disp: -1}, last)
	BZHIL(last, followed, followed)
	CMPL(followed, leads)
	JNE(LabelRef("stop"))
	MOVL(leads, spill.As32())
	startBits := mask(starts)
	for offset := 0; offset < 32; offset += 8 {
		first, second, letters, places, eight := YMM(), YMM(), YMM(), YMM(), GP64()
		VPMOVZXBD(at(offset), first)
		VPMOVZXBD(at(offset+1), second)
		pairs := apply(VPADDD, apply(VPSLLD, U8(6), first), apply(VPSUBD, markers, second))
		VBLENDVPS(apply(VPCMPGTD, lastASCII, first), pairs, first, letters)
		MOVBLZX(startBits.As8(), eight.As32())
		SHRL(U8(8), startBits.As32())
		VPMOVZXBD(Mem{Base: table, Index: eight, Scale: 8}, places)
		VMOVDQU(apply(VPERMD, letters, places), Mem{Base: dst, Index: written, Scale: 4})
		POPCNTL(eight.As32(), eight.As32())
		ADDQ(eight, written)
	}
	ADDQ(U8(32), read)
	JMP(LabelRef("block"))

	Label("stop")
	SHRL(U8(31), spill.As32())
	ADDQ(spill, read)
	lower(read, size)
	Store(read, Return("read"))
	Store(written, Return("written"))
	VZEROUPPER()
	RET()
}
