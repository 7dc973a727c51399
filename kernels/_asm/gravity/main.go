// Command gravity generates the AVX2 kernels of package kernels/gravity.
package main

//go:generate go run . -out ../../gravity/gravity_amd64.s -stubs ../../gravity/gravity_amd64.go -pkg gravity

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectorSize = 32
	rowVectors = 4
	rowSize    = rowVectors * vectorSize
)

func main() {
	constants := GLOBL("constants", RODATA|NOPTR)
	for i, x := range []float64{1, 0.5, 0.375, 1.5} {
		for lane := range 4 {
			DATA(i*vectorSize+8*lane, F64(x))
		}
	}
	pull("pullAVX2", constants, false)
	pull("pullSoftAVX2", constants, true)
	apply()
	twist()
	gather()
	total()
	Generate()
}

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func integer(name string) reg.Register { return Load(Param(name), GP64()) }
func pointer(name string) Mem          { return Mem{Base: integer(name)} }

func load(from Op) reg.VecVirtual {
	v := YMM()
	VMOVUPD(from, v)
	return v
}

func broadcast(from Op) reg.VecVirtual {
	v := YMM()
	VBROADCASTSD(from, v)
	return v
}

func zero() reg.VecVirtual {
	v := YMM()
	VXORPD(v, v, v)
	return v
}

func product(a, b Op) reg.VecVirtual {
	v := YMM()
	VMULPD(a, b, v)
	return v
}

func repeat(counter reg.Register, label string) {
	DECQ(counter)
	JNZ(LabelRef(label))
}

func finish() {
	VZEROUPPER()
	RET()
}

// pull has four targets in lanes, and takes one source at a time.
func pull(name string, constants Mem, soft bool) {
	function(name, "func(probe, bodies *float64, spans *int32, count int)")
	probe, bodies, spans, count := pointer("probe"), integer("bodies"), pointer("spans"), integer("count")
	vector := func(m Mem, i int) Mem { return m.Offset(i * vectorSize) }
	one, none := load(constants), zero()
	sums := []reg.VecVirtual{zero(), zero(), zero(), zero()}
	body, end := Mem{Base: GP64()}, GP64()

	Label("span")
	for i, bound := range []reg.Register{body.Base, end} {
		MOVLQSX(spans.Offset(4*i), bound)
		SHLQ(U8(5), bound)
		ADDQ(bodies, bound)
	}
	Label("body")
	var steps [3]reg.VecVirtual
	for axis := range steps {
		steps[axis] = broadcast(body.Offset(8 * axis))
		VSUBPD(vector(probe, axis), steps[axis], steps[axis])
	}
	square := product(steps[0], steps[0])
	VFMADD231PD(steps[1], steps[1], square)
	VFMADD231PD(steps[2], steps[2], square)
	apart, depth, inverse := YMM(), YMM(), YMM()
	VCMPPD(U8(4), none, square, apart) // not equal
	if soft {
		VMOVAPD(square, depth)
		VMAXPD(vector(probe, 3), square, square)
		VSUBPD(depth, square, depth)
	}
	VSQRTPD(square, inverse)
	VDIVPD(inverse, one, inverse)
	VANDPD(apart, inverse, inverse)
	potential := product(broadcast(body.Offset(24)), inverse)
	VMULPD(inverse, inverse, inverse)
	force := product(potential, inverse)
	if soft {
		VMULPD(inverse, depth, depth)
		factor := load(vector(constants, 2))
		VFMADD213PD(vector(constants, 1), depth, factor)
		VFMADD213PD(one, depth, factor)
		VMULPD(factor, potential, potential)
		VFMADD132PD(vector(constants, 3), one, depth)
		VMULPD(depth, force, force)
	}
	for axis, step := range steps {
		VFMADD231PD(step, force, sums[axis])
	}
	VSUBPD(potential, sums[3], sums[3])
	ADDQ(U8(32), body.Base)
	CMPQ(body.Base, end)
	JB(LabelRef("body"))
	ADDQ(U8(8), spans.Base)
	repeat(count, "span")

	for i, sum := range sums {
		VMOVUPD(sum, vector(probe, 4+i))
	}
	finish()
}

