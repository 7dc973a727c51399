package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A page holds, for each dimension, the low sides of its boxes and then their
// high sides. Unused lanes are NaN.
const pageSize = 16

// eachSide runs body for each dimension, with the box's low and high side in
// all lanes, and then moves page on to the next dimension.
func (w width) eachSide(label string, page reg.Register, body func(low, high reg.VecVirtual)) {
	box, dims := load("box"), load("dims")
	repeat(label, dims, func() {
		body(w.spread(at(box, 0)), w.spread(Mem{Base: box, Index: dims, Scale: uint8(w.bytes)}))
		ADDQ(U8(w.bytes), box)
		ADDQ(U32(2*pageSize*w.bytes), page)
	})
}

// sides returns where the i-th vector of a page's low and high sides lies.
func (w width) sides(page reg.Register, i int) (low, high Mem) {
	return at(page, 32*i), at(page, pageSize*w.bytes+32*i)
}

// bitsOf gathers one bit from each lane of masks.
func (w width) bitsOf(masks []reg.VecVirtual) reg.GPVirtual {
	all := zero()
	for i, mask := range masks {
		bits := GP32()
		w.signs(mask, bits)
		if i > 0 {
			SHLL(Imm(uint64(i*w.lanes)), bits)
		}
		ORL(bits, all.As32())
	}
	return all
}

// overlapping lists the references of the boxes that meet box, in the listed
// pages. No branch depends on the data, so the pages' cache misses overlap.
func overlapping(w width) {
	w.function("overlapping", "func(pages *float%[1]d, refs *int32, dims int, list *int32, count int, box *float%[1]d, out *int32) int")
	list, out, table := load("list"), load("out"), address(packs[32])
	repeat("page", parameter("count"), func() {
		page, refs := GP64(), load("refs")
		MOVL(at(list, 0), page.As32())
		SHLQ(Imm(6), page)
		ADDQ(page, refs)
		halves := vectors(2, YMM)
		VMOVDQU(at(refs, 0), halves[0])
		VMOVDQU(at(refs, 32), halves[1])
		IMULQ(parameter("dims"), page)
		IMUL3Q(U32(w.bytes/2), page, page)
		ADDQ(parameter("pages"), page)
		meets := vectors(pageSize/w.lanes, w.allOnes)
		w.eachSide("side", page, func(low, high reg.VecVirtual) {
			for i, mask := range meets {
				lows, highs := w.sides(page, i)
				test := YMM()
				w.compare(atLeast, lows, high, test)
				VANDPS(test, mask, mask)
				w.compare(atMost, highs, low, test)
				VANDPS(test, mask, mask)
			}
		})
		bits, lower := w.bitsOf(meets), GP64()
		MOVBLZX(bits.As8(), lower.As32())
		SHRQ(Imm(8), bits)
		single.pack(table, lower, halves[0], out)
		single.pack(table, bits, halves[1], out)
		ADDQ(U8(4), list)
	})
	SUBQ(parameter("out"), out)
	SHRQ(Imm(2), out)
	Store(out, ReturnIndex(0))
	finish()
}

func (width) allOnes() reg.VecVirtual {
	v := YMM()
	VPCMPEQD(v, v, v)
	return v
}

// constant returns lanes that all hold 1 (shift 2) or +Inf (shift 1), which
// are runs of set bits.
func (w width) constant(shift uint64) reg.VecVirtual {
	v := w.allOnes()
	if w.bits == 32 {
		VPSLLD(Imm(23+shift), v, v)
		VPSRLD(Imm(shift), v, v)
	} else {
		VPSLLQ(Imm(52+shift), v, v)
		VPSRLQ(Imm(shift), v, v)
	}
	return v
}

func (w width) ones() reg.VecVirtual       { return w.constant(2) }
func (w width) infinities() reg.VecVirtual { return w.constant(1) }

