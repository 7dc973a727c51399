package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These agree with package vector's constants and its types descent and frame.
const (
	fanout   = 8
	leafSize = 32

	boxesAt, linksAt, columnsAt, orderAt, queryAt, stackAt = 0, 8, 16, 24, 32, 40
	strideAt, dimsAt, depthAt, leafAt, measuredAt          = 48, 56, 64, 72, 80
	timidAt, pendingAt, hitsAt, ranksAt                    = 88, 89, 96, 96 + 4*leafSize

	frameSize, firstLinkAt, lastWayAt = 64, 32, 36
)

// idleLeaves bounds the time spent in one call, which cannot be preempted.
const idleLeaves = 256

// descend enters the nearest box left, until it reaches a leaf with points
// within the bound. The way down stays in registers, as it is one long chain of
// dependent steps; each node leaves its other children's ranks on the stack.
func descend(w width, n norm) {
	TEXT(w.name("descend"+string(n)), NOSPLIT, "func(walk *byte, bound uint32) int")
	Pragma("noescape")
	walk := load("walk")
	d := descent{width: w, walk: walk, bound: single.spread(parameter("bound"))}
	magnitude, links, top := w.magnitudeMask(), copyOf(at(walk, linksAt)), copyOf(at(walk, depthAt))
	first, count, hits, within, patience := GP64(), GP64(), zero(), GP64(), AllocLocal(8)
	children, points := YMM(), vectors(leafSize/8, YMM)
	MOVQ(U32(idleLeaves), patience)
	SHLQ(Imm(6), top)
	ADDQ(at(walk, stackAt), top)

	CMPB(at(walk, pendingAt), U8(0))
	JE(LabelRef("pop"))
	MOVB(U8(0), at(walk, pendingAt))
	for i, ranks := range points {
		VMOVDQU(at(walk, ranksAt+32*i), ranks)
	}
	d.within(points, within)
	JNE(LabelRef("sort"))

	Label("pop")
	CMPQ(top, at(walk, stackAt))
	JE(LabelRef("done"))
	SUBQ(U8(frameSize), top)
	VMOVDQU(at(top, 0), children)
	d.within([]reg.VecVirtual{children}, within)
	JE(LabelRef("pop"))
	MOVL(at(top, firstLinkAt), first.As32())

	Label("enter")
	lane := d.takeLeast([]reg.VecVirtual{children})
	VMOVDQU(children, at(top, 0))
	ADDQ(U8(frameSize), top)
	ANDL(U8(fanout-1), lane.As32())
	ADDL(first.As32(), lane.As32())
	// Queries in a planned batch mostly go the way that the last one went. A branch
	// on that lets the processor run ahead, where using lane would make it wait.
	way, last := GP64(), at(top, lastWayAt-frameSize)
	MOVL(last, way.As32())
	CMPL(way.As32(), lane.As32())
	JE(LabelRef("follow"))
	MOVL(lane.As32(), way.As32())
	MOVL(lane.As32(), last)
	Label("follow")
	MOVL(Mem{Base: links, Index: way, Scale: 8}, first.As32())
	MOVLQSX(Mem{Base: links, Index: way, Scale: 8, Disp: 4}, count)
	TESTQ(count, count)
	JG(LabelRef("leaf"))

	NEGQ(count)
	boxes := GP64()
	IMUL3Q(U32(2*fanout*w.bytes), at(walk, dimsAt), boxes)
	IMULQ(first, boxes)
	ADDQ(at(walk, boxesAt), boxes)
	SHLQ(Imm(3), first)
	PREFETCHT0(Mem{Base: links, Index: first, Scale: 8})
	MOVL(first.As32(), at(top, firstLinkAt))
	d.rank("side", count, []reg.VecVirtual{children}, func(q, key reg.VecVirtual, offset int) {
		nearest := YMM()
		w.max(at(boxes, offset), q, nearest)
		w.min(at(boxes, fanout*w.bytes+offset), nearest, nearest)
		w.sub(q, nearest, nearest)
		n.fold(w, nearest, magnitude, key)
	}, func() { ADDQ(U8(2*fanout*w.bytes), boxes) })
	d.within([]reg.VecVirtual{children}, within)
	JNE(LabelRef("enter"))
	JMP(LabelRef("pop"))

	Label("leaf")
	MOVL(first.As32(), at(walk, leafAt))
	MOVL(count.As32(), at(walk, leafAt+4))
	clamp(count, leafSize)
	ADDQ(count, at(walk, measuredAt))
	column, stride := copyOf(at(walk, orderAt)), copyOf(at(walk, strideAt))
	PREFETCHT0(Mem{Base: column, Index: first, Scale: 4})
	PREFETCHT0(Mem{Base: column, Index: first, Scale: 4, Disp: 64})
	MOVQ(at(walk, columnsAt), column)
	LEAQ(Mem{Base: column, Index: first, Scale: uint8(w.bytes)}, column)
	d.rank("column", count, points, func(q, key reg.VecVirtual, offset int) {
		difference := YMM()
		w.sub(at(column, offset), q, difference)
		n.fold(w, difference, magnitude, key)
	}, func() { LEAQ(Mem{Base: column, Index: stride, Scale: uint8(w.bytes)}, column) })
	d.within(points, within)
	JNE(LabelRef("found"))
	DECQ(patience)
	JNE(LabelRef("pop"))
	JMP(LabelRef("done"))

	Label("found")
	CMPB(at(walk, timidAt), U8(0))
	JE(LabelRef("sort"))
	MOVL(d.takeLeast(points).As32(), at(walk, hitsAt))
	d.store(points)
	MOVB(U8(1), at(walk, pendingAt))
	INCQ(hits)
	JMP(LabelRef("done"))

	Label("sort")
	POPCNTL(within.As32(), hits.As32())
	d.store(points)
	d.sort(points, within)

	Label("done")
	SUBQ(at(walk, stackAt), top)
	SHRQ(Imm(6), top)
	MOVQ(top, at(walk, depthAt))
	Store(hits, ReturnIndex(0))
	finish()
}

