package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// keys measures rows in float64, rounding each step as the portable twin does:
// there is no fused multiply here.
func keys(w width, n norm) {
	w.function("keys"+string(n), "func(query, rows *float%[1]d, dims int, bound float64, out *float64, count int)")
	query, row, dims, out, count := load("query"), load("rows"), load("dims"), load("out"), load("count")
	bound := Load(Param("bound"), XMM())
	magnitude, join := double.magnitudeMask(), n.join(double)
	sums := []reg.VecVirtual{YMM(), YMM(), YMM(), YMM()}
	i, left, total := GP64(), GP64(), XMM()
	element := func(base reg.Register, k int) Mem {
		return Mem{Base: base, Index: i, Scale: uint8(w.bytes), Disp: k * w.bytes}
	}
	fold := func(difference, mask, sum Op) {
		if n == squares {
			VMULPD(difference, difference, difference)
		} else {
			VANDPD(mask, difference, difference)
		}
		join(difference, sum, sum)
	}
	four := func(k int) {
		a, b := YMM(), YMM()
		if w.bits == 32 {
			VCVTPS2PD(element(query, 4*k), a)
			VCVTPS2PD(element(row, 4*k), b)
			VSUBPD(b, a, a)
		} else {
			VMOVUPD(element(query, 4*k), a)
			VSUBPD(element(row, 4*k), a, a)
		}
		fold(a, magnitude, sums[k])
	}
	reduce := func() {
		a, b := YMM(), YMM()
		join(sums[1], sums[0], a)
		join(sums[3], sums[2], b)
		join(b, a, a)
		VEXTRACTF128(Imm(1), a, b.AsX())
		join(b.AsX(), a.AsX(), a.AsX())
		VUNPCKHPD(a.AsX(), a.AsX(), b.AsX())
		join(b.AsX(), a.AsX(), total)
	}
	advance := func(step uint8) {
		ADDQ(U8(step), i)
		SUBQ(U8(step), left)
	}

	Label("row")
	for _, sum := range sums {
		VXORPD(sum, sum, sum)
	}
	XORL(i.As32(), i.As32())
	MOVQ(dims, left)
	Label("sixteens")
	CMPQ(left, U8(16))
	JL(LabelRef("fours"))
	for k := range sums {
		four(k)
	}
	advance(16)
	TESTQ(U32(63), i)
	JNE(LabelRef("sixteens"))
	reduce()
	VUCOMISD(bound, total)
	JLS(LabelRef("sixteens"))
	JMP(LabelRef("store"))

	Label("fours")
	CMPQ(left, U8(4))
	JL(LabelRef("reduce"))
	four(0)
	advance(4)
	JMP(LabelRef("fours"))
	Label("reduce")
	reduce()

	Label("ones")
	TESTQ(left, left)
	JE(LabelRef("store"))
	a, b := XMM(), XMM()
	for k, to := range []reg.VecVirtual{a, b} {
		from := element([]reg.Register{query, row}[k], 0)
		if w.bits == 32 {
			VMOVSS(from, to)
			VCVTPS2PD(to, to)
		} else {
			VMOVSD(from, to)
		}
	}
	VSUBPD(b, a, a)
	fold(a, magnitude.AsX(), total)
	advance(1)
	JMP(LabelRef("ones"))

	Label("store")
	VMOVSD(total, at(out, 0))
	ADDQ(U8(8), out)
	LEAQ(Mem{Base: row, Index: dims, Scale: uint8(w.bytes)}, row)
	DECQ(count)
	JNE(LabelRef("row"))
	finish()
}
