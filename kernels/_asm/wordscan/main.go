// Wordscan generates the assembly of package wordscan.
//
// Set bits become positions without a branch for each, as in Langdale and
// Lemire, "Parsing gigabytes of JSON per second", 2019.
package main

//go:generate go run . -out ../../wordscan/wordscan_amd64.s -stubs ../../wordscan/wordscan_amd64.go -pkg wordscan

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

func main() {
	findEdges()
	hashWords()
	Generate()
}

func everyByte(b byte) VecVirtual { return spread.Bytes(spread.Number(uint32(b))) }

// rangeTest returns a function that marks the bytes from first to last, by
// moving them to the bottom of the signed range.
func rangeTest(first, last byte) func(VecVirtual) VecVirtual {
	shift, bound := everyByte(0x80-first), everyByte(0x80+last-first+1)
	return func(bytes VecVirtual) VecVirtual {
		inside := YMM()
		VPADDB(shift, bytes, inside)
		VPCMPGTB(inside, bound, inside)
		return inside
	}
}

func findEdges() {
	TEXT("findEdgesAVX2", NOSPLIT, "func(text []byte, edges []uint32) (n, high int)")
	Pragma("noescape")
	text := Load(Param("text").Base(), GP64())
	end := Load(Param("text").Len(), GP64())
	out := Load(Param("edges").Base(), GP64())
	isLetter, isDigit, caseBit := rangeTest('a', 'z'), rangeTest('0', '9'), everyByte(0x20)
	at, carry, all := GP64(), GP64(), YMM()
	XORQ(at, at)
	XORQ(carry, carry)
	VPXOR(all, all, all)

	Label("block")
	halves := [2]GPVirtual{GP64(), GP64()}
	for i, mask := range halves {
		place := Mem{Base: text, Index: at, Scale: 1, Disp: 32 * i}
		bytes, lower := YMM(), YMM()
		VMOVDQU(place, bytes)
		VPOR(bytes, all, all)
		VPOR(caseBit, bytes, lower)
		letters, inWord := isLetter(lower), isDigit(bytes)
		VPOR(letters, inWord, inWord)
		VPOR(bytes, inWord, inWord)
		VPMOVMSKB(inWord, mask.As32())
		VPAND(caseBit, letters, letters)
		VPOR(letters, bytes, bytes)
		VMOVDQU(bytes, place)
	}
	inWord, starts, ends, before := halves[0], halves[1], GP64(), GP64()
	SHLQ(U8(32), halves[1])
	ORQ(halves[1], inWord)
	LEAQ(Mem{Base: carry, Index: inWord, Scale: 2}, before)
	ANDNQ(inWord, before, starts)
	ANDNQ(before, inWord, ends)
	// Starts and ends alternate in the output, but are found apart, so that two
	// chains of dependent instructions overlap. A word may be open from before.
	startAt, endAt := GP64(), GP64()
	LEAQ(Mem{Base: out, Index: carry, Scale: 4}, startAt)
	XORQ(U8(1), carry)
	LEAQ(Mem{Base: out, Index: carry, Scale: 4}, endAt)
	XORQ(inWord, before)
	POPCNTQ(before, before)
	LEAQ(Mem{Base: out, Index: before, Scale: 4}, out)
	SHRQ(U8(63), inWord)
	MOVQ(inWord, carry)

	Comment("Write more words than most blocks have; the next block overwrites the surplus.")
	const wordsAtOnce = 13
	Label("words")
	for i := range wordsAtOnce {
		for _, chain := range [][2]GPVirtual{{starts, startAt}, {ends, endAt}} {
			edge := GP64()
			TZCNTQ(chain[0], edge)
			ADDL(at.As32(), edge.As32())
			MOVL(edge.As32(), Mem{Base: chain[1], Disp: 8 * i})
			BLSRQ(chain[0], chain[0])
		}
	}
	ADDQ(U8(8*wordsAtOnce), startAt)
	ADDQ(U8(8*wordsAtOnce), endAt)
	MOVQ(starts, before)
	ORQ(ends, before)
	JNZ(LabelRef("words"))
	ADDQ(U8(64), at)
	CMPQ(at, end)
	JB(LabelRef("block"))

	SUBQ(Load(Param("edges").Base(), GP64()), out)
	SHRQ(U8(2), out)
	Store(out, Return("n"))
	VPMOVMSKB(all, at.As32())
	Store(at, Return("high"))
	VZEROUPPER()
	RET()
}

func hashWords() {
	masks := GLOBL("chunkMasks", RODATA|NOPTR)
	for i, word := range []uint64{1<<64 - 1, 1<<64 - 1, 0, 0} {
		DATA(8*i, U64(word))
	}
	TEXT("hashWordsBMI2", NOSPLIT, "func(hashes []uint64, text []byte, edges []uint32)")
	Pragma("noescape")
	hashes := Load(Param("hashes").Base(), GP64())
	words := Load(Param("hashes").Len(), GP64())
	text := Load(Param("text").Base(), GP64())
	edges := Load(Param("edges").Base(), GP64())
	maskAt, lowKey, highKey, word := GP64(), GP64(), GP64(), GP64()
	LEAQ(masks, maskAt)
	MOVQ(U64(0xA0761DFF78BD642F), lowKey)
	MOVQ(U64(0xE7037ED1A0FE28DB), highKey)
	XORQ(word, word)
	TESTQ(words, words)
	JZ(LabelRef("done"))

	at, minusLeft, key, second, upper := GP64(), GP64(), GP64(), GP64(), GP64()
	mix := func(masked bool) {
		MOVQ(Mem{Base: text, Index: at, Scale: 1}, RDX)
		MOVQ(Mem{Base: text, Index: at, Scale: 1, Disp: 8}, second)
		if masked {
			ANDQ(Mem{Base: maskAt, Index: minusLeft, Scale: 1, Disp: 16}, RDX)
			ANDQ(Mem{Base: maskAt, Index: minusLeft, Scale: 1, Disp: 24}, second)
		}
		XORQ(lowKey, RDX)
		XORQ(key, second)
		MULXQ(second, key, upper)
		XORQ(upper, key)
	}
	Label("word")
	MOVL(Mem{Base: edges, Index: word, Scale: 8}, at.As32())
	MOVL(Mem{Base: edges, Index: word, Scale: 8, Disp: 4}, second.As32())
	MOVQ(at, minusLeft)
	SUBQ(second, minusLeft)
	MOVQ(highKey, key)
	Label("chunk")
	CMPQ(minusLeft, I8(-16))
	JL(LabelRef("long"))
	mix(true)
	MOVQ(key, Mem{Base: hashes, Index: word, Scale: 8})
	INCQ(word)
	CMPQ(word, words)
	JB(LabelRef("word"))
	Label("done")
	RET()

	Label("long")
	mix(false)
	XORQ(highKey, key)
	ADDQ(U8(16), at)
	ADDQ(U8(16), minusLeft)
	JMP(LabelRef("chunk"))
}
