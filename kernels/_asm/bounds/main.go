// Command bounds generates the AVX2 kernels of package kernels/bounds, each for
// cells of a byte and of a float32. A block is 32 rows: one vector of bytes, or
// four of floats.
package main

//go:generate go run . -out ../../bounds/bounds_amd64.s -stubs ../../bounds/bounds_amd64.go -pkg bounds

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	block      = 32
	vectorSize = 32
)

func main() {
	for _, c := range []cell{{"Bytes", "uint8", 1}, {"Floats", "float32", 4}} {
		sift(c)
		eliminate(c)
	}
	Generate()
}

// A cell is a type of stored distance. Its size is also the vectors in a block.
type cell struct {
	name, typ string
	size      int
}

func (c cell) function(name, signature string) {
	TEXT(name+c.name, NOSPLIT, fmt.Sprintf(signature, c.typ))
	Pragma("noescape")
}

func (c cell) broadcast(from Op) reg.VecVirtual {
	v := YMM()
	if c.size == 1 {
		VPBROADCASTB(from, v)
	} else {
		VBROADCASTSS(from, v)
	}
	return v
}

func (c cell) parameter(name string) reg.VecVirtual {
	address, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return c.broadcast(address.Addr)
}

// raise lifts bound to the gap between the rings from low to high and a window.
func (c cell) raise(bound reg.VecVirtual, low, high Op, windowLow, windowHigh reg.VecVirtual) {
	above, below := YMM(), YMM()
	VMOVDQU(low, above)
	if c.size == 1 {
		VPSUBUSB(windowHigh, above, above)
		VPSUBUSB(high, windowLow, below)
	} else {
		VSUBPS(windowHigh, above, above)
		VSUBPS(high, windowLow, below)
	}
	c.max(above, below)
	c.max(below, bound)
}

// max compares floats as integers: into is never negative where that matters,
// and a negative float is a negative integer.
func (c cell) max(from Op, into reg.VecVirtual) {
	if c.size == 1 {
		VPMAXUB(from, into, into)
	} else {
		VPMAXSD(from, into, into)
	}
}

// beyond returns lanes that are all ones where bound exceeds limit.
func (c cell) beyond(bound, limit reg.VecVirtual) reg.VecVirtual {
	v := YMM()
	if c.size == 1 {
		zero := zeroed()
		VPSUBUSB(limit, bound, v)
		VPCMPEQB(zero, v, v)
		VPCMPEQB(zero, v, v)
	} else {
		VPCMPGTD(limit, bound, v)
	}
	return v
}

// within returns a bit for each row of a block whose bound is at most limit.
func (c cell) within(bounds []reg.VecVirtual, limit reg.VecVirtual) reg.GPVirtual {
	mask := GP32()
	if c.size == 1 {
		least := YMM()
		VPMINUB(limit, bounds[0], least)
		VPCMPEQB(least, bounds[0], least)
		VPMOVMSKB(least, mask)
		return mask
	}
	VMOVMSKPS(c.beyond(bounds[0], limit), mask)
	for i := 1; i < len(bounds); i++ {
		part := GP32()
		VMOVMSKPS(c.beyond(bounds[i], limit), part)
		SHLL(U8(8*i), part)
		ORL(part, mask)
	}
	NOTL(mask)
	return mask
}

func load(name string) reg.Register { return Load(Param(name), GP64()) }

