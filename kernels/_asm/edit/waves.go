package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The fields of type waveStep, in order.
const (
	stepNext = 8 * iota
	stepPrevious
	stepStraight
	stepGain
	stepLo
	stepCount
	stepA
	stepB
	stepN
	stepM
)

// advance makes a wave over codes of size bytes, eight diagonals at a time. The
// edits are made in vectors. The matches are counted in scalar registers, which
// beats gathering, and most end within eight bytes.
func advance(name string, size int, counting Mem) {
	function(name, "func(step **int32)", name+" makes a wave. The caller owes waveSlack rows after each list,",
		"and readable memory after each sequence.")
	step := param("step")
	field := func(offset int) Mem { return Mem{Base: step, Disp: offset} }
	scalar := func(offset int) GPVirtual {
		r := GP64()
		MOVQ(field(offset), r)
		return r
	}
	vector := func(offset int) VecVirtual {
		v := YMM()
		VPBROADCASTD(field(offset), v)
		return v
	}
	next, previous, straight := scalar(stepNext), scalar(stepPrevious), scalar(stepStraight)
	left, k, a, b := scalar(stepCount), scalar(stepLo), scalar(stepA), scalar(stepB)
	LEAQ(Mem{Base: b, Index: k, Scale: uint8(size)}, b)
	gain, n, m, one, eight, zero := vector(stepGain), vector(stepN), vector(stepM), broadcast(1), broadcast(8), YMM()
	VPXOR(zero, zero, zero)
	minusK := apply(VPSUBD, apply(VPADDD, counting, vector(stepLo)), zero)

	row := GP64()
	letters := func(base Register, lane int) Mem {
		return Mem{Base: base, Index: row, Scale: uint8(size), Disp: lane * size}
	}
	rowOf := func(lane int) Mem { return Mem{Base: next, Disp: 4 * lane} }
	label := func(name string, lane int) string { return fmt.Sprint(name, lane) }
	codeBits := bits.TrailingZeros(uint(size))

	Label("block")
	rows := apply(VPMAXSD, Mem{Base: previous, Disp: -4}, apply(VPADDD, Mem{Base: previous, Disp: 4}, one))
	rows = apply(VPMAXSD, rows, apply(VPADDD, Mem{Base: straight}, gain))
	rows = apply(VPMINSD, rows, apply(VPMINSD, n, apply(VPADDD, minusK, m)))
	VMOVDQU(apply(VPMAXSD, rows, apply(VPMAXSD, minusK, zero)), rowOf(0))
	for lane := range 8 {
		difference := GP64()
		MOVL(rowOf(lane), row.As32())
		MOVQ(letters(a, 0), difference)
		XORQ(letters(b, lane), difference)
		JZ(LabelRef(label("long", lane)))
		TZCNTQ(difference, difference)
		SHRL(U8(3+codeBits), difference.As32())
		ADDL(difference.As32(), rowOf(lane))
		Label(label("done", lane))
	}
	VPSUBD(eight, minusK, minusK)
	for _, list := range []GPVirtual{next, previous, straight} {
		ADDQ(U8(32), list)
	}
	ADDQ(U8(8*size), b)
	ADDQ(U8(8), k)
	SUBQ(U8(8), left)
	JG(LabelRef("block"))
	VZEROUPPER()
	RET()

	for lane := range 8 {
		end, equal := GP64(), GP32()
		Label(label("long", lane))
		CMPQ(left, U8(lane))
		JLE(LabelRef(label("done", lane)))
		MOVQ(field(stepM), end)
		SUBQ(k, end)
		SUBQ(U8(lane), end)
		CMPQ(end, field(stepN))
		CMOVQGT(field(stepN), end)
		Label(label("compare", lane))
		VPMOVMSKB(apply(VPCMPEQB, letters(b, lane), loadVector(letters(a, 0))), equal)
		INCL(equal)
		JNZ(LabelRef(label("differ", lane)))
		ADDQ(U8(32/size), row)
		CMPQ(row, end)
		JL(LabelRef(label("compare", lane)))
		MOVL(row.As32(), rowOf(lane))
		JMP(LabelRef(label("done", lane)))
		Label(label("differ", lane))
		TZCNTL(equal, equal)
		if size > 1 {
			SHRL(U8(codeBits), equal)
		}
		ADDL(equal, row.As32())
		MOVL(row.As32(), rowOf(lane))
		JMP(LabelRef(label("done", lane)))
	}
}

func greatest() {
	function("greatest", "func(rows []int32) int32", "greatest returns the maximum of at least eight rows.")
	rows, n := Load(Param("rows").Base(), GP64()), Load(Param("rows").Len(), GP64())
	most, other := loadVector(Mem{Base: rows}), XMM()
	Label("block")
	VPMAXSD(Mem{Base: rows, Index: n, Scale: 4, Disp: -32}, most, most)
	SUBQ(U8(8), n)
	CMPQ(n, U8(8))
	JG(LabelRef("block"))
	VEXTRACTI128(U8(1), most, other)
	for _, order := range []U8{0b01_00_11_10, 0b10_11_00_01} {
		VPMAXSD(other, most.AsX(), most.AsX())
		VPSHUFD(order, most.AsX(), other)
	}
	VPMAXSD(other, most.AsX(), most.AsX())
	result := GP32()
	VMOVD(most.AsX(), result)
	Store(result, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
