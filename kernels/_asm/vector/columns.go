package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// mark writes a bit for each value, and finds the values on either side of the
// cut. around holds what those are if a side is empty.
func mark(w width) {
	w.function("mark", "func(values *float%[1]d, n int, cut float%[1]d, marks *byte, around *[2]float%[1]d) int")
	values, left, marks, around := load("values"), load("n"), load("marks"), load("around")
	cut, floor, ceiling := w.spread(parameter("cut")), w.spread(at(around, 0)), w.spread(at(around, w.bytes))
	below, above := w.spread(at(around, 0)), w.spread(at(around, w.bytes))
	count, mask := zero(), GP64()
	step := func(half int, v Op) {
		low, pick, bits := YMM(), YMM(), GP64()
		w.compare(atMost, cut, v, low)
		w.blend(low, v, floor, pick)
		w.max(pick, below, below)
		w.blend(low, ceiling, v, pick)
		w.min(pick, above, above)
		if half == 0 {
			w.signs(low, mask.As32())
			return
		}
		w.signs(low, bits.As32())
		SHLL(Imm(4), bits.As32())
		ORL(bits.As32(), mask.As32())
	}
	store := func() {
		MOVB(mask.As8(), at(marks, 0))
		POPCNTL(mask.As32(), mask.As32())
		ADDQ(mask, count)
	}
	Label("eights")
	CMPQ(left, U8(8))
	JLE(LabelRef("last"))
	for half := range 8 / w.lanes {
		v := YMM()
		VMOVUPS(at(values, 32*half), v)
		step(half, v)
	}
	store()
	INCQ(marks)
	ADDQ(U8(8*w.bytes), values)
	SUBQ(U8(8), left)
	JMP(LabelRef("eights"))

	// Lanes past the end repeat the first of these eight, and their bits are dropped.
	Label("last")
	first := w.spread(at(values, 0))
	for half := range 8 / w.lanes {
		v, valid := YMM(), GP64()
		LEAQ(at(left, -half*w.lanes), valid)
		clamp(valid, w.lanes)
		w.blend(w.firstLanes(valid), at(values, 32*half), first, v)
		step(half, v)
	}
	BZHIQ(left, mask, mask)
	store()
	w.reduce(w.max, below)
	w.reduce(w.min, above)
	w.moveOne(below.AsX(), at(around, 0))
	w.moveOne(above.AsX(), at(around, w.bytes))
	Store(count, ReturnIndex(0))
	finish()
}

// clamp brings r between 0 and most.
func clamp(r reg.Register, most int) {
	end := zero()
	CMPQ(r, end)
	CMOVQLT(end, r)
	MOVL(U32(most), end.As32())
	CMPQ(r, end)
	CMOVQGT(end, r)
}

// sift moves the marked values to the front and the others to spare. A store
// at the front overwrites only values that were already loaded.
func sift(w width) {
	w.function("sift", "func(values *uint%[1]d, n int, marks *byte, spare *uint%[1]d)")
	from, left, marks, spare := load("values"), load("n"), load("marks"), load("spare")
	front, table, mask := copyOf(from), address(packs[w.bits]), GP64()
	Label("eights")
	CMPQ(left, U8(8))
	JL(LabelRef("last"))
	MOVBQZX(at(marks, 0), mask)
	for half := range 8 / w.lanes {
		v, chosen, all := YMM(), copyOf(mask), U32(1<<w.lanes-1)
		VMOVDQU(at(from, 32*half), v)
		if half > 0 {
			SHRQ(Imm(4), chosen)
		} else if w.lanes < 8 {
			ANDQ(all, chosen)
		}
		w.pack(table, chosen, v, front)
		XORQ(all, chosen)
		w.pack(table, chosen, v, spare)
	}
	INCQ(marks)
	ADDQ(U8(8*w.bytes), from)
	SUBQ(U8(8), left)
	JMP(LabelRef("eights"))

	Label("last")
	TESTQ(left, left)
	JE(LabelRef("done"))
	MOVBQZX(at(marks, 0), mask)
	repeat("ones", left, func() {
		v, bit := XMM(), copyOf(mask)
		w.moveOne(at(from, 0), v)
		w.moveOne(v, at(front, 0))
		w.moveOne(v, at(spare, 0))
		ANDQ(U8(1), bit)
		LEAQ(Mem{Base: front, Index: bit, Scale: uint8(w.bytes)}, front)
		XORQ(U8(1), bit)
		LEAQ(Mem{Base: spare, Index: bit, Scale: uint8(w.bytes)}, spare)
		SHRQ(Imm(1), mask)
		ADDQ(U8(w.bytes), from)
	})
	Label("done")
	finish()
}

// extent finds the least and greatest of the first n values of each column.
func extent(w width) {
	w.function("extent", "func(columns *float%[1]d, stride, dims, n int, box *float%[1]d)")
	column, stride, dims, whole, box := load("columns"), load("stride"), load("dims"), load("n"), load("box")
	rest := copyOf(whole)
	DECQ(whole)
	ANDQ(I8(-w.lanes), whole)
	SUBQ(whole, rest)
	last := w.firstLanes(rest)
	repeat("column", dims, func() {
		least, greatest, v, i := w.spread(at(column, 0)), YMM(), YMM(), zero()
		w.blend(last, Mem{Base: column, Index: whole, Scale: uint8(w.bytes)}, least, least)
		VMOVAPS(least, greatest)
		JMP(LabelRef("test"))
		Label("lanes")
		VMOVUPS(Mem{Base: column, Index: i, Scale: uint8(w.bytes)}, v)
		w.min(v, least, least)
		w.max(v, greatest, greatest)
		ADDQ(U8(w.lanes), i)
		Label("test")
		CMPQ(i, whole)
		JL(LabelRef("lanes"))
		w.reduce(w.min, least)
		w.reduce(w.max, greatest)
		w.moveOne(least.AsX(), at(box, 0))
		w.moveOne(greatest.AsX(), Mem{Base: box, Index: dims, Scale: uint8(w.bytes)})
		ADDQ(U8(w.bytes), box)
		LEAQ(Mem{Base: column, Index: stride, Scale: uint8(w.bytes)}, column)
	})
	finish()
}
