// Repeats generates the assembly of package repeats. Its loops wait on memory,
// so each asks for a value's word long before it needs it.
package main

//go:generate go run . -out ../../repeats/repeats_amd64.s -stubs ../../repeats/repeats_amd64.go -pkg repeats

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const ahead = 32

func main() {
	TEXT("countBMI2", NOSPLIT, "func(filter, values []uint64)")
	Pragma("noescape")
	eachValue(func(_, word Mem, mask GPVirtual) {
		old, both, missing := GP64(), GP64(), GP64()
		MOVQ(word, old)
		RORXQ(U8(32), mask, both)
		ORQ(mask, both)
		ANDNQ(mask, old, missing)
		CMOVQEQ(both, mask)
		ORQ(mask, old)
		MOVQ(old, word)
	})
	RET()

	TEXT("keepBMI2", NOSPLIT, "func(filter, dst, values []uint64) int")
	Pragma("noescape")
	dst, kept := Load(Param("dst").Base(), GP64()), GP64()
	XORQ(kept, kept)
	eachValue(func(value, word Mem, mask GPVirtual) {
		scratch := GP64()
		MOVQ(value, scratch)
		MOVQ(scratch, Mem{Base: dst, Index: kept, Scale: 8})
		MOVL(word.Offset(4), scratch.As32())
		ANDNL(mask.As32(), scratch.As32(), scratch.As32())
		CMPL(scratch.As32(), U8(1))
		ADCQ(U8(0), kept)
	})
	Store(kept, ReturnIndex(0))
	RET()
	Generate()
}

// eachValue emits a loop that gives visit each value, its word and its bits.
func eachValue(visit func(value, word Mem, mask GPVirtual)) {
	filter := Load(Param("filter").Base(), GP64())
	words := Load(Param("filter").Len(), GP64())
	values := Load(Param("values").Base(), GP64())
	n := Load(Param("values").Len(), GP64())
	scatter, i, at := GP64(), GP64(), GP64()
	MOVQ(U64(0x9E3779B97F4A7C15), scatter)
	locate := func(value Mem) Mem {
		MOVQ(value, RDX)
		IMULQ(scatter, RDX)
		MULXQ(words, at, at)
		return Mem{Base: filter, Index: at, Scale: 8}
	}
	XORQ(i, i)
	TESTQ(n, n)
	JZ(LabelRef("done"))

	Label("loop")
	CMPQ(i, n)
	JAE(LabelRef("use"))
	PREFETCHT0(locate(Mem{Base: values, Index: i, Scale: 8}))
	Label("use")
	INCQ(i)
	CMPQ(i, U8(ahead))
	JBE(LabelRef("loop"))
	value := Mem{Base: values, Index: i, Scale: 8, Disp: -8 * (ahead + 1)}
	word, mask := locate(value), GP64()
	XORL(mask.As32(), mask.As32())
	for _, shift := range []uint8{16, 5, 5} {
		SHRQ(U8(shift), RDX)
		BTSL(EDX, mask.As32())
	}
	visit(value, word, mask)
	LEAQ(Mem{Base: n, Disp: ahead}, at)
	CMPQ(i, at)
	JB(LabelRef("loop"))
	Label("done")
}
