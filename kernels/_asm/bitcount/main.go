// Bitcount generates the assembly of package bitcount.
//
// Bits are counted in vectors by looking up each half byte: Muła, Kurz and
// Lemire, "Faster population counts using AVX2 instructions", 2018.
package main

//go:generate go run . -out ../../bitcount/bitcount_amd64.s -stubs ../../bitcount/bitcount_amd64.go -pkg bitcount

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/fuzzy/fuzzy/kernels/_asm/internal/spread"
)

func main() {
	nibbles := GLOBL("nibbleCounts", RODATA|NOPTR)
	DATA(0, U64(0x0302020102010100))
	DATA(8, U64(0x0403030203020201))
	for _, width := range []int{1, 2, 4} {
		skipFar(nibbles, width)
	}
	skipFarWide(nibbles)
	sift(nibbles)
	common(nibbles)
	Generate()
}

func constant(value uint32) VecVirtual { return spread.Words(spread.Number(value)) }

// byteCounter returns a function that counts the bits of each byte of a and
// b, once combine has joined them.
func byteCounter(nibbles Mem, combine func(a, b, result Op)) func(a Mem, b VecVirtual) VecVirtual {
	table, lowHalves := YMM(), constant(0x0f0f0f0f)
	VBROADCASTI128(nibbles, table)
	return func(a Mem, b VecVirtual) VecVirtual {
		low, high := YMM(), YMM()
		combine(a, b, low)
		VPSRLW(U8(4), low, high)
		VPAND(lowHalves, low, low)
		VPAND(lowHalves, high, high)
		VPSHUFB(low, table, low)
		VPSHUFB(high, table, high)
		VPADDB(high, low, low)
		return low
	}
}

