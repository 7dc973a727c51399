package main

import (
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
	narrowest = 25 // diagonals, of a wave made without vectors
	unreached = 0xC0000000
)

// waves makes waves over codes of size bytes, eight diagonals at a time. The
// edits are made in vectors. The matches are counted in scalar registers, which
// beats gathering, and most end within eight bytes.
type waves struct {
	metric metric
	size   int

	state, next, previous, left, k, a, b, row GPVirtual
	long                                      GPVirtual // under a leading one, a bit for each lane whose match goes on
	diagonals                                 Mem       // the wave's first and last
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
	w.state, w.row, w.long = GP64(), GP64(), GP64()
	Load(Param("state"), w.state)
	w.a, w.n, w.m, w.zero = w.load(waveA), w.spread(waveN), w.spread(waveM), YMM()
	VPXOR(w.zero, w.zero, w.zero)
	one, eight := broadcast(1), broadcast(8)

	Label("wave")
	w.begin()
	if w.metric != osa {
		w.narrowWave()
	}
	minusK := w.negated(w.k, counting)
	Label("blocks")
	MOVL(U32(1), w.long.As32())
	Label("block")
	w.block(minusK, one)
	VPSUBD(eight, minusK, minusK)
	ADDQ(U8(32), w.next)
	ADDQ(U8(32), w.previous)
	ADDQ(U8(8*w.size), w.b)
	ADDQ(U8(8), w.k)
	SUBQ(U8(8), w.left)
	JLE(LabelRef("follow"))
	BTQ(U8(56), w.long)
	JCC(LabelRef("block"))
	w.followLongMatches()
	CMPQ(w.left, U8(0))
	JG(LabelRef("blocks"))
	MOVQ(U64(unreached<<32|unreached), w.row)
	MOVQ(w.row, Mem{Base: w.next, Index: w.left, Scale: 4})

	w.lookForArrival(counting)
	CMPQ(w.load(waveCost), w.field(waveUntil))
	JL(LabelRef("wave"))
	for i, label := range []string{"", "arrived"} {
		if label != "" {
			Label(label)
		}
		MOVL(U32(i), w.row.As32())
		Store(w.row.As8(), ReturnIndex(0))
		VZEROUPPER()
		RET()
	}
}

// lookForArrival jumps out if a diagonal on which paths may end has reached its last row.
func (w waves) lookForArrival(counting Mem) {
	rows, lo, hi := w.load(waveRows), GP64(), GP64()
	LEAQ(Mem{Base: rows, Index: w.load(waveOrigin), Scale: 4}, rows)
	MOVQ(w.diagonals.Offset(0), lo)
	MOVQ(w.diagonals.Offset(8), hi)
	raise(lo, w.field(waveEndLo))
	lower(hi, w.field(waveEndHi))
	row := Mem{Base: rows, Index: lo, Scale: 4}
	CMPQ(lo, hi)
	JNE(LabelRef("ends"))
	last := scalar(SUBQ, lo, w.field(waveM))
	lower(last, w.field(waveN))
	CMPL(row, last.As32())
	JGE(LabelRef("arrived"))
	JMP(LabelRef("onward"))

	Label("ends")
	count, short := scalar(SUBQ, lo, hi), GP64()
	JL(LabelRef("onward"))
	INCQ(count)
	MOVL(U32(8), short.As32())
	lower(count, short)
	VMOVMSKPS(apply(VPCMPGTD, row, w.lastRows(w.negated(lo, counting))), short.As32())
	NOTL(short.As32())
	ADDQ(U8(8), lo)
	BZHIL(count.As32(), short.As32(), short.As32())
	JZ(LabelRef("ends"))
	JMP(LabelRef("arrived"))
	Label("onward")
}

