package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The fields of type waveState, in order.
const (
	waveRows = 8 * iota
	waveOrigins
	waveA
	waveB
	waveN
	waveM
	waveStartLo
	waveStartHi
	waveEndLo
	waveEndHi
	waveLimit
	waveCost
	waveOrigin
	waveFree
	waveUntil
)

const (
	margin    = 2
	unreached = 0xC0000000
)

// waves makes waves over codes of size bytes, eight diagonals at a time. The
// edits are made in vectors. The matches are counted in scalar registers, which
// beats gathering, and most end within eight bytes.
type waves struct {
	metric metric
	size   int

	state, next, previous, left, k, a, b, row GPVirtual
	n, m, zero                                VecVirtual
}

func (w waves) field(offset int) Mem { return Mem{Base: w.state, Disp: offset} }

func (w waves) load(offset int) GPVirtual {
	r := GP64()
	MOVQ(w.field(offset), r)
	return r
}

func (w waves) spread(offset int) VecVirtual {
	v := YMM()
	VPBROADCASTD(w.field(offset), v)
	return v
}

func (w waves) letters(base Register, index GPVirtual, lane int) Mem {
	return Mem{Base: base, Index: index, Scale: uint8(w.size), Disp: lane * w.size}
}

func (w waves) rowOf(lane int) Mem { return Mem{Base: w.next, Disp: 4 * lane} }

func laneLabel(name string, lane int) string { return fmt.Sprint(name, lane) }

// raise sets r to the greater of r and x, and lower to the lesser.
func raise(r GPVirtual, x Op) { CMPQ(r, x); CMOVQLT(x, r) }
func lower(r GPVirtual, x Op) { CMPQ(r, x); CMOVQGT(x, r) }

