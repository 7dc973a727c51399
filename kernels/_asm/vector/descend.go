package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These agree with package vector's constants and with its type descent.
const (
	fanout   = 8
	leafSize = 32

	boxesAt, linksAt, columnsAt, orderAt, queryAt, stackAt = 0, 8, 16, 24, 32, 40
	strideAt, dimsAt, depthAt, leafAt, measuredAt, hitsAt  = 48, 56, 64, 72, 80, 88
)

// idleLeaves bounds the time spent in one call, which cannot be preempted.
const idleLeaves = 256

// descend pops boxes until it reaches a leaf with points within the bound.
func descend(w width, n norm) {
	TEXT(w.name("descend"+string(n)), NOSPLIT, "func(walk *byte, bound uint32) int")
	Pragma("noescape")
	walk, bound := load("walk"), Load(Param("bound"), GP32())
	d := descent{width: w, walk: walk, ranks: AllocLocal(4 * leafSize), bound: single.spread(parameter("bound"))}
	magnitude := w.magnitudeMask()
	top, stack, first, count, hits := copyOf(at(walk, depthAt)), copyOf(at(walk, stackAt)), GP64(), GP64(), zero()
	patience := AllocLocal(8)
	MOVQ(U32(idleLeaves), patience)

	Label("pop")
	TESTQ(top, top)
	JE(LabelRef("done"))
	DECQ(top)
	CMPL(Mem{Base: stack, Index: top, Scale: 8}, bound)
	JHI(LabelRef("pop"))
	link := copyOf(at(walk, linksAt))
	MOVL(Mem{Base: stack, Index: top, Scale: 8, Disp: 4}, first.As32())
	LEAQ(Mem{Base: link, Index: first, Scale: 8}, link)
	MOVL(at(link, 0), first.As32())
	MOVLQSX(at(link, 4), count)
	TESTQ(count, count)
	JG(LabelRef("leaf"))

	Comment("A node: push the children within the bound, the nearest last.")
	NEGQ(count)
	SHLQ(Imm(3), first)
	boxes, base := copyOf(first), copyOf(at(walk, linksAt))
	PREFETCHT0(Mem{Base: base, Index: first, Scale: 8})
	IMULQ(at(walk, dimsAt), boxes)
	IMUL3Q(U32(2*w.bytes), boxes, boxes)
	ADDQ(at(walk, boxesAt), boxes)
	keys := d.measure("side", fanout, func(q, key reg.VecVirtual, offset int) {
		nearest := YMM()
		w.max(at(boxes, offset), q, nearest)
		w.min(at(boxes, fanout*w.bytes+offset), nearest, nearest)
		w.sub(q, nearest, nearest)
		n.fold(w, nearest, magnitude, key)
	}, func() { ADDQ(U8(2*fanout*w.bytes), boxes) })
	ranks, within := d.rank(keys, count, "pop")
	POPCNTL(within.As32(), count.As32())
	ADDQ(count, top)
	d.sort("children", ranks, within, func(rank, place reg.GPVirtual) {
		NEGQ(place)
		ADDQ(top, place)
		MOVL(rank.As32(), Mem{Base: stack, Index: place, Scale: 8, Disp: -8})
		ANDL(U8(fanout-1), rank.As32())
		ADDL(first.As32(), rank.As32())
		MOVL(rank.As32(), Mem{Base: stack, Index: place, Scale: 8, Disp: -4})
	})
	JMP(LabelRef("pop"))

	Label("leaf")
	Comment("A leaf: list the points within the bound, the nearest first.")
	MOVL(first.As32(), at(walk, leafAt))
	MOVL(count.As32(), at(walk, leafAt+4))
	clamp(count, leafSize)
	ADDQ(count, at(walk, measuredAt))
	column, stride := copyOf(at(walk, orderAt)), copyOf(at(walk, strideAt))
	PREFETCHT0(Mem{Base: column, Index: first, Scale: 4})
	PREFETCHT0(Mem{Base: column, Index: first, Scale: 4, Disp: 64})
	MOVQ(at(walk, columnsAt), column)
	LEAQ(Mem{Base: column, Index: first, Scale: uint8(w.bytes)}, column)
	keys = d.measure("column", leafSize, func(q, key reg.VecVirtual, offset int) {
		difference := YMM()
		w.sub(at(column, offset), q, difference)
		n.fold(w, difference, magnitude, key)
	}, func() { LEAQ(Mem{Base: column, Index: stride, Scale: uint8(w.bytes)}, column) })
	ranks, within = d.rank(keys, count, "idle")
	POPCNTL(within.As32(), hits.As32())
	d.sort("points", ranks, within, func(rank, place reg.GPVirtual) {
		MOVL(rank.As32(), Mem{Base: walk, Index: place, Scale: 4, Disp: hitsAt})
	})
	JMP(LabelRef("done"))
	Label("idle")
	DECQ(patience)
	JNE(LabelRef("pop"))

	Label("done")
	MOVQ(top, at(walk, depthAt))
	Store(hits, ReturnIndex(0))
	finish()
}