// narrowWave makes a wave of few diagonals in scalar registers alone. A vector
// load would have to wait until the last wave's stores reached the cache.
func (w waves) narrowWave() {
	CMPQ(w.left, U8(narrowest))
	JG(LabelRef("wide"))
	last, left, straight := scalar(SUBQ, w.k, w.field(waveM)), GP32(), GP32()
	lower(last, w.field(waveN))
	MOVL(Mem{Base: w.previous, Disp: -4}, left)
	MOVL(Mem{Base: w.previous}, straight)
	MOVL(U32(1), w.long.As32())
	ADDQ(w.left, w.k)
	for _, list := range []GPVirtual{w.previous, w.next} {
		LEAQ(Mem{Base: list, Index: w.left, Scale: 4}, list)
	}
	NEGQ(w.left)
	Label("cell")
	row, above := w.row.As32(), Mem{Base: w.previous, Index: w.left, Scale: 4, Disp: 4}
	greater := func(x Op) { CMPL(row, x); CMOVLLT(x, row) }
	MOVL(above, row)
	if w.metric == indel {
		INCL(row)
		greater(straight)
	} else {
		greater(straight)
		INCL(row)
	}
	greater(left)
	MOVL(straight, left)
	MOVL(above, straight)
	CMPL(row, last.As32())
	CMOVLGT(last.As32(), row)
	w.extend(0, Mem{Base: w.next, Index: w.left, Scale: 4})
	ADDQ(U8(w.size), w.b)
	INCQ(w.left)
	JNZ(LabelRef("cell"))
	JMP(LabelRef("follow"))
	Label("wide")
}

// begin finds the next wave's diagonals and its place.
func (w *waves) begin() {
	cost := w.load(waveCost)
	INCQ(cost)
	MOVQ(cost, w.field(waveCost))
	spare, top := scalar(SUBQ, cost, w.field(waveLimit)), w.load(waveN)
	lo, hi := scalar(SUBQ, cost, w.field(waveStartLo)), scalar(ADDQ, cost, w.field(waveStartHi))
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
	w.diagonals = AllocLocal(16)
	MOVQ(lo, w.diagonals.Offset(0))
	MOVQ(hi, w.diagonals.Offset(8))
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
		w.extend(lane, w.rowOf(lane))
	}
}

// extend stores w.row, moved past the matches in its next eight bytes.
func (w waves) extend(lane int, result Mem) {
	difference := GP64()
	MOVQ(w.letters(w.a, w.row, 0), difference)
	XORQ(w.letters(w.b, w.row, lane), difference)
	TZCNTQ(difference, difference)
	ADCQ(w.long, w.long)
	SHRL(U8(3+w.codeBits()), difference.As32())
	ADDL(difference.As32(), w.row.As32())
	MOVL(w.row.As32(), result)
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

// followLongMatches finishes the lanes marked in w.long. Taking them together,
// four vectors at a time, leaves few branches to mispredict.
func (w waves) followLongMatches() {
	Label("follow")
	rest := GP64()
	BLSRQ(w.long, rest)
	JZ(LabelRef("followed"))
	lane := GP64()
	TZCNTQ(w.long, lane)
	NOTQ(lane)
	MOVQ(rest, w.long)
	CMPQ(lane, w.left)
	JGE(LabelRef("follow"))
	row := Mem{Base: w.next, Index: lane, Scale: 4}
	MOVL(row, w.row.As32())
	Label("compare")
	b := GP64()
	LEAQ(w.letters(w.b, lane, 0), b)
	equal := func(offset int) GPVirtual {
		halves := [2]GPVirtual{GP64(), GP64()}
		for i, half := range halves {
			at := (offset + 32*i) / w.size
			VPMOVMSKB(apply(VPCMPEQB, w.letters(b, w.row, at), loadVector(w.letters(w.a, w.row, at))), half.As32())
		}
		SHLQ(U8(32), halves[1])
		LEAQ(Mem{Base: halves[0], Index: halves[1], Scale: 1, Disp: 1}, halves[0])
		return halves[0]
	}
	second := equal(64)
	TZCNTQ(second, second)
	ADDL(U8(64), second.As32())
	matched := equal(0)
	TZCNTQ(matched, matched)
	CMOVQCS(second, matched)
	if w.size > 1 {
		SHRL(U8(w.codeBits()), matched.As32())
	}
	ADDL(matched.As32(), w.row.As32())
	MOVL(w.row.As32(), row)
	CMPL(matched.As32(), U32(128/w.size))
	JNE(LabelRef("follow"))
	end := scalar(SUBQ, w.k, w.field(waveM))
	SUBQ(lane, end)
	lower(end, w.field(waveN))
	CMPQ(w.row, end)
	JL(LabelRef("compare"))
	JMP(LabelRef("follow"))
	Label("followed")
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
