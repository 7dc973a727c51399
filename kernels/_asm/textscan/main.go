// Textscan generates the assembly of package textscan, after Keiser and Lemire,
// "Validating UTF-8 in less than one instruction per byte", 2021. Loads that
// start one, two and three bytes early line each byte up with those before it.
package main

//go:generate go run . -out ../../textscan/textscan_amd64.s -stubs ../../textscan/textscan_amd64.go -pkg textscan

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

// The bits of textscan.Facts.
const (
	zero = 1 << iota
	carriageReturn
	loneCarriageReturn
	nonASCII
	invalid
	unsettled
)

func main() {
	TEXT("surveyAVX2", NOSPLIT, "func(s string, tables *[5][16]byte) uint32")
	Pragma("noescape")
	facts := GP32()
	XORL(facts, facts)
	controls(facts)
	TESTL(U32(nonASCII), facts)
	JZ(LabelRef("done"))
	characters(facts)
	Label("done")
	Store(facts, ReturnIndex(0))
	VZEROUPPER()
	RET()
	Generate()
}

func constant(value uint32) VecVirtual { return spread.Bytes(spread.Number(value)) }

func cleared() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

// eachVector runs body on each 32 bytes of s after the first three.
func eachVector(label string, body func(at Mem)) {
	at, end := Load(Param("s").Base(), GP64()), Load(Param("s").Len(), GP64())
	ADDQ(at, end)
	ADDQ(U8(3), at)
	Label(label)
	body(Mem{Base: at})
	ADDQ(U8(32), at)
	CMPQ(at, end)
	JB(LabelRef(label))
}

// note adds a fact if v has any bit set.
func note(facts GPVirtual, fact uint32, v VecVirtual) {
	with := GP32()
	MOVL(facts, with)
	ORL(U32(fact), with)
	VPTEST(v, v)
	CMOVLNE(with, facts)
}

func controls(facts GPVirtual) {
	cr, lf := constant('\r'), constant('\n')
	least, high, returns, lone := constant(0xFF), YMM(), cleared(), cleared()
	VMOVDQU(Mem{Base: Load(Param("s").Base(), GP64())}, high)
	eachVector("controls", func(at Mem) {
		v, afterCR := YMM(), YMM()
		VMOVDQU(at, v)
		VPCMPEQB(at.Offset(-1), cr, afterCR)
		VPMINUB(v, least, least)
		VPOR(v, high, high)
		VPOR(afterCR, returns, returns)
		VPCMPEQB(v, lf, v)
		VPANDN(afterCR, v, v)
		VPOR(v, lone, lone)
	})
	VPCMPEQB(cleared(), least, least)
	VPAND(constant(0x80), high, high)
	note(facts, zero, least)
	note(facts, carriageReturn, returns)
	note(facts, loneCarriageReturn, lone)
	note(facts, nonASCII, high)
}

func characters(facts GPVirtual) {
	var tables [5]VecVirtual
	base := Mem{Base: Load(Param("tables"), GP64())}
	for i := range tables {
		tables[i] = YMM()
		VBROADCASTI128(base.Offset(16*i), tables[i])
	}
	nibble, top, third, fourth := constant(15), constant(0x80), constant(0xE0-0x80), constant(0xF0-0x80)
	faults, leads := cleared(), cleared()
	eachVector("characters", func(at Mem) {
		high, low, fault, other := YMM(), YMM(), YMM(), YMM()
		VMOVDQU(at.Offset(-1), low)
		VPSRLW(U8(4), low, high)
		VPAND(nibble, high, high)
		VPAND(nibble, low, low)
		VPSHUFB(high, tables[0], fault)
		VPSHUFB(low, tables[1], other)
		VPAND(other, fault, fault)
		VPSHUFB(high, tables[3], high)
		VPSHUFB(low, tables[4], low)
		VPAND(high, low, low)
		VPOR(low, leads, leads)
		VMOVDQU(at, high)
		VPSRLW(U8(4), high, high)
		VPAND(nibble, high, high)
		VPSHUFB(high, tables[2], high)
		VPAND(high, fault, fault)
		Comment("Two continuations in a row are due in, and only in, a third or fourth byte.")
		VMOVDQU(at.Offset(-2), high)
		VMOVDQU(at.Offset(-3), low)
		VPSUBUSB(third, high, high)
		VPSUBUSB(fourth, low, low)
		VPOR(high, low, low)
		VPAND(top, low, low)
		VPXOR(low, fault, fault)
		VPOR(fault, faults, faults)
	})
	note(facts, invalid, faults)
	note(facts, unsettled, leads)
}