// leastGrowth finds the lanes whose volume grows least to cover box, and of
// those the smallest. A minimum returns its first operand here if either is NaN.
func leastGrowth(w width) {
	w.function("leastGrowth", "func(page *float%[1]d, dims int, box *float%[1]d, pad float%[1]d, growths *float%[1]d) int")
	page, pad := load("page"), w.spread(parameter("pad"))
	volumes, growths := vectors(pageSize/w.lanes, w.ones), vectors(pageSize/w.lanes, w.ones)
	w.eachSide("side", page, func(low, high reg.VecVirtual) {
		for i := range volumes {
			lows, highs := w.sides(page, i)
			from, to := YMM(), YMM()
			VMOVUPS(highs, to)
			w.sub(lows, to, to)
			w.add(pad, to, to)
			w.mul(to, volumes[i], volumes[i])
			w.min(lows, low, from)
			w.max(highs, high, to)
			w.sub(from, to, to)
			w.add(pad, to, to)
			w.mul(to, growths[i], growths[i])
		}
	})
	out := load("growths")
	for i, growth := range growths {
		w.sub(volumes[i], growth, growth)
		VMOVUPS(growth, at(out, 32*i))
	}
	// keepLeast turns values into a mask of the least of them.
	keepLeast := func(values []reg.VecVirtual) {
		least := w.infinities()
		for _, v := range values {
			w.min(least, v, least)
		}
		w.reduce(w.min, least)
		for _, v := range values {
			w.compare(equal, least, v, v)
		}
	}
	keepLeast(growths)
	notANumber := w.allOnes()
	for i, volume := range volumes {
		w.blend(growths[i], volume, notANumber, volume)
	}
	keepLeast(volumes)
	Store(w.bitsOf(volumes), ReturnIndex(0))
	finish()
}

// overlapGrowth sums how much more of the page's boxes the box in one lane
// overlaps once it covers box.
func overlapGrowth(w width) {
	w.function("overlapGrowth", "func(page *float%[1]d, dims int, box *float%[1]d, lane int) float%[1]d")
	page, lane, none := load("page"), load("lane"), zeroed()
	before, after := vectors(pageSize/w.lanes, w.ones), vectors(pageSize/w.lanes, w.ones)
	w.eachSide("side", page, func(low, high reg.VecVirtual) {
		own := Mem{Base: page, Index: lane, Scale: uint8(w.bytes)}
		ownLow, ownHigh := w.spread(own), w.spread(own.Offset(pageSize*w.bytes))
		w.min(ownLow, low, low)
		w.max(ownHigh, high, high)
		share := func(i int, low, high, volume reg.VecVirtual) {
			lows, highs := w.sides(page, i)
			from, to := YMM(), YMM()
			w.max(lows, low, from)
			w.min(highs, high, to)
			w.sub(from, to, to)
			w.max(none, to, to) // also turns an unused lane's NaN into 0
			w.mul(to, volume, volume)
		}
		for i := range before {
			share(i, ownLow, ownHigh, before[i])
			share(i, low, high, after[i])
		}
	})
	for i := range after {
		w.sub(before[i], after[i], after[i])
		w.add(after[i], none, none)
	}
	w.reduce(w.add, none)
	Store(none.AsX(), ReturnIndex(0))
	finish()
}

// pageExtent finds the least box around the lanes in use.
func pageExtent(w width) {
	w.function("pageExtent", "func(page *float%[1]d, dims int, box *float%[1]d)")
	page, dims, box := load("page"), load("dims"), load("box")
	repeat("side", dims, func() {
		firstLow, firstHigh := w.sides(page, 0)
		least, greatest := w.spread(firstLow), w.spread(firstHigh)
		for i := range pageSize / w.lanes {
			lows, highs := w.sides(page, i)
			v := YMM()
			VMOVUPS(lows, v)
			w.min(least, v, least)
			VMOVUPS(highs, v)
			w.max(greatest, v, greatest)
		}
		w.reduce(w.min, least)
		w.reduce(w.max, greatest)
		w.moveOne(least.AsX(), at(box, 0))
		w.moveOne(greatest.AsX(), Mem{Base: box, Index: dims, Scale: uint8(w.bytes)})
		ADDQ(U8(w.bytes), box)
		ADDQ(U32(2*pageSize*w.bytes), page)
	})
	finish()
}

// sortPage orders a page's worth of distinct keys and one more.
func sortPage() {
	TEXT("sortPage", NOSPLIT, "func(keys, order *[17]int32)")
	Pragma("noescape")
	keys, order, low, high, last := load("keys"), load("order"), YMM(), YMM(), GP32()
	VMOVDQU(at(keys, 0), low)
	VMOVDQU(at(keys, 32), high)
	MOVL(at(keys, 4*pageSize), last)
	for i := range pageSize + 1 {
		key, lower, place := single.spread(at(keys, 4*i)), YMM(), GP64()
		VPCMPGTD(low, key, lower)
		VPCMPGTD(high, key, key)
		VPACKSSDW(key, lower, lower)
		VPMOVMSKB(lower, place.As32())
		POPCNTL(place.As32(), place.As32())
		SHRL(Imm(1), place.As32())
		CMPL(last, at(keys, 4*i))
		ADCL(U8(0), place.As32())
		MOVL(U32(i), Mem{Base: order, Index: place, Scale: 4})
	}
	finish()
}
