package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

type metric string

const (
	levenshtein metric = "Levenshtein"
	osa         metric = "OSA"
	indel       metric = "Indel"
)

// The fields of type lanes, in order.
const (
	vp = iota
	vn
	d0
	eq
	np
	hn
	swap
)

const (
	laneCount   = 8
	columnSize  = 16 // np, hn, swap and masks, four bytes each
	columnMasks = 12
	wordsSize   = 64 // of laneWords
	halfSize    = 32 // the even lanes, or the odd ones
)

// A strip is one form of the kernel that lanes.run spells out in Go.
type strip struct {
	metric metric
	record bool
	narrow bool // the odd lanes hold no rows, and only delay the carries

	state, masks, column, out Register
	halves                    [2]map[int]VecVirtual // by field
}

// carries returns the fields that pass from lane to lane.
func (s strip) carries() []int {
	return map[metric][]int{levenshtein: {np, hn}, osa: {np, hn, swap}, indel: {hn}}[s.metric]
}

// resident returns the fields that stay in registers.
func (s strip) resident(half int) []int {
	if s.narrow && half == 1 {
		return s.carries()
	}
	if s.narrow && s.metric == osa {
		return append(s.carries(), vp, vn, d0)
	}
	return append(s.carries(), map[metric][]int{levenshtein: {vp, vn}, osa: {vp, d0}, indel: {vp}}[s.metric]...)
}

func (s strip) home(half, field int) Mem {
	return Mem{Base: s.state, Disp: field*wordsSize + half*halfSize}
}

func (s strip) carry(lane, field int) Mem {
	return Mem{Base: s.column, Disp: -lane*columnSize + 4*(field-np)}
}

func (s strip) generate() {
	const params = "func(l, masks *[8]uint64, first *uint32, steps int"
	const owed = "The caller owes at least one step, and seven valid columns before first and two after the last."
	if s.record {
		function("record"+string(s.metric), params+", record *[8]uint64)", "record"+string(s.metric)+" is lanes.run with a record.", owed)
		s.out = param("record")
	} else {
		name := map[bool]string{false: "fill", true: "fillNarrow"}[s.narrow] + string(s.metric)
		function(name, params+") int", name+" is lanes.run without a record.", owed)
	}
	s.state, s.masks, s.column = param("l"), param("masks"), param("first")
	steps, drops := param("steps"), XMM()
	if !s.record {
		VPXOR(drops, drops, drops)
	}
	for half := range s.halves {
		s.halves[half] = map[int]VecVirtual{}
		for _, field := range s.resident(half) {
			s.halves[half][field] = loadVector(s.home(half, field))
		}
	}

	Label("step")
	even, odd := s.halves[0], s.halves[1]
	entering := map[int]VecVirtual{}
	for _, field := range s.carries() {
		entering[field] = YMM()
		VPBLENDD(U8(1), s.carry(0, field), even[field], entering[field])
	}
	leaving := odd
	if !s.narrow {
		s.advance(1, odd, even)
		leaving = even
	}
	for _, field := range s.carries() {
		VPERMQ(U8(0b10_01_00_11), leaving[field], even[field])
		if !s.record {
			s.emit(field, even[field], drops)
		}
	}
	s.advance(0, entering, odd)
	if s.record {
		ADDQ(U32(2*wordsSize), s.out)
	}
	ADDQ(U8(columnSize), s.column)
	DECQ(steps)
	JNZ(LabelRef("step"))

	for half := range s.halves {
		for _, field := range s.resident(half) {
			VMOVDQU(s.halves[half][field], s.home(half, field))
		}
	}
	if !s.record {
		VMOVQ(drops, steps)
		if s.metric == indel {
			ADDQ(steps, steps)
		}
		Store(steps, ReturnIndex(0))
	}
	VZEROUPPER()
	RET()
}

// emit writes the last lane's carry, which is first in bits, to its column.
func (s strip) emit(field int, bits, drops VecVirtual) {
	VMOVD(bits.AsX(), s.carry(laneCount-1, field))
	if s.metric == indel {
		VMOVD(bits.AsX(), s.carry(laneCount-1, np))
	}
	if field != swap {
		VPADDQ(bits.AsX(), drops, drops)
	}
}

// matches gathers each lane's mask from the row of that lane's column.
func (s strip) matches(half int) VecVirtual {
	result := YMM()
	for slot := range 4 {
		row := GP64()
		MOVL(Mem{Base: s.column, Disp: columnMasks - (2*slot+half)*columnSize}, row.As32())
		words := Mem{Base: s.masks, Index: row, Scale: 8, Disp: half * halfSize}
		if slot == 0 {
			VMOVDQU(words, result)
		} else {
			VPBLENDD(U8(3<<(2*slot)), words, result, result)
		}
	}
	return result
}

// advance moves four lanes on by a column. It takes their carries from in, and
// leaves those for the lanes below in out.
func (s strip) advance(half int, in, out map[int]VecVirtual) {
	own, match := s.halves[half], s.matches(half)
	recorded := func(field int, v VecVirtual) {
		if s.record {
			VMOVDQU(v, Mem{Base: s.out, Disp: field*wordsSize + half*halfSize})
		}
	}
	const gapField, vpField = 0, 1
	if s.metric == indel {
		kept := and(match, own[vp])
		sum := add(add(kept, own[vp]), in[hn])
		VPSRLQ(U8(63), or(kept, andNot(own[vp], sum)), out[hn])
		VPOR(sum, andNot(own[vp], match), own[vp])
		if s.record {
			VPCMPEQD(sum, sum, sum)
		}
		recorded(gapField, sum)
		recorded(vpField, own[vp])
		return
	}

	// OSA has too much state for the registers, so vn may live in memory.
	falling := func() VecVirtual {
		if own[vn] == nil {
			return loadVector(s.home(half, vn))
		}
		return own[vn]
	}
	var swapped VecVirtual
	if s.metric == osa {
		middle := andNot(match, own[d0])
		swapped = and(s.home(half, eq), or(add(middle, middle), in[swap]))
		VPSRLQ(U8(63), middle, out[swap])
		VMOVDQU(match, s.home(half, eq))
		match = or(match, swapped)
	}
	fall := falling()
	xv, x := or(fall, match), or(match, in[hn])
	sum := add(and(x, own[vp]), own[vp])
	xh := or(xor(sum, own[vp]), x)
	if s.metric == osa {
		VPOR(fall, xh, own[d0])
		if s.record {
			recorded(gapField, andNot(own[d0], swapped))
		}
	} else if s.record {
		recorded(gapField, or(fall, xh))
	}
	var level VecVirtual
	if s.narrow { // one more operation, but a shorter chain
		level = andNot(or(sum, or(x, own[vp])), fall)
	} else {
		level = andNot(or(xh, own[vp]), fall)
	}
	fell := and(xh, own[vp])
	fellAbove := or(add(fell, fell), in[hn])
	VPSRLQ(U8(63), fell, out[hn])
	levelAbove := or(add(level, level), in[np])
	VPSRLQ(U8(63), level, out[np])
	VPOR(fellAbove, andNot(levelAbove, xv), own[vp])
	VPANDN(xv, levelAbove, fall)
	if own[vn] == nil {
		VMOVDQU(fall, s.home(half, vn))
	}
	recorded(vpField, own[vp])
}