func zeroed() reg.VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func sift(c cell) {
	c.function("sift", "func(low, high *%[1]s, rows int, windows *%[1]s, columns int, limit %[1]s, out *%[1]s, alive *uint32)")
	low, high, rowsLeft := load("low"), load("high"), load("rows")
	out, alive, limit := load("out"), load("alive"), c.parameter("limit")
	stride := GP64()
	IMUL3Q(U32(c.size), rowsLeft, stride)

	Label("block")
	bounds := make([]reg.VecVirtual, c.size)
	for i := range bounds {
		bounds[i] = zeroed()
	}
	// Rows past the end belong to the next column, and must not keep a block alive.
	valid, count := GP32(), GP64()
	MOVL(U32(block), count.As32())
	CMPQ(rowsLeft, count)
	CMOVQLT(rowsLeft, count)
	MOVL(U32(1<<block-1), valid)
	BZHIL(count.As32(), valid, valid)
	window, columnsLeft, offset := load("windows"), load("columns"), GP64()
	XORL(offset.As32(), offset.As32())
	column := func() {
		windowLow, windowHigh := c.broadcast(Mem{Base: window}), c.broadcast(Mem{Base: window, Disp: c.size})
		for i, bound := range bounds {
			at := Mem{Index: offset, Scale: 1, Disp: i * vectorSize}
			lows, highs := at, at
			lows.Base, highs.Base = low, high
			c.raise(bound, lows, highs, windowLow, windowHigh)
		}
		ADDQ(U8(2*c.size), window)
		ADDQ(stride, offset)
	}

	// A block is dropped once all its rows are out; that is asked every few columns.
	run := 8
	if c.size > 1 {
		run = 4
	}
	Label("run")
	CMPQ(columnsLeft, U8(run))
	JLT(LabelRef("rest"))
	for range run {
		column()
	}
	SUBQ(U8(run), columnsLeft)
	TESTL(c.within(bounds, limit), valid)
	JNE(LabelRef("run"))
	MOVL(U32(0), Mem{Base: alive})
	JMP(LabelRef("next"))

	Label("rest")
	DECQ(columnsLeft)
	JS(LabelRef("store"))
	column()
	JMP(LabelRef("rest"))

	Label("store")
	ANDL(c.within(bounds, limit), valid)
	MOVL(valid, Mem{Base: alive})
	for i, bound := range bounds {
		VMOVDQU(bound, Mem{Base: out, Disp: i * vectorSize})
	}

	Label("next")
	for _, pointer := range []reg.Register{low, high, out} {
		ADDQ(U32(block*c.size), pointer)
	}
	ADDQ(U8(4), alive)
	SUBQ(U8(block), rowsLeft)
	JGT(LabelRef("block"))
	VZEROUPPER()
	RET()
}

func eliminate(c cell) {
	c.function("eliminate", "func(row *%[1]s, low, high, limit %[1]s, bounds *%[1]s, scores *uint32, blocks *int32, count int, least *uint32) (out int)")
	row, bounds, scores, blocks, count, least := load("row"), load("bounds"), load("scores"), load("blocks"), load("count"), load("least")
	low, high, limit := c.parameter("low"), c.parameter("high"), c.parameter("limit")
	ones, out := YMM(), zeroed()
	VPCMPEQD(ones, ones, ones)

	Label("block")
	first := GP64()
	MOVLQSX(Mem{Base: blocks}, first)
	SHLQ(U8(5), first)
	lowest := YMM()
	VMOVDQA(ones, lowest)
	score := func(quarter int, square, dead reg.VecVirtual, add func(...Op)) {
		at, old := Mem{Base: scores, Index: first, Scale: 4, Disp: quarter * vectorSize}, YMM()
		VMOVDQU(at, old)
		add(old, square, square)
		VPMAXUD(old, square, square) // what is out stays out
		VPOR(dead, square, square)
		VMOVDQU(square, at)
		VPMINUD(square, lowest, lowest)
		VPCMPEQD(ones, square, square)
		VPSUBD(square, out, out)
	}
	for i := range c.size {
		at := Mem{Index: first, Scale: uint8(c.size), Disp: i * vectorSize}
		cells, stored := at, at
		cells.Base, stored.Base = row, bounds
		gap, bound := zeroed(), YMM()
		c.raise(gap, cells, cells, low, high)
		VMOVDQU(stored, bound)
		c.max(gap, bound)
		VMOVDQU(bound, stored)
		dead := c.beyond(bound, limit)
		if c.size > 1 {
			VMULPS(gap, gap, gap)
			score(i, gap, dead, VADDPS)
			continue
		}
		for quarter := range 4 {
			square, wideDead := YMM(), YMM()
			VPMOVZXBD(eighth(gap, quarter), square)
			VPMADDWD(square, square, square)
			VPMOVSXBD(eighth(dead, quarter), wideDead)
			score(quarter, square, wideDead, VPADDD)
		}
	}
	VMOVD(fold(lowest, VPMINUD), Mem{Base: least})
	ADDQ(U8(4), blocks)
	ADDQ(U8(4), least)
	DECQ(count)
	JNE(LabelRef("block"))

	total := GP64()
	VMOVD(fold(out, VPADDD), total.As32())
	Store(total, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// eighth returns a register that starts with the i-th eight bytes of v.
func eighth(v reg.VecVirtual, i int) Op {
	if i == 0 {
		return v.AsX()
	}
	moved := YMM()
	VPERMQ(U8(i), v, moved)
	return moved.AsX()
}

// fold joins the eight 32-bit lanes of v in the first.
func fold(v reg.VecVirtual, join func(...Op)) reg.VecVirtual {
	folded, other := XMM(), XMM()
	VEXTRACTI128(U8(1), v, other)
	join(v.AsX(), other, folded)
	for _, shuffle := range []uint8{0b1110, 0b01} {
		VPSHUFD(U8(shuffle), folded, other)
		join(other, folded, folded)
	}
	return folded
}
