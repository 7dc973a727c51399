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
	for _, w := range []width{single, double} {
		for _, n := range []norm{squares, absolutes, greatest} {
			keys(w, n)
		}
	}
	Generate()
}

// A width is the instructions for one type of coordinate.
type width struct {
	bits, bytes, lanes int

	add, sub, mul, max, min, mulAdd, compare func(...Op)
	broadcast, signs                         func(from, to Op)
}

var (
	single = width{
		bits: 32, bytes: 4, lanes: 8,
		add: VADDPS, sub: VSUBPS, mul: VMULPS, max: VMAXPS, min: VMINPS, mulAdd: VFMADD231PS, compare: VCMPPS,
		broadcast: func(from, to Op) { VBROADCASTSS(from, to) }, signs: VMOVMSKPS,
	}
	double = width{
		bits: 64, bytes: 8, lanes: 4,
		add: VADDPD, sub: VSUBPD, mul: VMULPD, max: VMAXPD, min: VMINPD, mulAdd: VFMADD231PD, compare: VCMPPD,
		broadcast: func(from, to Op) { VBROADCASTSD(from, to) }, signs: VMOVMSKPD,
	}
)

// function starts a function, with name followed by the width's bits. In
// signature, %[1]d stands for those bits.
func (w width) function(name, signature string) {
	TEXT(fmt.Sprint(name, w.bits), NOSPLIT, fmt.Sprintf(signature, w.bits))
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