// negated returns minus each of the eight diagonals from k.
func (w waves) negated(k GPVirtual, counting Mem) VecVirtual {
	v := YMM()
	VMOVD(k.As32(), v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return apply(VPSUBD, apply(VPADDD, counting, v), w.zero)
}

func (w waves) lastRows(minusK VecVirtual) VecVirtual {
	return apply(VPMINSD, w.n, apply(VPADDD, minusK, w.m))
}

func (w waves) generate(counting Mem) {
	name := "spread" + string(w.metric) + map[int]string{1: "Bytes", 4: "Runes"}[w.size]
	function(name, "func(state **int32) bool", name+" is waves.spread. The caller owes room for the waves and",
		"waveSlack more rows, and readable memory after each sequence.")
	w.state, w.row = GP64(), GP64()
	Load(Param("state"), w.state)
	w.a, w.n, w.m, w.zero = w.load(waveA), w.spread(waveN), w.spread(waveM), YMM()
	VPXOR(w.zero, w.zero, w.zero)
	one, eight := broadcast(1), broadcast(8)

	Label("wave")
	lo, hi := w.begin()
	minusK := w.negated(lo, counting)
	Label("block")
	w.block(minusK, one)
	VPSUBD(eight, minusK, minusK)
	ADDQ(U8(32), w.next)
	ADDQ(U8(32), w.previous)
	ADDQ(U8(8*w.size), w.b)
	ADDQ(U8(8), w.k)
	SUBQ(U8(8), w.left)
	JG(LabelRef("block"))
	MOVQ(U64(unreached<<32|unreached), w.row)
	MOVQ(w.row, Mem{Base: w.next, Index: w.left, Scale: 4})

	// Has any diagonal on which a path may end reached its last row?
	arrived, rows := GP64(), w.load(waveRows)
	XORL(arrived.As32(), arrived.As32())
	LEAQ(Mem{Base: rows, Index: w.load(waveOrigin), Scale: 4}, rows)
	raise(lo, w.field(waveEndLo))
	lower(hi, w.field(waveEndHi))
	Label("ends")
	count := scalar(SUBQ, lo, hi)
	JL(LabelRef("onward"))
	INCQ(count)
	MOVQ(U32(8), arrived)
	lower(count, arrived)
	VMOVMSKPS(apply(VPCMPGTD, Mem{Base: rows, Index: lo, Scale: 4}, w.lastRows(w.negated(lo, counting))), arrived.As32())
	NOTL(arrived.As32())
	ADDQ(U8(8), lo)
	BZHIL(count.As32(), arrived.As32(), arrived.As32())
	JZ(LabelRef("ends"))
	MOVQ(U32(1), arrived)
	JMP(LabelRef("stop"))
	Label("onward")
	CMPQ(w.load(waveCost), w.field(waveUntil))
	JL(LabelRef("wave"))
	Label("stop")
	Store(arrived.As8(), ReturnIndex(0))
	VZEROUPPER()
	RET()

	for lane := range 8 {
		w.longMatch(lane)
	}
}

// begin finds the next wave's diagonals and its place.
func (w *waves) begin() (lo, hi GPVirtual) {
	cost := w.load(waveCost)
	INCQ(cost)
	MOVQ(cost, w.field(waveCost))
	spare, top := scalar(SUBQ, cost, w.field(waveLimit)), w.load(waveN)
	lo, hi = scalar(SUBQ, cost, w.field(waveStartLo)), scalar(ADDQ, cost, w.field(waveStartHi))
	raise(lo, scalar(SUBQ, spare, w.field(waveEndLo)))
	NEGQ(top)
	raise(lo, top)
	lower(hi, scalar(ADDQ, spare, w.field(waveEndHi)))
	lower(hi, w.field(waveM))

	free, rows := w.load(waveFree), w.load(waveRows)
	w.previous, w.next = scalar(ADDQ, lo, w.field(waveOrigin)), GP64()
	LEAQ(Mem{Base: rows, Index: w.previous, Scale: 4}, w.previous)
	LEAQ(Mem{Base: rows, Index: free, Scale: 4}, w.next)
	SUBQ(lo, free)
	MOVQ(free, w.field(waveOrigin))
	MOVQ(free, Mem{Base: w.load(waveOrigins), Index: cost, Scale: 8})
	LEAQ(Mem{Base: free, Index: hi, Scale: 1, Disp: 1 + margin}, free)
	MOVQ(free, w.field(waveFree))
	w.left, w.k, w.b = scalar(SUBQ, lo, hi), GP64(), w.load(waveB)
	INCQ(w.left)
	MOVQ(lo, w.k)
	LEAQ(w.letters(w.b, lo, 0), w.b)
	return lo, hi
}

func (w waves) block(minusK, one VecVirtual) {
	straight, first, last := loadVector(Mem{Base: w.previous}), apply(VPMAXSD, minusK, w.zero), w.lastRows(minusK)
	inside := func(rows VecVirtual) VecVirtual { return apply(VPMAXSD, apply(VPMINSD, rows, last), first) }
	rows := apply(VPMAXSD, Mem{Base: w.previous, Disp: -4}, apply(VPADDD, Mem{Base: w.previous, Disp: 4}, one))
	var swapFrom, swapTo Mem
	if w.metric == osa {
		swapFrom, swapTo = AllocLocal(32), AllocLocal(32)
		VMOVDQU(inside(straight), swapFrom)
	}
	if w.metric != indel {
		straight = apply(VPADDD, straight, one)
	}
	rows = apply(VPMAXSD, rows, straight)
	VMOVDQU(inside(rows), w.rowOf(0))
	if w.metric == osa {
		VMOVDQU(inside(apply(VPMAXSD, rows, apply(VPADDD, straight, one))), swapTo)
	}
	for lane := range 8 {
		MOVL(w.rowOf(lane), w.row.As32())
		if w.metric == osa {
			w.trySwap(lane, swapFrom.Offset(4*lane), swapTo.Offset(4*lane))
		}
		difference := GP64()
		MOVQ(w.letters(w.a, w.row, 0), difference)
		XORQ(w.letters(w.b, w.row, lane), difference)
		JZ(LabelRef(laneLabel("long", lane)))
		TZCNTQ(difference, difference)
		SHRL(U8(3+w.codeBits()), difference.As32())
		ADDL(difference.As32(), w.row.As32())
		Label(laneLabel("done", lane))
		MOVL(w.row.As32(), w.rowOf(lane))
	}
}

func (w waves) codeBits() int { return bits.TrailingZeros(uint(w.size)) }

func (w waves) trySwap(lane int, from, to Mem) {
	row, pair := GP64(), GP64()
	MOVL(from, row.As32())
	if w.size == 1 {
		MOVWLZX(w.letters(w.a, row, 0), pair.As32())
		ROLW(U8(8), pair.As16())
		CMPW(pair.As16(), w.letters(w.b, row, lane))
	} else {
		RORXQ(U8(32), w.letters(w.a, row, 0), pair)
		CMPQ(pair, w.letters(w.b, row, lane))
	}
	CMOVLEQ(to, w.row.As32())
}

// longMatch follows a lane's matches a vector at a time.
func (w waves) longMatch(lane int) {
	done := LabelRef(laneLabel("done", lane))
	Label(laneLabel("long", lane))
	CMPQ(w.left, U8(lane))
	JLE(done)
	end, equal := scalar(SUBQ, w.k, w.field(waveM)), GP32()
	SUBQ(U8(lane), end)
	lower(end, w.field(waveN))
	Label(laneLabel("compare", lane))
	VPMOVMSKB(apply(VPCMPEQB, w.letters(w.b, w.row, lane), loadVector(w.letters(w.a, w.row, 0))), equal)
	INCL(equal)
	JNZ(LabelRef(laneLabel("differ", lane)))
	ADDQ(U8(32/w.size), w.row)
	CMPQ(w.row, end)
	JL(LabelRef(laneLabel("compare", lane)))
	JMP(done)
	Label(laneLabel("differ", lane))
	TZCNTL(equal, equal)
	if w.size > 1 {
		SHRL(U8(w.codeBits()), equal)
	}
	ADDL(equal, w.row.As32())
	JMP(done)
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
