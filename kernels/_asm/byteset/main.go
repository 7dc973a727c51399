// Byteset generates the assembly of package byteset, after Langdale and Lemire,
// "Parsing gigabytes of JSON per second", 2019.
package main

//go:generate go run . -out ../../byteset/byteset_amd64.s -stubs ../../byteset/byteset_amd64.go -pkg byteset

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

func main() {
	mark()
	positions()
	offsets()
	Generate()
}

// eachMark emits a loop over the parameter marks.
func eachMark(body func(mark Mem)) {
	mark, left := Mem{Base: Load(Param("marks").Base(), GP64())}, Load(Param("marks").Len(), GP64())
	TESTQ(left, left)
	JZ(LabelRef("done"))
	Label("mark")
	body(mark)
	ADDQ(U8(8), mark.Base)
	DECQ(left)
	JNZ(LabelRef("mark"))
	Label("done")
}

func mark() {
	TEXT("markAVX2", NOSPLIT, "func(marks []uint64, text string, rows *[16]byte, beyond uint32)")
	Pragma("noescape")
	text := Mem{Base: Load(Param("text").Base(), GP64())}
	rows, columns, powers := YMM(), YMM(), GP64()
	VBROADCASTI128(Mem{Base: Load(Param("rows"), GP64())}, rows)
	MOVQ(U64(0x8040201008040201), powers)
	VMOVQ(powers, columns.AsX())
	VPBROADCASTQ(columns.AsX(), columns)
	beyond, nibble := spread.Bytes(Load(Param("beyond"), GP32())), spread.Bytes(spread.Number(15))
	eachMark(func(mark Mem) {
		for half := range 2 {
			bytes, row, column, found := YMM(), YMM(), YMM(), GP32()
			VMOVDQU(text.Offset(32*half), bytes)
			VPSHUFB(bytes, rows, row) // 0 beyond ASCII
			VPSRLW(U8(4), bytes, column)
			VPAND(nibble, column, column)
			VPSHUFB(column, columns, column)
			VPAND(column, row, row)
			VPCMPEQB(column, row, row)
			VPAND(beyond, bytes, bytes)
			VPOR(bytes, row, row)
			VPMOVMSKB(row, found)
			MOVL(found, mark.Offset(4*half))
		}
		ADDQ(U8(64), text.Base)
	})
	VZEROUPPER()
	RET()
}

func positions() {
	TEXT("positionsBMI", NOSPLIT, "func(out []int, marks []uint64, base int) int")
	Pragma("noescape")
	out, base, n := Load(Param("out").Base(), GP64()), Load(Param("base"), GP64()), GP64()
	XORQ(n, n)
	eachMark(func(mark Mem) {
		bits, count, next := GP64(), GP64(), Mem{Base: GP64()}
		MOVQ(mark, bits)
		LEAQ(Mem{Base: out, Index: n, Scale: 8}, next.Base)
		POPCNTQ(bits, count)
		ADDQ(count, n)
		Comment("Write more than most marks have; the next overwrites the surplus.")
		const atOnce = 12
		Label("bits")
		for i := range atOnce {
			at := GP64()
			TZCNTQ(bits, at)
			ADDQ(base, at)
			MOVQ(at, next.Offset(8*i))
			BLSRQ(bits, bits)
		}
		LEAQ(next.Offset(8*atOnce), next.Base)
		JNZ(LabelRef("bits"))
		ADDQ(U8(64), base)
	})
	Store(n, ReturnIndex(0))
	RET()
}

// offsets looks up the positions of the bits in each byte of the marks.
func offsets() {
	table := GLOBL("bitsOfByte", RODATA|NOPTR)
	for b := range 256 {
		var places uint64
		for bit := 7; bit >= 0; bit-- {
			if b>>bit&1 != 0 {
				places = places<<8 | uint64(bit)
			}
		}
		DATA(8*b, U64(places))
	}
	TEXT("offsetsAVX2", NOSPLIT, "func(out []int32, marks []uint64) int")
	Pragma("noescape")
	out, places, n := Load(Param("out").Base(), GP64()), GP64(), GP64()
	LEAQ(table, places)
	XORQ(n, n)
	base, step := YMM(), YMM()
	VPCMPEQD(Y15, Y15, step)
	VPSRLD(U8(31), step, step)
	VPSLLD(U8(3), step, step)
	VPXOR(step, step, base)
	eachMark(func(mark Mem) {
		// All loads come first, so that none waits to learn where a store goes.
		var found [8]VecVirtual
		var bits [8]GPVirtual
		for i := range found {
			found[i], bits[i] = YMM(), GP64()
			MOVBQZX(mark.Offset(i), bits[i])
			VPMOVZXBD(Mem{Base: places, Index: bits[i], Scale: 8}, found[i])
		}
		for i := range found {
			VPADDD(base, found[i], found[i])
			VPADDD(step, base, base)
			VMOVDQU(found[i], Mem{Base: out, Index: n, Scale: 4})
			POPCNTQ(bits[i], bits[i])
			ADDQ(bits[i], n)
		}
	})
	Store(n, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
