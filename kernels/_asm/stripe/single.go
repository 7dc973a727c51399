package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

// single is sweep for the only stripe of a table, whose left edge always rises.
func single() {
	nibbles := GLOBL("nibbleCounts", RODATA|NOPTR)
	DATA(0, U64(0x0302020102010100))
	DATA(8, U64(0x0403030203020201))
	TEXT("singleAVX2", NOSPLIT, "func(symbols []uint8, masks *[16]int32, ends, slack int32) uint32")
	Pragma("noescape")
	masks := Load(Param("masks"), GP64())
	symbol, left := Load(Param("symbols").Base(), GP64()), Load(Param("symbols").Len(), GP64())
	var pv, mv [2]VecVirtual
	for h := range 2 {
		pv[h], mv[h] = zeros(), zeros()
	}
	TESTQ(left, left)
	JZ(LabelRef("sum"))
	Label("row")
	at := GP64()
	MOVBQZX(Mem{Base: symbol}, at)
	SHLQ(U8(6), at)
	ADDQ(masks, at)
	for h := range 2 {
		eq, xv := load(cell(at, 0, h)), YMM()
		VPOR(eq, mv[h], xv)
		notPh, mh := down(eq, pv[h], mv[h])
		VPADDD(notPh, notPh, notPh)
		VPADDD(mh, mh, mh)
		along(xv, notPh, mh, pv[h], mv[h])
	}
	INCQ(symbol)
	DECQ(left)
	JNZ(LabelRef("row"))

	Label("sum")
	table, low := YMM(), constant(0x0f0f0f0f)
	VBROADCASTI128(nibbles, table)
	var score, least [2]VecVirtual
	for h := range 2 {
		score[h], least[h] = YMM(), YMM()
		VPXOR(score[h], score[h], score[h])
		for i, v := range []VecVirtual{pv[h], mv[h]} {
			for _, shift := range []uint8{0, 4} {
				count := YMM()
				VPSRLW(U8(shift), v, count)
				VPAND(low, count, count)
				VPSHUFB(count, table, count)
				if i == 0 {
					VPADDB(count, score[h], score[h])
				} else {
					VPSUBB(count, score[h], score[h])
				}
			}
		}
		VPMADDUBSW(score[h], constant(0x01010101), score[h])
		VPMADDWD(constant(0x00010001), score[h], score[h])
		VMOVDQA(score[h], least[h])
	}
	ends := Load(Param("ends"), GP32())
	Label("end")
	for h := range 2 {
		VPMINSD(score[h], least[h], least[h])
		stepLeft(score[h], pv[h], mv[h])
	}
	DECL(ends)
	JG(LabelRef("end"))

	slack, far := spread.Words(Load(Param("slack"), GP32())), [2]GPVirtual{GP32(), GP32()}
	for h := range 2 {
		VPCMPGTD(slack, least[h], least[h])
		VMOVMSKPS(least[h], far[h])
	}
	SHLL(U8(8), far[1])
	ORL(far[1], far[0])
	XORL(U32(0xffff), far[0])
	Store(far[0], ReturnIndex(0))
	VZEROUPPER()
	RET()
}
