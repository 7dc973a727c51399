package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var (
	// packs holds, for each mask of 32-bit or of 64-bit lanes, the eight bytes
	// of the permutation that brings the chosen lanes to the front, in order.
	packs = map[int]Mem{}
	// laneNumbers number 32 lanes of ranks, as each width's keys yield them.
	laneNumbers = map[int]Mem{}
	// onesThenZeros is 32 bytes of each.
	onesThenZeros Mem
)

func declareTables() {
	for _, w := range []width{single, double} {
		packs[w.bits] = GLOBL(w.name("packs"), RODATA|NOPTR)
		words := w.bytes / 4
		for mask := range 1 << w.lanes {
			var permutation uint64
			for word := 7; word >= 0; word-- {
				if mask>>(word/words)&1 != 0 {
					permutation = permutation<<8 | uint64(word)
				}
			}
			DATA(8*mask, U64(permutation))
		}
		laneNumbers[w.bits] = GLOBL(w.name("laneNumbers"), RODATA|NOPTR)
		for lane := range leafSize {
			number := lane
			if w.bits == 64 {
				number = lane&^7 + []int{0, 1, 4, 5, 2, 3, 6, 7}[lane%8]
			}
			DATA(4*lane, U32(number))
		}
	}
	onesThenZeros = GLOBL("onesThenZeros", RODATA|NOPTR)
	for i := range 8 {
		DATA(8*i, U64(-uint64(1-i/4)))
	}
}

// pack stores the lanes of v that mask chooses at to, followed by rubbish, and
// moves to past them. table is the address of packs.
func (w width) pack(table, mask reg.Register, v reg.VecVirtual, to reg.Register) {
	packed, count := YMM(), GP64()
	VPMOVZXBD(Mem{Base: table, Index: mask, Scale: 8}, packed)
	VPERMD(v, packed, packed)
	VMOVDQU(packed, at(to, 0))
	POPCNTQ(mask, count)
	LEAQ(Mem{Base: to, Index: count, Scale: uint8(w.bytes)}, to)
}
