// Bitslice generates the assembly of package bitslice: a loop for each number of
// letters to pass over in the query and in the word, with its states in registers.
package main

//go:generate go run . -out ../../bitslice/bitslice_amd64.s -stubs ../../bitslice/bitslice_amd64.go -pkg bitslice

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	maxEdits    = 3
	columnBytes = 512
)

type sifter struct {
	passed, end, block, stride, offsets, offsetsEnd Register
	occupied, bit, half                             GPVirtual
}

func main() {
	TEXT("siftAVX2", NOSPLIT, "func(passed [][8]uint64, columns [][8][8]uint64, offsets [][2]uint32, steps, length int) uint64")
	Pragma("noescape")
	s := sifter{
		passed: Load(Param("passed").Base(), GP64()), end: Load(Param("passed").Len(), GP64()),
		block: Load(Param("columns").Base(), GP64()), stride: Load(Param("length"), GP64()),
		offsets: Load(Param("offsets").Base(), GP64()), offsetsEnd: Load(Param("steps"), GP64()),
		occupied: GP64(), bit: GP64(), half: GP64(),
	}
	variant := Load(Param("offsets").Len(), GP64())
	SUBQ(s.offsetsEnd, variant)
	LEAQ(Mem{Base: s.stride, Index: variant, Scale: maxEdits + 1}, variant)
	SUBQ(s.offsetsEnd, variant)
	SHLQ(U8(6), s.end)
	ADDQ(s.passed, s.end)
	IMUL3Q(U32(columnBytes), s.stride, s.stride)
	SUBQ(U8(64), s.stride)
	LEAQ(Mem{Base: s.offsets, Index: s.offsetsEnd, Scale: 8}, s.offsetsEnd)
	XORQ(s.occupied, s.occupied)
	XORQ(s.half, s.half)
	MOVQ(U32(1), s.bit)
	const variants = (maxEdits + 1) * (maxEdits + 1)
	for v := 1; v < variants; v++ {
		CMPQ(variant, U8(v))
		JEQ(LabelRef(fmt.Sprint("half", v)))
	}
	for v := range variants {
		s.loop(v, v/(maxEdits+1), v%(maxEdits+1))
	}
	Generate()
}

// loop takes half a block at a time through all steps.
func (s *sifter) loop(variant, inQuery, inWord int) {
	low := min(0, inWord-inQuery) - min(inQuery, inWord)/2
	high := max(inWord-inQuery-low, low+1)
	half, step := fmt.Sprint("half", variant), fmt.Sprint("step", variant)
	Label(half)
	var states [maxEdits + 1][maxEdits + 1]VecVirtual
	for a := range inQuery + 1 {
		for b := max(0, a+low); b <= min(inWord, a+high); b++ {
			states[a][b] = YMM()
			VPCMPEQB(Y15, Y15, states[a][b])
		}
	}
	at := GP64()
	MOVQ(s.offsets, at)
	Label(step)
	for a := range inQuery + 1 {
		planes := [2]GPVirtual{GP64(), GP64()}
		for i, plane := range planes {
			MOVL(Mem{Base: at, Disp: 8*a + 4*i}, plane.As32())
		}
		for b, state := range states[a] {
			if state == nil {
				continue
			}
			for _, plane := range planes {
				VPAND(Mem{Base: s.block, Index: plane, Scale: 1, Disp: (b - a) * columnBytes}, state, state)
			}
			if a > 0 && states[a-1][b] != nil {
				VPOR(states[a-1][b], state, state)
			}
			if b > 0 && states[a][b-1] != nil {
				VPOR(states[a][b-1], state, state)
			}
		}
	}
	ADDQ(U8(8), at)
	CMPQ(at, s.offsetsEnd)
	JB(LabelRef(step))

	last, found := states[inQuery][inWord], GP64()
	VMOVDQU(last, Mem{Base: s.passed})
	LEAQ(Mem{Base: s.occupied, Index: s.bit, Scale: 1}, found)
	VPTEST(last, last)
	CMOVQNE(found, s.occupied)
	ADDQ(s.bit, s.bit)
	Comment("After a second half, go on to the next block.")
	LEAQ(Mem{Base: s.block, Index: s.half, Scale: 1, Disp: 32}, s.block)
	XORQ(s.stride, s.half)
	ADDQ(U8(32), s.passed)
	CMPQ(s.passed, s.end)
	JB(LabelRef(half))
	Store(s.occupied, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
