// Ranks generates the assembly of package ranks.
package main

//go:generate go run . -out ../../ranks/ranks_amd64.s -stubs ../../ranks/ranks_amd64.go -pkg ranks

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// vectors of keys are ranked in one sweep over all keys.
const vectors = 4

func main() {
	TEXT("countAVX2", NOSPLIT, "func(ranks, keys *int32, n int)")
	Pragma("noescape")
	ranks, keys, n := Load(Param("ranks"), GP64()), Load(Param("keys"), GP64()), Load(Param("n"), GP64())
	first, other := GP64(), GP64()
	XORQ(first, first)

	Label("sweep")
	var own, counts [vectors]VecVirtual
	for v := range vectors {
		own[v], counts[v] = YMM(), YMM()
		VMOVDQU(Mem{Base: keys, Index: first, Scale: 4, Disp: 32 * v}, own[v])
		VPXOR(counts[v], counts[v], counts[v])
	}
	XORQ(other, other)

	Label("key")
	key := YMM()
	VPBROADCASTD(Mem{Base: keys, Index: other, Scale: 4}, key)
	for v := range vectors {
		greater := YMM()
		VPCMPGTD(key, own[v], greater)
		VPSUBD(greater, counts[v], counts[v])
	}
	INCQ(other)
	CMPQ(other, n)
	JB(LabelRef("key"))

	for v := range vectors {
		VMOVDQU(counts[v], Mem{Base: ranks, Index: first, Scale: 4, Disp: 32 * v})
	}
	ADDQ(U8(8*vectors), first)
	CMPQ(first, n)
	JB(LabelRef("sweep"))
	VZEROUPPER()
	RET()
	Generate()
}
