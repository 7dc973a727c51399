package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An array is a pointer parameter, seen at the place that a loop has reached.
type array struct {
	width
	Mem
}

// open returns the array with the given name, at the place i.
func (w width) open(name string, i reg.Register) array {
	return array{w, Mem{Base: load(name), Index: i, Scale: uint8(w.bytes)}}
}

// eachFour runs body with i at each fourth of n places, a positive multiple of four.
func eachFour(i reg.Register, body func()) {
	n := load("n")
	Label("four")
	body()
	ADDQ(U8(4), i)
	CMPQ(i, n)
	JL(LabelRef("four"))
}

// read returns four values in float64.
func (a array) read() reg.VecVirtual {
	v := YMM()
	if a.bits == 32 {
		VCVTPS2PD(a.Mem, v)
	} else {
		VMOVUPD(a.Mem, v)
	}
	return v
}

// write stores four values from float64, and may overwrite them.
func (a array) write(v reg.VecVirtual) {
	if a.bits == 32 {
		VCVTPD2PSY(v, v.AsX())
		VMOVUPS(v.AsX(), a.Mem)
	} else {
		VMOVUPD(v, a.Mem)
	}
}

// place writes row·scale − centre.
func place(from, to width) {
	from.function(to.name("place")+"From", fmt.Sprintf("func(dst *float%d, row *float%%[1]d, centre *float64, n int, scale float64)", to.bits))
	i, scale := zero(), double.spread(parameter("scale"))
	dst, row, centre := to.open("dst", i), from.open("row", i), double.open("centre", i)
	eachFour(i, func() {
		x := row.read()
		VMULPD(scale, x, x)
		VSUBPD(centre.Mem, x, x)
		dst.write(x)
	})
	finish()
}

// accumulate adds row·scale to sums.
func accumulate(w width) {
	w.function("accumulate", "func(sums *float64, row *float%[1]d, n int, scale float64)")
	i, scale := zero(), double.spread(parameter("scale"))
	sums, row := double.open("sums", i), w.open("row", i)
	eachFour(i, func() {
		x := row.read()
		VMULPD(scale, x, x)
		VADDPD(sums.Mem, x, x)
		sums.write(x)
	})
	finish()
}

// divide writes row/by.
func divide(w width) {
	w.function("divide", "func(dst *float64, row *float%[1]d, n int, by float64)")
	i, by := zero(), double.spread(parameter("by"))
	dst, row := double.open("dst", i), w.open("row", i)
	eachFour(i, func() {
		x := row.read()
		VDIVPD(by, x, x)
		dst.write(x)
	})
	finish()
}

// reflectRow takes vi·w + wi·v from row, adds ui·row to p, and returns row·u.
func reflectRow() {
	TEXT("reflectRow", NOSPLIT, "func(row, v, w, u, p *float64, n int, vi, wi, ui float64) float64")
	Pragma("noescape")
	i, total := zero(), zeroed()
	vi, wi, ui := double.spread(parameter("vi")), double.spread(parameter("wi")), double.spread(parameter("ui"))
	row, v, w, u, p := double.open("row", i), double.open("v", i), double.open("w", i), double.open("u", i), double.open("p", i)
	eachFour(i, func() {
		x, term := row.read(), YMM()
		VFNMADD231PD(w.Mem, vi, x)
		VFNMADD231PD(v.Mem, wi, x)
		row.write(x)
		VMULPD(u.Mem, x, term) // an addition alone is a shorter chain
		VADDPD(term, total, total)
		VFMADD213PD(p.Mem, ui, x)
		p.write(x)
	})
	double.reduce(VADDPD, total)
	Store(total.AsX(), ReturnIndex(0))
	finish()
}