func apply() {
	function("applyAVX2", "func(dst, src, factors *float64, offsets, lengths *int32, rows int)")
	dst, src, factors := pointer("dst"), integer("src"), pointer("factors")
	offsets, lengths, rows := pointer("offsets"), pointer("lengths"), integer("rows")
	left, row := GP64(), Mem{Base: GP64()}

	Label("row")
	sums := [rowVectors]reg.VecVirtual{zero(), zero(), zero(), zero()}
	MOVLQSX(lengths, left)
	TESTQ(left, left)
	JZ(LabelRef("store"))
	Label("term")
	MOVLQSX(offsets, row.Base)
	ADDQ(src, row.Base)
	factor := broadcast(factors)
	for i, sum := range sums {
		VFMADD231PD(row.Offset(i*vectorSize), factor, sum)
	}
	ADDQ(U8(4), offsets.Base)
	ADDQ(U8(8), factors.Base)
	repeat(left, "term")
	Label("store")
	for i, sum := range sums {
		VMOVUPD(sum, dst.Offset(i*vectorSize))
	}
	ADDQ(U32(rowSize), dst.Base)
	ADDQ(U8(4), lengths.Base)
	repeat(rows, "row")
	finish()
}

// times returns the complex product of a and b.
func times(aRe, aIm, bRe, bIm Op) (re, im reg.VecVirtual) {
	re, im = product(aRe, bRe), product(aRe, bIm)
	VFNMADD231PD(aIm, bIm, re)
	VFMADD231PD(aIm, bRe, im)
	return re, im
}

// twist does one vector of lanes at a time, to keep its factors in registers.
func twist() {
	function("twistAVX2", "func(rows, turn *float64, degrees int)")
	rows, turn, degrees := integer("rows"), pointer("turn"), integer("degrees")
	vectors, orders, left, row := GP64(), GP64(), GP64(), Mem{Base: GP64()}
	MOVQ(U32(rowVectors), vectors)

	Label("vector")
	ratio := load(turn.Offset(2 * rowSize))
	stepRe, stepIm := product(turn, ratio), product(turn.Offset(rowSize), ratio)
	firstRe, firstIm := load(turn.Offset(3*rowSize)), zero()
	MOVQ(rows, row.Base)
	MOVQ(degrees, orders)
	Label("order")
	factorRe, factorIm := load(firstRe), load(firstIm)
	MOVQ(orders, left)
	Label("degree")
	re, im := times(load(row), load(row.Offset(rowSize)), factorRe, factorIm)
	VMOVUPD(re, row)
	VMOVUPD(im, row.Offset(rowSize))
	VMULPD(ratio, factorRe, factorRe)
	VMULPD(ratio, factorIm, factorIm)
	ADDQ(U32(2*rowSize), row.Base)
	repeat(left, "degree")
	re, im = times(stepRe, stepIm, firstRe, firstIm)
	VMOVAPD(re, firstRe)
	VMOVAPD(im, firstIm)
	repeat(orders, "order")
	ADDQ(U8(vectorSize), rows)
	ADDQ(U8(vectorSize), turn.Base)
	repeat(vectors, "vector")
	finish()
}

// gather transposes two numbers at a time from each of four sources.
func gather() {
	function("gatherAVX2", "func(rows *float64, sources *[4]*float64, pairs int)")
	rows, sources, pairs := pointer("rows"), pointer("sources"), integer("pairs")
	at := GP64()
	XORQ(at, at)
	var from [4]Mem
	for i := range from {
		from[i] = Mem{Base: GP64(), Index: at, Scale: 1}
		MOVQ(sources.Offset(8*i), from[i].Base)
	}
	Label("pair")
	halves, row := []reg.VecVirtual{YMM(), YMM()}, YMM()
	for i, half := range halves {
		VMOVUPD(from[i], half.AsX())
		VINSERTF128(U8(1), from[i+2], half, half)
	}
	VUNPCKLPD(halves[1], halves[0], row)
	VMOVUPD(row, rows)
	VUNPCKHPD(halves[1], halves[0], row)
	VMOVUPD(row, rows.Offset(rowSize))
	ADDQ(U8(16), at)
	ADDQ(U32(2*rowSize), rows.Base)
	repeat(pairs, "pair")
	finish()
}

func total() {
	function("totalAVX2", "func(dst, rows *float64, pairs int)")
	dst, rows, pairs := pointer("dst"), pointer("rows"), integer("pairs")
	Label("pair")
	sums, high := []reg.VecVirtual{load(rows), load(rows.Offset(rowSize))}, XMM()
	for i, sum := range sums {
		for v := 1; v < rowVectors; v++ {
			VADDPD(rows.Offset(i*rowSize+v*vectorSize), sum, sum)
		}
	}
	VHADDPD(sums[1], sums[0], sums[0])
	VEXTRACTF128(U8(1), sums[0], high)
	VADDPD(sums[0].AsX(), high, high)
	VADDPD(dst, high, high)
	VMOVUPD(high, dst)
	ADDQ(U8(16), dst.Base)
	ADDQ(U32(2*rowSize), rows.Base)
	repeat(pairs, "pair")
	finish()
}
