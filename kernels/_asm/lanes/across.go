package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// acrossSource emits the kernels that work across lanes, which a machine cannot.
func acrossSource() ([]byte, error) {
	x := newX86()
	transposeSixteen(x)
	markHits(x)
	return x.source()
}

// markHits gives each block a bit for each margin that is not 0.
func markHits(x *x86) {
	x.Function("markHitsAVX2")
	x.Attributes(attr.NOSPLIT)
	x.SignatureExpr("func(hits *[64]uint32, margins []byte) (blocks uint64)")
	hits, margins := x.Load(x.Param("hits"), x.GP64()), x.Load(x.Param("margins").Base(), x.GP64())
	left, blocks, lanes, zero, equal := x.Load(x.Param("margins").Len(), x.GP64()), x.GP64(), x.GP32(), x.YMM(), x.YMM()
	block := x.GP64()
	x.MOVQ(left, block)
	x.SHRQ(operand.U8(5), block)
	x.XORQ(blocks, blocks)
	x.VPXOR(zero, zero, zero)
	x.Label("next")
	x.VPCMPEQB(operand.Mem{Base: margins, Index: left, Scale: 1, Disp: -32}, zero, equal)
	x.VPMOVMSKB(equal, lanes)
	x.CMPL(lanes, operand.I8(-1)) // borrows unless all are 0
	x.ADCQ(blocks, blocks)
	x.NOTL(lanes)
	x.MOVL(lanes, operand.Mem{Base: hits, Index: block, Scale: 4, Disp: -4})
	x.SUBQ(operand.U8(32), left)
	x.DECQ(block)
	x.JNZ(operand.LabelRef("next"))
	x.Store(blocks, x.Return("blocks"))
	x.VZEROUPPER()
	x.RET()
}

// transposeSixteen turns 16 letters of each of 32 words into 16 rows.
func transposeSixteen(x *x86) {
	const stringBytes = 16
	x.Function("transposeSixteenAVX2")
	x.Attributes(attr.NOSPLIT)
	x.SignatureExpr("func(rows *[512]byte, words *[32]string, at int, mark byte) (high uint32)")
	rows, words, at := x.Load(x.Param("rows"), x.GP64()), x.Load(x.Param("words"), x.GP64()), x.Load(x.Param("at"), x.GP64())
	row := func(i int) operand.Mem { return operand.Mem{Base: rows, Disp: 32 * i} }
	letters := func(word int) operand.Mem {
		text := x.GP64()
		x.MOVQ(operand.Mem{Base: words, Disp: stringBytes * word}, text)
		return operand.Mem{Base: text, Index: at, Scale: 1}
	}
	seen, mark, given := x.YMM(), x.YMM(), x.GP32()
	x.VPXOR(seen, seen, seen)
	x.Load(x.Param("mark"), given)
	x.VMOVD(given, mark.AsX())
	x.VPBROADCASTB(mark.AsX(), mark)

	// eight returns registers that each hold two rows of eight words from first,
	// and in their upper halves of those 16 further on.
	eight := func(first int) (v [8]reg.VecVirtual) {
		for i := range v {
			v[i] = x.YMM()
			x.VBROADCASTI128(letters(first+i), v[i])
			x.VINSERTI128(operand.U8(1), letters(first+i+16), v[i], v[i])
			x.VPOR(v[i], seen, seen)
			x.VPOR(mark, v[i], v[i])
		}
		for stage, unpack := range [][2]func(...operand.Op){{x.VPUNPCKLBW, x.VPUNPCKHBW}, {x.VPUNPCKLWD, x.VPUNPCKHWD}, {x.VPUNPCKLDQ, x.VPUNPCKHDQ}} {
			var next [8]reg.VecVirtual
			for group, size := 0, 1<<stage; group < 8; group += 2 * size {
				for i := range size {
					for half, emit := range unpack {
						next[group+2*i+half] = x.YMM()
						emit(v[group+size+i], v[group+i], next[group+2*i+half])
					}
				}
			}
			v = next
		}
		return v
	}
	for i, v := range eight(8) {
		x.VMOVDQU(v, row(2*i))
	}
	for i, v := range eight(0) {
		even := x.YMM()
		x.VPUNPCKLQDQ(row(2*i), v, even)
		x.VPUNPCKHQDQ(row(2*i), v, v)
		x.VMOVDQU(even, row(2*i))
		x.VMOVDQU(v, row(2*i+1))
	}
	high := x.GP32()
	x.VPMOVMSKB(seen, high)
	x.Store(high, x.Return("high"))
	x.VZEROUPPER()
	x.RET()
}
