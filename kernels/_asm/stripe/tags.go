package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

// The fields of type tagStep, in order.
const (
	stepLow = 4 * iota
	stepHigh
	stepPast
	stepStraight
	stepAbove
	stepBefore
	stepBytes
)

// siftTags gives each of 32 tags a lane of 16 bits. A cell is two rows: its own,
// and that after one more letter of the tag.
func siftTags() {
	order := GLOBL("unpacked", RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(i/2+i%2*4))
	}
	TEXT("siftTagsAVX2", NOSPLIT, "func(near []uint32, steps *uint32, count int, cells, tags *uint32, columns uint32)")
	Pragma("noescape")
	near, batches := Load(Param("near").Base(), GP64()), Load(Param("near").Len(), GP64())
	tags, cells := Load(Param("tags"), GP64()), Load(Param("cells"), GP64())
	lowHalf, zero, columns := constant(0xffff), zeros(), spread.Words(Load(Param("columns"), GP32()))

	Label("batch")
	var low, high, ahead [2]VecVirtual
	for h := range 2 {
		var lows, highs [2]VecVirtual
		for i := range 2 {
			lows[i], highs[i] = load(cell(tags, h, i)), YMM()
			VPSRLD(U8(16), lows[i], highs[i])
			VPAND(lowHalf, lows[i], lows[i])
		}
		low[h], high[h] = lows[0], highs[0]
		VPACKUSDW(lows[1], low[h], low[h])
		VPACKUSDW(highs[1], high[h], high[h])
	}
	step, left, out := Load(Param("steps"), GP64()), Load(Param("count"), GP64()), GP64()
	MOVQ(cells, out)

	Label("step")
	ADDQ(U32(2*rowBytes), out)
	letters := func(field int) VecVirtual {
		v := YMM()
		VPBROADCASTW(Mem{Base: step, Disp: field}, v)
		return v
	}
	source := func(field int) GPVirtual {
		at := GP64()
		MOVL(Mem{Base: step, Disp: field}, at.As32())
		SHLL(U8(7), at.As32())
		ADDQ(cells, at)
		return at
	}
	queryLow, queryHigh, past := letters(stepLow), letters(stepHigh), letters(stepPast)
	straight, above, before := source(stepStraight), source(stepAbove), source(stepBefore)
	for h := range 2 {
		differs, other := YMM(), YMM()
		VPXOR(queryLow, low[h], differs)
		VPXOR(queryHigh, high[h], other)
		VPOR(past, differs, differs)
		VPOR(other, differs, differs)
		VPAND(cell(straight, 1, h), differs, differs)
		VPAND(cell(above, 1, h), differs, differs)
		VPAND(cell(before, 0, h), differs, differs)
		ahead[h] = YMM()
		VPSUBW(differs, zero, ahead[h])
		VPOR(differs, ahead[h], ahead[h])
		VMOVDQU(ahead[h], cell(out, 0, h))
		VPADDW(ahead[h], ahead[h], other)
		VMOVDQU(other, cell(out, 1, h))
	}
	ADDQ(U8(stepBytes), step)
	DECQ(left)
	JNZ(LabelRef("step"))

	for h := range 2 {
		VPAND(columns, ahead[h], ahead[h])
		VPCMPEQW(zero, ahead[h], ahead[h])
	}
	Comment("Packing has taken the tags in fours from each half of the vectors.")
	VPACKSSWB(ahead[1], ahead[0], ahead[0])
	VPERMD(ahead[0], load(order), ahead[0])
	arrived := GP32()
	VPMOVMSKB(ahead[0], arrived)
	MOVL(arrived, Mem{Base: near})
	ADDQ(U8(4), near)
	ADDQ(U32(2*rowBytes), tags)
	DECQ(batches)
	JNZ(LabelRef("batch"))
	VZEROUPPER()
	RET()
}