// A descent holds what nodes and leaves share.
type descent struct {
	width
	walk  reg.Register
	ranks Mem
	bound reg.VecVirtual
}

// measure returns the keys of so many lanes, folded over the dimensions.
func (d descent) measure(label string, lanes int, fold func(q, key reg.VecVirtual, offset int), next func()) []reg.VecVirtual {
	keys, query := vectors(lanes/d.lanes, zeroed), copyOf(at(d.walk, queryAt))
	repeat(label, at(d.walk, dimsAt), func() {
		q := d.spread(at(query, 0))
		for i, key := range keys {
			fold(q, key, 32*i)
		}
		ADDQ(U8(d.bytes), query)
		next()
	})
	return keys
}

// rank turns keys into ranks, stores those, and returns them with a bit for
// each that is within the bound. If none is, it jumps to the label none.
func (d descent) rank(keys []reg.VecVirtual, count reg.GPVirtual, none string) ([]reg.VecVirtual, reg.GPVirtual) {
	if d.bits == 64 {
		for i := range len(keys) / 2 {
			VSHUFPS(Imm(0xdd), keys[2*i+1], keys[2*i], keys[2*i])
			keys[i] = keys[2*i]
		}
		keys = keys[:len(keys)/2]
	}
	last, within := YMM(), zero()
	DECL(count.As32())
	VMOVD(count.As32(), last.AsX())
	VPBROADCASTD(last.AsX(), last)
	for i, rank := range keys {
		numbers, beyond, bits := YMM(), YMM(), GP32()
		VMOVDQU(laneNumbers[d.bits].Offset(32*i), numbers)
		VPSRLD(Imm(5), rank, rank)
		VPSLLD(Imm(5), rank, rank)
		VPCMPGTD(last, numbers, beyond)
		VPSRLD(Imm(1), beyond, beyond)
		VPOR(numbers, rank, rank)
		VPOR(beyond, rank, rank)
		VMOVDQU(rank, d.ranks.Offset(32*i))
		VPCMPGTD(d.bound, rank, beyond)
		VMOVMSKPS(beyond, bits)
		if i > 0 {
			SHLL(Imm(uint64(8*i)), bits)
		}
		ORL(bits, within.As32())
	}
	XORL(U32(1<<(8*len(keys))-1), within.As32())
	JE(LabelRef(none))
	return keys, within
}

// sort calls put with each rank within the bound and its place among them,
// which is the number of lower ranks. No branch depends on their order.
func (d descent) sort(label string, ranks []reg.VecVirtual, within reg.GPVirtual, put func(rank, place reg.GPVirtual)) {
	Label(label)
	rank, place := GP64(), GP64()
	TZCNTL(within.As32(), rank.As32())
	stored := d.ranks.Idx(rank, 4)
	one, lower := single.spread(stored), vectors(len(ranks), YMM)
	MOVL(stored, rank.As32())
	for i := range ranks {
		VPCMPGTD(ranks[i], one, lower[i])
	}
	if len(ranks) == 1 {
		VMOVMSKPS(lower[0], place.As32())
	} else {
		VPACKSSDW(lower[1], lower[0], lower[0])
		VPACKSSDW(lower[3], lower[2], lower[2])
		VPACKSSWB(lower[2], lower[0], lower[0])
		VPMOVMSKB(lower[0], place.As32())
	}
	POPCNTL(place.As32(), place.As32())
	put(rank, place)
	BLSRL(within.As32(), within.As32())
	JNE(LabelRef(label))
}
