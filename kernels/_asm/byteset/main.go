// Byteset generates the assembly of package byteset, after Langdale and Lemire,
// "Parsing gigabytes of JSON per second", 2019.
package main

//go:generate go run . -out ../../byteset/byteset_amd64.s -stubs ../../byteset/byteset_amd64.go -pkg byteset

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

func main() {
	mark()
	positions()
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
