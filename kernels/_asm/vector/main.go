// Command vector generates the AVX2 kernels of package kernels/vector. Each is
// written once, for both widths of coordinate and for every norm.
package main

//go:generate go run . -out ../../vector/vector_amd64.s -stubs ../../vector/vector_amd64.go -pkg vector

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	declareTables()
	norms := []norm{squares, absolutes, greatest}
	for _, w := range []width{single, double} {
		for _, n := range norms {
			keys(w, n)
			descend(w, n)
		}
		mark(w)
		sift(w)
		extent(w)
		multiply(w)
		overlapping(w)
		leastGrowth(w)
		overlapGrowth(w)
		pageExtent(w)
		place(w, single)
		place(w, double)
		accumulate(w)
		divide(w)
	}
	for _, n := range norms {
		partial(n)
	}
	boxKeys()
	sortPage()
	gaussian()
	spreadPlane()
	gatherPlane()
	reflectRow()
	Generate()
}

// A width is the instructions for one type of coordinate.
type width struct {
	bits, bytes, lanes int

	add, sub, mul, max, min, mulAdd, compare, moveOne func(...Op)
	broadcast, signs                                  func(from, to Op)
	blend                                             func(mask, set, unset, to Op)
}

var (
	single = width{
		bits: 32, bytes: 4, lanes: 8,
		add: VADDPS, sub: VSUBPS, mul: VMULPS, max: VMAXPS, min: VMINPS, mulAdd: VFMADD231PS, compare: VCMPPS,
		broadcast: func(from, to Op) { VBROADCASTSS(from, to) }, signs: VMOVMSKPS, moveOne: VMOVSS, blend: VBLENDVPS,
	}
	double = width{
		bits: 64, bytes: 8, lanes: 4,
		add: VADDPD, sub: VSUBPD, mul: VMULPD, max: VMAXPD, min: VMINPD, mulAdd: VFMADD231PD, compare: VCMPPD,
		broadcast: func(from, to Op) { VBROADCASTSD(from, to) }, signs: VMOVMSKPD, moveOne: VMOVSD, blend: VBLENDVPD,
	}
)

func (w width) name(stem string) string { return fmt.Sprint(stem, w.bits) }

// function starts a function, with name followed by the width's bits. In
// signature, %[1]d stands for those bits.
func (w width) function(name, signature string) {
	TEXT(w.name(name), NOSPLIT, fmt.Sprintf(signature, w.bits))
	Pragma("noescape")
}

// magnitudeMask returns lanes with every bit set but the sign.
func (w width) magnitudeMask() reg.VecVirtual {
	mask := YMM()
	VPCMPEQD(mask, mask, mask)
	if w.bits == 32 {
		VPSRLD(Imm(1), mask, mask)
	} else {
		VPSRLQ(Imm(1), mask, mask)
	}
	return mask
}

// A norm is a way to fold differences into a key.
type norm string

const (
	squares   norm = "Squares"
	absolutes norm = "Absolutes"
	greatest  norm = "Greatest"
)

// join is the instruction that merges two partial keys.
func (n norm) join(w width) func(...Op) {
	if n == greatest {
		return w.max
	}
	return w.add
}

// fold adds a difference, which it may overwrite, to a key in a filter.
func (n norm) fold(w width, difference, magnitude, key Op) {
	if n == squares {
		w.mulAdd(difference, difference, key)
		return
	}
	VANDPS(magnitude, difference, difference)
	n.join(w)(difference, key, key)
}

// spread returns lanes that all hold the value at from.
func (w width) spread(from Op) reg.VecVirtual {
	v := YMM()
	w.broadcast(from, v)
	return v
}

// reduce joins the lanes of v, and leaves the result in each of them.
func (w width) reduce(join func(...Op), v reg.VecVirtual) {
	other := YMM()
	VPERM2F128(Imm(1), v, v, other)
	join(other, v, v)
	VPERMILPS(Imm(0x4e), v, other)
	join(other, v, v)
	if w.bits == 32 {
		VPERMILPS(Imm(0xb1), v, other)
		join(other, v, v)
	}
}

// firstLanes returns a mask of the first count lanes, for count up to w.lanes.
func (w width) firstLanes(count reg.Register) reg.VecVirtual {
	mask, back := YMM(), copyOf(count)
	NEGQ(back)
	VMOVUPS(Mem{Base: address(onesThenZeros), Index: back, Scale: uint8(w.bytes), Disp: 32}, mask)
	return mask
}

// Predicates of the comparisons. Each is false for a NaN.
const (
	equal   = U8(0x00)
	atMost  = U8(0x12)
	atLeast = U8(0x1d)
)

func vectors(count int, each func() reg.VecVirtual) []reg.VecVirtual {
	all := make([]reg.VecVirtual, count)
	for i := range all {
		all[i] = each()
	}
	return all
}

func parameter(name string) Mem {
	resolved, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func address(table Mem) reg.GPVirtual {
	r := GP64()
	LEAQ(table, r)
	return r
}

// repeat runs body as many times as count says, which is at least once.
func repeat(label string, count Op, body func()) {
	left := copyOf(count)
	Label(label)
	body()
	DECQ(left)
	JNE(LabelRef(label))
}

func load(name string) reg.Register { return Load(Param(name), GP64()) }

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func zeroed() reg.VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func zero() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func copyOf(from Op) reg.GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

func finish() {
	VZEROUPPER()
	RET()
}
