// Stripe generates the assembly of package stripe. A row is 16 lanes of 32
// bits, which is two vectors; their chains of instructions overlap.
package main

//go:generate go run . -out ../../stripe/stripe_amd64.s -stubs ../../stripe/stripe_amd64.go -pkg stripe

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

const (
	lanes    = 16
	rowBytes = 4 * lanes
	goals    = "goals *struct{ Limit, FirstEnd, LastEnd, Best, BestEnd [16]int32 }"
)

// The rows of goals.
const (
	limit = iota
	firstEnd
	lastEnd
	best
	bestEnd
)

func main() {
	masks()
	extend()
	sweep()
	alive()
	lowest()
	single()
	siftTags()
	skipUngapped()
	Generate()
}

func cell(base Register, row, half int) Mem { return Mem{Base: base, Disp: row*rowBytes + 32*half} }

func load(m Mem) VecVirtual {
	v := YMM()
	VMOVDQU(m, v)
	return v
}

func zeros() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func allOnes() VecVirtual {
	v := YMM()
	VPCMPEQD(v, v, v)
	return v
}

func constant(value uint32) VecVirtual { return spread.Words(spread.Number(value)) }

// down returns the steps down into a row. It keeps the complement of Ph, which
// saves two negations.
func down(eq, pv, mv VecVirtual) (notPh, mh VecVirtual) {
	sum, notPh, mh := YMM(), YMM(), YMM()
	VPAND(eq, pv, sum)
	VPADDD(pv, sum, sum)
	VPXOR(pv, sum, mh)
	VPOR(eq, mh, mh)
	VPAND(pv, mh, mh)
	VPOR(pv, eq, eq)
	VPOR(eq, sum, sum)
	VPANDN(sum, mv, notPh)
	return notPh, mh
}

// along sets the steps along the row, from those down into it, shifted.
func along(xv, notPh, mh, pv, mv VecVirtual) {
	VPANDN(xv, notPh, mv)
	VPANDN(notPh, xv, pv)
	VPOR(mh, pv, pv)
}

// stepLeft moves score one column back, by the top bits, which it shifts out.
func stepLeft(score, pv, mv VecVirtual) {
	step := YMM()
	VPSRAD(U8(31), pv, step)
	VPADDD(step, score, score)
	VPSRAD(U8(31), mv, step)
	VPSUBD(step, score, score)
	VPADDD(pv, pv, pv)
	VPADDD(mv, mv, mv)
}

func masks() {
	TEXT("masksAVX2", NOSPLIT, "func(masks *[16]int32, letters []byte, text string, starts *[16]int, column int)")
	Pragma("noescape")
	out, starts := Load(Param("masks"), GP64()), Load(Param("starts"), GP64())
	letter, left := Load(Param("letters").Base(), GP64()), Load(Param("letters").Len(), GP64())
	text, last := Load(Param("text").Base(), GP64()), Load(Param("text").Len(), GP64())
	column := Load(Param("column"), GP64())
	ADDQ(column, text)
	SUBQ(column, last)
	SUBQ(U8(32), last)

	Label("letters")
	var wanted [4]VecVirtual
	for i := range wanted {
		wanted[i] = YMM()
		VPBROADCASTB(Mem{Base: letter, Disp: i}, wanted[i])
	}
	for lane := range lanes {
		at := GP64()
		MOVQ(Mem{Base: starts, Disp: 8 * lane}, at)
		CMPQ(at, last)
		CMOVQGT(last, at)
		columns := load(Mem{Base: text, Index: at, Scale: 1})
		for i := range wanted {
			equal, mask := YMM(), GP32()
			VPCMPEQB(columns, wanted[i], equal)
			VPMOVMSKB(equal, mask)
			MOVL(mask, Mem{Base: out, Disp: i*rowBytes + 4*lane})
		}
	}
	ADDQ(U32(4*rowBytes), out)
	ADDQ(U8(4), letter)
	SUBQ(U8(4), left)
	JG(LabelRef("letters"))
	VZEROUPPER()
	RET()
}