func skipFar(nibbles Mem, width int) {
	TEXT(fmt.Sprintf("skipFar%dAVX2", width), NOSPLIT, "func(codes []uint64, query *[4]uint64, limit int) int")
	Pragma("noescape")
	codes := Load(Param("codes").Base(), GP64())
	end := Load(Param("codes").Len(), GP64())
	ANDQ(I8(-16), end)
	query, limit, zero := YMM(), YMM(), YMM()
	VMOVDQU(Mem{Base: Load(Param("query"), GP64())}, query)
	VMOVQ(Load(Param("limit"), GP64()), limit.AsX())
	VPBROADCASTQ(limit.AsX(), limit)
	VPXOR(zero, zero, zero)
	count := byteCounter(nibbles, VPXOR)
	at := GP64()
	XORQ(at, at)

	Label("block")
	CMPQ(at, end)
	JAE(LabelRef("done"))
	var least VecVirtual
	for i := range 4 {
		sums, other := count(Mem{Base: codes, Index: at, Scale: 8, Disp: 32 * i}, query), YMM()
		VPSADBW(zero, sums, sums)
		if width >= 2 {
			VPSHUFD(U8(0x4e), sums, other)
			VPADDQ(other, sums, sums)
		}
		if width == 4 {
			VPERM2I128(U8(1), sums, sums, other)
			VPADDQ(other, sums, sums)
		}
		if i == 0 {
			least = sums
		} else {
			VPMINUD(sums, least, least)
		}
	}
	far := GP32()
	VPCMPGTQ(limit, least, least)
	VPMOVMSKB(least, far)
	INCL(far)
	JNZ(LabelRef("done"))
	ADDQ(U8(16), at)
	JMP(LabelRef("block"))

	Label("done")
	Store(at, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// skipFarWide takes four codes of any width at a time. The last vector of each
// reaches into the next code, and is masked.
func skipFarWide(nibbles Mem) {
	TEXT("skipFarWideAVX2", NOSPLIT, "func(codes *uint64, count int, query []uint64, tail *[8]uint64, limit int) int")
	Pragma("noescape")
	codes := Load(Param("codes"), GP64())
	end := Load(Param("count"), GP64())
	ANDQ(I8(-4), end)
	query := Load(Param("query").Base(), GP64())
	stride := Load(Param("query").Len(), GP64())
	SHLQ(U8(3), stride)
	whole, third := GP64(), GP64() // the bytes before the last vector; three strides
	LEAQ(Mem{Base: stride, Disp: -8}, whole)
	ANDQ(I8(-32), whole)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, third)
	tail := Load(Param("tail"), GP64())
	limit, zero := YMM(), YMM()
	VMOVQ(Load(Param("limit"), GP64()), limit.AsX())
	VPBROADCASTQ(limit.AsX(), limit)
	VPXOR(zero, zero, zero)
	masked := false
	count := byteCounter(nibbles, func(a, b, result Op) {
		if VPXOR(a, b, result); masked {
			VPAND(Mem{Base: tail, Disp: 32}, result, result)
		}
	})
	done, at, offset := GP64(), GP64(), GP64()
	XORQ(done, done)

	Label("block")
	CMPQ(done, end)
	JAE(LabelRef("done"))
	sums, part := [4]VecVirtual{YMM(), YMM(), YMM(), YMM()}, YMM()
	for _, sum := range sums {
		VPXOR(sum, sum, sum)
	}
	add := func() {
		for i, code := range [4]Mem{{Base: at}, {Base: at, Index: stride, Scale: 1}, {Base: at, Index: stride, Scale: 2}, {Base: at, Index: third, Scale: 1}} {
			counts := count(code, part)
			VPSADBW(zero, counts, counts)
			VPADDQ(counts, sums[i], sums[i])
		}
	}
	MOVQ(codes, at)
	XORQ(offset, offset)
	Label("vector")
	CMPQ(offset, whole)
	JAE(LabelRef("last"))
	VMOVDQU(Mem{Base: query, Index: offset, Scale: 1}, part)
	add()
	ADDQ(U8(32), at)
	ADDQ(U8(32), offset)
	JMP(LabelRef("vector"))

	Label("last")
	VMOVDQU(Mem{Base: tail}, part)
	masked = true
	add()
	for _, i := range []int{0, 2} {
		VPUNPCKLQDQ(sums[i+1], sums[i], part)
		VPUNPCKHQDQ(sums[i+1], sums[i], sums[i])
		VPADDQ(part, sums[i], sums[i])
	}
	VPERM2I128(U8(0x21), sums[2], sums[0], part)
	VPBLENDD(U8(0xf0), sums[2], sums[0], sums[0])
	VPADDQ(part, sums[0], sums[0])
	far := GP32()
	VPCMPGTQ(limit, sums[0], sums[0])
	VPMOVMSKB(sums[0], far)
	INCL(far)
	JNZ(LabelRef("done"))
	LEAQ(Mem{Base: codes, Index: stride, Scale: 4}, codes)
	ADDQ(U8(4), done)
	JMP(LabelRef("block"))

	Label("done")
	Store(done, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func sift(nibbles Mem) {
	const (
		lanes      = 24 // more than most buckets hold, so the loop's branch is predictable
		bucketSize = 16
	)
	TEXT("siftAVX2", NOSPLIT, "func(passed, checks []uint32, buckets []struct{ Start, End, Check uint32; Limit int32 }) int")
	Pragma("noescape")
	passed := Load(Param("passed").Base(), GP64())
	checks := Load(Param("checks").Base(), GP64())
	bucket := Load(Param("buckets").Base(), GP64())
	last := Load(Param("buckets").Len(), GP64())
	SHLQ(U8(4), last)
	ADDQ(bucket, last)
	count := byteCounter(nibbles, VPXOR)
	byteOnes, wordOnes := constant(0x01010101), constant(0x00010001)
	found, at, left, ahead := GP64(), GP64(), GP64(), GP64()
	XORQ(found, found)

	Comment("Ask for all buckets at once, so that their cache misses overlap.")
	MOVQ(bucket, ahead)
	Label("prefetch")
	MOVL(Mem{Base: ahead}, at.As32())
	PREFETCHT0(Mem{Base: checks, Index: at, Scale: 4})
	PREFETCHT0(Mem{Base: checks, Index: at, Scale: 4, Disp: 64})
	ADDQ(U8(bucketSize), ahead)
	CMPQ(ahead, last)
	JB(LabelRef("prefetch"))

	Label("bucket")
	check, limit := YMM(), YMM()
	MOVL(Mem{Base: bucket}, at.As32())
	MOVL(Mem{Base: bucket, Disp: 4}, left.As32())
	SUBQ(at, left)
	VPBROADCASTD(Mem{Base: bucket, Disp: 8}, check)
	VPBROADCASTD(Mem{Base: bucket, Disp: 12}, limit)

	Label("step")
	near, part := GP32(), GP64()
	XORL(near, near)
	for i := 0; i < lanes; i += 8 {
		sums := count(Mem{Base: checks, Index: at, Scale: 4, Disp: 4 * i}, check)
		VPMADDUBSW(byteOnes, sums, sums)
		VPMADDWD(wordOnes, sums, sums)
		VPCMPGTD(limit, sums, sums)
		VMOVMSKPS(sums, part.As32())
		SHLL(U8(i), part.As32())
		ORL(part.As32(), near)
	}
	NOTL(near)
	MOVL(U32(lanes), part.As32())
	CMPQ(left, part)
	CMOVQLT(left, part)
	BZHIL(part.As32(), near, near)
	JZ(LabelRef("next"))
	Label("emit")
	TZCNTL(near, part.As32())
	ADDL(at.As32(), part.As32())
	MOVL(part.As32(), Mem{Base: passed, Index: found, Scale: 4})
	INCQ(found)
	BLSRL(near, near)
	JNZ(LabelRef("emit"))
	Label("next")
	ADDQ(U8(lanes), at)
	SUBQ(U8(lanes), left)
	JG(LabelRef("step"))
	ADDQ(U8(bucketSize), bucket)
	CMPQ(bucket, last)
	JB(LabelRef("bucket"))

	Store(found, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func common(nibbles Mem) {
	const runSize, runsAhead = 16, 6
	TEXT("commonAVX2", NOSPLIT, "func(dense []uint64, blocks []uint32, masks []uint64, runs []struct{ Start, Count, Common uint32; Owner int32 })")
	Pragma("noescape")
	dense := Load(Param("dense").Base(), GP64())
	allBlocks := Load(Param("blocks").Base(), GP64())
	allMasks := Load(Param("masks").Base(), GP64())
	run := Load(Param("runs").Base(), GP64())
	last := Load(Param("runs").Len(), GP64())
	SHLQ(U8(4), last)
	LEAQ(Mem{Base: run, Index: last, Scale: 1, Disp: -runSize}, last)
	count, zero := byteCounter(nibbles, VPAND), YMM()
	VPXOR(zero, zero, zero)

	Label("run")
	at, left, total := GP64(), GP64(), GP64()
	LEAQ(Mem{Base: run, Disp: runsAhead * runSize}, at)
	CMPQ(at, last)
	CMOVQHI(last, at)
	MOVL(Mem{Base: at}, at.As32())
	for line := range 3 {
		PREFETCHT0(Mem{Base: allMasks, Index: at, Scale: 8, Disp: 64 * line})
		if line < 2 {
			PREFETCHT0(Mem{Base: allBlocks, Index: at, Scale: 4, Disp: 64 * line})
		}
	}
	blocks, masks := GP64(), GP64()
	MOVL(Mem{Base: run}, at.As32())
	LEAQ(Mem{Base: allBlocks, Index: at, Scale: 4}, blocks)
	LEAQ(Mem{Base: allMasks, Index: at, Scale: 8}, masks)
	MOVL(Mem{Base: run, Disp: 4}, left.As32())
	XORQ(total, total)

	Comment("The blocks that near-copies share are mostly consecutive: take those in vectors.")
	CMPQ(left, U8(8))
	JB(LabelRef("scattered"))
	first, span, sums := GP64(), GP64(), YMM()
	MOVL(Mem{Base: blocks}, first.As32())
	MOVL(Mem{Base: blocks, Index: left, Scale: 4, Disp: -4}, span.As32())
	SUBQ(first, span)
	CMPQ(span, left)
	JAE(LabelRef("scattered"))
	LEAQ(Mem{Base: dense, Index: first, Scale: 8}, first)
	VPXOR(sums, sums, sums)
	Label("vector")
	own := YMM()
	VMOVDQU(Mem{Base: masks}, own)
	counts := count(Mem{Base: first}, own)
	VPSADBW(zero, counts, counts)
	VPADDQ(counts, sums, sums)
	ADDQ(U8(32), first)
	ADDQ(U8(32), masks)
	ADDQ(U8(16), blocks)
	SUBQ(U8(4), left)
	CMPQ(left, U8(4))
	JAE(LabelRef("vector"))
	half := XMM()
	VEXTRACTI128(U8(1), sums, half)
	VPADDQ(sums.AsX(), half, half)
	VPSHUFD(U8(0x4e), half, sums.AsX())
	VPADDQ(sums.AsX(), half, half)
	VMOVQ(half, total)

	Label("scattered")
	for _, step := range []int{4, 1} {
		loop, done := fmt.Sprint("by", step), fmt.Sprint("after", step)
		SUBQ(U8(step), left)
		JB(LabelRef(done))
		Label(loop)
		for i := range step {
			word := GP64()
			MOVL(Mem{Base: blocks, Disp: 4 * i}, word.As32())
			MOVQ(Mem{Base: dense, Index: word, Scale: 8}, word)
			ANDQ(Mem{Base: masks, Disp: 8 * i}, word)
			POPCNTQ(word, word)
			ADDQ(word, total)
		}
		ADDQ(U8(4*step), blocks)
		ADDQ(U8(8*step), masks)
		SUBQ(U8(step), left)
		JAE(LabelRef(loop))
		Label(done)
		ADDQ(U8(step), left)
	}
	MOVL(total.As32(), Mem{Base: run, Disp: 8})
	ADDQ(U8(runSize), run)
	CMPQ(run, last)
	JBE(LabelRef("run"))
	VZEROUPPER()
	RET()
}
