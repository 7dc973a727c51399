// Command rays generates the AVX2 kernels of package kernels/rays.
package main

//go:generate go run . -out ../../rays/rays_amd64.s -stubs ../../rays/rays_amd64.go -pkg rays

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorSize = 32

func main() {
	rounding := ConstData("rounding", F64(0x1p-47))
	trace("nearestAVX2", true, rounding)
	trace("anyAVX2", false, rounding)
	extent()
	bin()
	Generate()
}

func function(name, signature string) {
	TEXT(name, 0, signature)
	Pragma("noescape")
}

func integer(name string) reg.Register { return Load(Param(name), GP64()) }
func pointer(name string) Mem          { return Mem{Base: integer(name)} }

// vector returns a new register, which is the instruction's last operand.
func vector(instruction func(...Op), operands ...Op) reg.VecVirtual {
	v := YMM()
	instruction(append(operands, v)...)
	return v
}

func zero() reg.VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func load(from Op) reg.VecVirtual {
	v := YMM()
	VMOVDQU(from, v)
	return v
}

func finish() {
	VZEROUPPER()
	RET()
}

func centreOf(box Mem) reg.VecVirtual {
	centre := XMM()
	VMOVDQU(box, centre)
	VPSUBD(box.Offset(16), centre, centre)
	return centre
}

func nextBox(box Mem, count reg.Register) {
	ADDQ(U8(vectorSize), box.Base)
	DECQ(count)
	JNZ(LabelRef("box"))
}

func extent() {
	function("extentAVX2", "func(boxes *int32, count int, around, least, greatest *int32)")
	box, count := pointer("boxes"), integer("count")
	around, least, greatest := load(box), centreOf(box), centreOf(box)
	Label("box")
	centre := centreOf(box)
	VPMINSD(box, around, around)
	VPMINSD(centre, least, least)
	VPMAXSD(centre, greatest, greatest)
	nextBox(box, count)
	VMOVDQU(around, pointer("around"))
	VMOVDQU(least, pointer("least"))
	VMOVDQU(greatest, pointer("greatest"))
	finish()
}

func bin() {
	const axisSize = 32 * vectorSize
	step := GLOBL("countStep", RODATA|NOPTR)
	for lane := range 8 {
		DATA(4*lane, U32(lane/7))
	}
	function("binAVX2", "func(boxes *int32, count int, bins, base *int32, scale *float32)")
	box, count, bins := pointer("boxes"), integer("count"), integer("bins")
	base, scale, one := pointer("base"), pointer("scale"), load(step)
	Label("box")
	whole, place := load(box), centreOf(box)
	VPSUBD(base, place, place)
	VCVTDQ2PS(place, place)
	VMULPS(scale, place, place)
	VCVTTPS2DQ(place, place)
	VPSLLD(U8(5), place, place)
	for axis := range 3 {
		offset := GP64()
		VPEXTRD(U8(axis), place, offset.As32())
		at := Mem{Base: bins, Index: offset, Scale: 1, Disp: axis * axisSize}
		grown := vector(VPMINSD, at, whole)
		VPSUBD(one, grown, grown)
		VMOVDQU(grown, at)
	}
	nextBox(box, count)
	finish()
}