func extend() {
	TEXT("extendAVX2", NOSPLIT, "func(edge [][16]int32)")
	Pragma("noescape")
	edge, left := Load(Param("edge").Base(), GP64()), Load(Param("edge").Len(), GP64())
	minusOne, scores := allOnes(), [2]VecVirtual{load(cell(edge, 0, 0)), load(cell(edge, 0, 1))}
	Label("row")
	for half, score := range scores {
		VMOVDQU(score, cell(edge, 0, half))
		VPSUBD(minusOne, score, score)
	}
	ADDQ(U8(rowBytes), edge)
	DECQ(left)
	JG(LabelRef("row"))
	VZEROUPPER()
	RET()
}

func sweep() {
	TEXT("sweepAVX2", NOSPLIT, "func(edge *[16]int32, symbols []uint8, masks *[16]int32, deltas *[2][16]int32, slope int32)")
	Pragma("noescape")
	edge, masks := Load(Param("edge"), GP64()), Load(Param("masks"), GP64())
	symbol, left := Load(Param("symbols").Base(), GP64()), Load(Param("symbols").Len(), GP64())
	slope, ones := spread.Words(Load(Param("slope"), GP32())), allOnes()
	var pv, mv, before, after [2]VecVirtual
	for h := range 2 {
		pv[h], mv[h], before[h], after[h] = YMM(), YMM(), load(cell(edge, 0, h)), YMM()
		VPXOR(mv[h], mv[h], mv[h])
		VPSUBD(slope, mv[h], pv[h])
		VPSLLD(U8(5), slope, after[h])
		VPADDD(before[h], after[h], after[h])
		VMOVDQU(after[h], cell(edge, 0, h))
	}
	TESTQ(left, left)
	JZ(LabelRef("done"))

	Label("row")
	at := GP64()
	MOVBQZX(Mem{Base: symbol}, at)
	SHLQ(U8(6), at)
	ADDQ(masks, at)
	ADDQ(U8(rowBytes), edge)
	for h := range 2 {
		eq, xv, carry := load(cell(at, 0, h)), YMM(), YMM()
		Comment("The left edge's step down is -1, 0 or 1: its sign is the carry of Mh.")
		VPSUBD(cell(edge, 0, h), before[h], carry)
		VPSUBD(carry, before[h], before[h])
		rises := YMM()
		VPCMPGTD(ones, carry, rises) // all ones unless the edge rises
		VPAND(rises, carry, carry)   // 1 if it falls
		VPOR(eq, mv[h], xv)
		VPOR(carry, eq, eq)
		notPh, mh := down(eq, pv[h], mv[h])

		Comment("The right edge moves by the top bits of Ph and Mh.")
		step := YMM()
		VPSUBD(ones, after[h], after[h])
		VPSRAD(U8(31), notPh, step)
		VPADDD(step, after[h], after[h])
		VPSRAD(U8(31), mh, step)
		VPADDD(step, after[h], after[h])
		VMOVDQU(after[h], cell(edge, 0, h))

		VPADDD(notPh, notPh, notPh)
		VPSUBD(rises, notPh, notPh)
		VPADDD(mh, mh, mh)
		VPOR(carry, mh, mh)
		along(xv, notPh, mh, pv[h], mv[h])
	}
	INCQ(symbol)
	DECQ(left)
	JNZ(LabelRef("row"))

	Label("done")
	deltas := Load(Param("deltas"), GP64())
	for h := range 2 {
		VMOVDQU(pv[h], cell(deltas, 0, h))
		VMOVDQU(mv[h], cell(deltas, 1, h))
	}
	VZEROUPPER()
	RET()
}

