// Tally generates the assembly of package tally.
package main

//go:generate go run . -out ../../tally/tally_amd64.s -stubs ../../tally/tally_amd64.go -pkg tally

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	add()
	reached()
	Generate()
}

// carry adds b and c to sum, bit by bit, and returns the carries.
func carry(sum, b, c VecVirtual) VecVirtual {
	differ, carries := YMM(), YMM()
	VPXOR(b, c, differ)
	VPAND(b, c, carries)
	VPAND(differ, sum, b)
	VPOR(b, carries, carries)
	VPXOR(differ, sum, sum)
	return carries
}

func load(m Mem) VecVirtual {
	v := YMM()
	VMOVDQU(m, v)
	return v
}

func add() {
	TEXT("addAVX2", NOSPLIT, "func(counts *uint64, planes, words int, sets *[8][]uint64)")
	Pragma("noescape")
	counts, sets := Load(Param("counts"), GP64()), Load(Param("sets"), GP64())
	var set [8]GPVirtual
	for i := range set {
		set[i] = GP64()
		MOVQ(Mem{Base: sets, Disp: 24 * i}, set[i])
	}
	words, at := Load(Param("words"), GP64()), GP64()
	XORQ(at, at)

	Label("block")
	var low [3]VecVirtual
	for i := range low {
		low[i] = load(Mem{Base: counts, Disp: 32 * i})
	}
	var sum func(first, level int) VecVirtual
	sum = func(first, level int) VecVirtual {
		if level < 0 {
			return load(Mem{Base: set[first], Index: at, Scale: 8})
		}
		return carry(low[level], sum(first, level-1), sum(first+1<<level, level-1))
	}
	carries := sum(0, 2)
	for i := range low {
		VMOVDQU(low[i], Mem{Base: counts, Disp: 32 * i})
	}
	ADDQ(U8(3*32), counts)
	left := Load(Param("planes"), GP64())
	Label("plane")
	plane, next := load(Mem{Base: counts}), YMM()
	VPXOR(plane, carries, next)
	VMOVDQU(next, Mem{Base: counts})
	VPAND(plane, carries, carries)
	ADDQ(U8(32), counts)
	DECQ(left)
	CMPQ(left, U8(3))
	JG(LabelRef("plane"))
	ADDQ(U8(4), at)
	CMPQ(at, words)
	JL(LabelRef("block"))
	VZEROUPPER()
	RET()
}

func reached() {
	TEXT("reachedAVX2", NOSPLIT, "func(blocks *int32, fresh, taken []uint64, counts *uint64, planes int, clearBits *[32]int64) int")
	Pragma("noescape")
	blocks, counts := Load(Param("blocks"), GP64()), Load(Param("counts"), GP64())
	fresh, taken := Load(Param("fresh").Base(), GP64()), Load(Param("taken").Base(), GP64())
	words, planes := Load(Param("taken").Len(), GP64()), Load(Param("planes"), GP64())
	clearBits, at, found := Load(Param("clearBits"), GP64()), GP64(), GP64()
	XORQ(at, at)
	XORQ(found, found)

	Label("block")
	enough, plane := YMM(), GP64()
	VPCMPEQD(enough, enough, enough)
	XORQ(plane, plane)
	Label("plane")
	Comment("The majority of enough, the count's bit and the complement of the threshold's.")
	bit, clear, either := load(Mem{Base: counts}), YMM(), YMM()
	VPBROADCASTQ(Mem{Base: clearBits, Index: plane, Scale: 8}, clear)
	VPOR(bit, clear, either)
	VPAND(bit, clear, bit)
	VPAND(either, enough, enough)
	VPOR(bit, enough, enough)
	ADDQ(U8(32), counts)
	INCQ(plane)
	CMPQ(plane, planes)
	JL(LabelRef("plane"))
	before, any := load(Mem{Base: taken, Index: at, Scale: 8}), GP64()
	VPANDN(enough, before, enough)
	VPOR(enough, before, before)
	VMOVDQU(before, Mem{Base: taken, Index: at, Scale: 8})
	VMOVDQU(enough, Mem{Base: fresh, Index: at, Scale: 8})
	MOVL(at.As32(), Mem{Base: blocks, Index: found, Scale: 4})
	XORQ(any, any)
	VPTEST(enough, enough)
	SETNE(any.As8())
	ADDQ(any, found)
	ADDQ(U8(4), at)
	CMPQ(at, words)
	JL(LabelRef("block"))
	Store(found, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