// A descent holds what nodes and leaves share.
type descent struct {
	width
	walk  reg.Register
	bound reg.VecVirtual
}

// rank folds keys over the dimensions and turns them into ranks. Lanes from
// count on get a rank beyond any bound.
func (d descent) rank(label string, count reg.GPVirtual, ranks []reg.VecVirtual, fold func(q, key reg.VecVirtual, offset int), next func()) {
	keys, query := vectors(8*len(ranks)/d.lanes, zeroed), copyOf(at(d.walk, queryAt))
	repeat(label, at(d.walk, dimsAt), func() {
		q := d.spread(at(query, 0))
		for i, key := range keys {
			fold(q, key, 32*i)
		}
		ADDQ(U8(d.bytes), query)
		next()
	})
	last, keyBits := YMM(), d.allOnes()
	VPSLLD(Imm(5), keyBits, keyBits)
	DECL(count.As32())
	VMOVD(count.As32(), last.AsX())
	VPBROADCASTD(last.AsX(), last)
	for i, rank := range ranks {
		numbers, beyond := YMM(), YMM()
		VMOVDQU(laneNumbers[d.bits].Offset(32*i), numbers)
		VPCMPGTD(last, numbers, beyond)
		VPSRLD(Imm(1), beyond, beyond)
		VPOR(numbers, beyond, beyond)
		if d.bits == 64 {
			VSHUFPS(Imm(0xdd), keys[2*i+1], keys[2*i], keys[i])
		}
		VPAND(keyBits, keys[i], rank)
		VPOR(beyond, rank, rank)
	}
}

// within sets a bit for each rank within the bound, and the zero flag if none is.
func (d descent) within(ranks []reg.VecVirtual, bits reg.GPVirtual) {
	for i, rank := range ranks {
		beyond, eight := YMM(), GP32()
		VPCMPGTD(d.bound, rank, beyond)
		if i == 0 {
			VMOVMSKPS(beyond, bits.As32())
			continue
		}
		VMOVMSKPS(beyond, eight)
		SHLL(Imm(uint64(8*i)), eight)
		ORL(eight, bits.As32())
	}
	XORL(U32(1<<(8*len(ranks))-1), bits.As32())
}

// takeLeast returns the least of the ranks, and puts its lane beyond any bound.
func (d descent) takeLeast(ranks []reg.VecVirtual) reg.GPVirtual {
	least, rank := YMM(), GP64()
	VMOVDQA(ranks[0], least)
	for _, other := range ranks[1:] {
		VPMINSD(other, least, least)
	}
	single.reduce(VPMINSD, least)
	VMOVD(least.AsX(), rank.As32())
	for _, some := range ranks {
		taken := YMM()
		VPCMPEQD(least, some, taken)
		VPSRLD(Imm(1), taken, taken)
		VPOR(taken, some, some)
	}
	return rank
}

func (d descent) store(ranks []reg.VecVirtual) {
	for i, some := range ranks {
		VMOVDQU(some, at(d.walk, ranksAt+32*i))
	}
}

// sort lists the stored ranks that are within the bound. Each goes to the place
// given by the number of lower ranks, so no branch depends on their order.
func (d descent) sort(ranks []reg.VecVirtual, within reg.GPVirtual) {
	Label("place")
	rank, place := GP64(), GP64()
	TZCNTL(within.As32(), rank.As32())
	stored := Mem{Base: d.walk, Index: rank, Scale: 4, Disp: ranksAt}
	one, lower := single.spread(stored), vectors(len(ranks), YMM)
	MOVL(stored, rank.As32())
	for i := range ranks {
		VPCMPGTD(ranks[i], one, lower[i])
	}
	VPACKSSDW(lower[1], lower[0], lower[0])
	VPACKSSDW(lower[3], lower[2], lower[2])
	VPACKSSWB(lower[2], lower[0], lower[0])
	VPMOVMSKB(lower[0], place.As32())
	POPCNTL(place.As32(), place.As32())
	MOVL(rank.As32(), Mem{Base: d.walk, Index: place, Scale: 4, Disp: hitsAt})
	BLSRL(within.As32(), within.As32())
	JNE(LabelRef("place"))
}