func alive() {
	TEXT("skipDeadAVX2", NOSPLIT, "func(edge *[16]int32, rows, step int, rest, column int32, "+goals+") int")
	Pragma("noescape")
	edge, goal := Load(Param("edge"), GP64()), Load(Param("goals"), GP64())
	rows, step := Load(Param("rows"), GP64()), Load(Param("step"), GP64())
	column, reach := spread.Words(Load(Param("column"), GP32())), spread.Words(Load(Param("rest"), GP32()))
	VPADDD(column, reach, reach) // where the row's diagonal ends
	steps, zero := spread.Words(step.(GPVirtual).As32()), YMM()
	VPXOR(zero, zero, zero)
	SHLQ(U8(6), step)
	var limits [2]VecVirtual
	for h := range 2 {
		open := load(cell(goal, lastEnd, h))
		limits[h] = allOnes()
		VPCMPGTD(column, open, open)
		VPBLENDVB(open, cell(goal, limit, h), limits[h], limits[h])
	}
	skipped := GP64()
	XORQ(skipped, skipped)

	Label("row")
	var dead [2]VecVirtual
	for h := range 2 {
		over, under := YMM(), load(cell(goal, firstEnd, h))
		VPSUBD(cell(goal, lastEnd, h), reach, over)
		VPSUBD(reach, under, under)
		VPMAXSD(under, over, over)
		VPMAXSD(zero, over, over)
		VPADDD(cell(edge, 0, h), over, over)
		VPCMPGTD(limits[h], over, over)
		dead[h] = over
	}
	all := GP32()
	VPAND(dead[0], dead[1], dead[0])
	VPMOVMSKB(dead[0], all)
	INCL(all)
	JNZ(LabelRef("done"))
	ADDQ(step, edge)
	VPSUBD(steps, reach, reach)
	INCQ(skipped)
	CMPQ(skipped, rows)
	JL(LabelRef("row"))

	Label("done")
	Store(skipped, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// lowest walks the bottom row from right to left. A key is the score, relative
// to the right edge, above five bits of column; the least is the leftmost best.
func lowest() {
	TEXT("lowestAVX2", NOSPLIT, "func(corner *[16]int32, deltas *[2][16]int32, column int32, "+goals+")")
	Pragma("noescape")
	corner, deltas, goal := Load(Param("corner"), GP64()), Load(Param("deltas"), GP64()), Load(Param("goals"), GP64())
	ones, column := allOnes(), spread.Words(Load(Param("column"), GP32()))
	for h := range 2 {
		Comment("Mark the columns, counted from the right, where no alignment may end.")
		early, barred, zero := load(cell(goal, firstEnd, h)), YMM(), YMM()
		VPXOR(zero, zero, zero)
		VPSUBD(column, early, early)
		VPADDD(constant(31), early, early)
		VPMAXSD(zero, early, early)
		VPSLLVD(early, ones, early)
		VMOVDQU(cell(goal, lastEnd, h), barred)
		VPSUBD(column, barred, barred)
		VPADDD(constant(32), barred, barred)
		VPMAXSD(zero, barred, barred)
		VPSLLVD(barred, ones, barred)
		VPXOR(ones, early, early)
		VPOR(early, barred, barred)

		pv, mv, score, least := load(cell(deltas, 0, h)), load(cell(deltas, 1, h)), constant(32), allOnes()
		offset := constant(31)
		for range 32 {
			key, step := YMM(), YMM()
			VPSLLD(U8(5), score, key)
			VPOR(offset, key, key)
			VPSRAD(U8(31), barred, step)
			VPOR(step, key, key)
			VPMINUD(key, least, least)
			stepLeft(score, pv, mv)
			VPADDD(ones, offset, offset)
			VPADDD(barred, barred, barred)
		}
		none, end, worse := YMM(), YMM(), YMM()
		VPCMPEQD(ones, least, none)
		VPOR(constant(0xffffffe0), least, end)
		VPSUBD(ones, end, end)
		VPADDD(column, end, end)
		VPSRLD(U8(5), least, score)
		VPSUBD(constant(32), score, score)
		VPADDD(cell(corner, 0, h), score, score)
		VPCMPGTD(cell(goal, limit, h), score, worse)
		VPOR(none, worse, worse)
		keep := func(value VecVirtual, row int) {
			kept := YMM()
			VPBLENDVB(worse, cell(goal, row, h), value, kept)
			VMOVDQU(kept, cell(goal, row, h))
		}
		keep(score, best)
		keep(end, bestEnd)
		VPADDD(ones, score, score)
		keep(score, limit)
	}
	VZEROUPPER()
	RET()
}
