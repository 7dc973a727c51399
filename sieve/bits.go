// Cut two codes that differ in at most d bits into segments, and deal out d+1
// tokens among the segments in any way. Some segment then differs in fewer bits
// than it has tokens, so a table for each segment finds every match in the few
// buckets near the query's own.
//
// More is true. Read the segments as a ring: from some segment on, every run of
// them differs in fewer bits than it has tokens. So each table entry carries
// the 32 bits that follow its segment, and nearly all chance entries are
// rejected in lanes, without a look at their codes.
//
// Norouzi, Punjani and Fleet, "Fast search in Hamming space with multi-index
// hashing", 2012. Qin and Xiao, "Pigeonring", 2018.

package sieve

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/bitcount"
	"github.com/fuzzy/fuzzy/search"
)

// Bits is the method for bit codes under metrics.BitHamming. One index serves
// every distance, and scans where that is faster. Equal codes are indexed once.
// A million codes take about six times their own size.
func Bits() search.Method[[]uint64] { return bitMethod{} }

type bitMethod struct{}

const (
	bitBucketLog   = 4 // a bucket holds up to 2^4 random codes
	bitCheckWidth  = 32
	bitMostTables  = 64
	bitFewestCodes = 256 // fewer are only scanned
)

type bitEngine struct {
	words int64    // in a code
	ring  int64    // the number of bits that the segments cover
	codes []uint64 // distinct, in the order of their first copies

	// Code i stands for the items copies[firstCopy[i]:firstCopy[i+1]]. Both
	// are empty if no two items are equal.
	firstCopy, copies []int32

	tables  []bitTable
	buckets []uint32 // where each bucket starts in checks and entries
	checks  []uint32
	entries []int32 // codes
}

// A bitTable files the codes under the first keyWidth bits of one segment.
type bitTable struct {
	start, keyWidth int32
	checkWidth      int32
	reach           int32 // how many segments the key and the check touch
	firstBucket     int64
}

func (e *bitEngine) Sections(s *search.Sections) {
	search.Value(s, &e.words)
	search.Value(s, &e.ring)
	search.Section(s, &e.codes)
	search.Section(s, &e.firstCopy)
	search.Section(s, &e.copies)
	search.Section(s, &e.tables)
	search.Section(s, &e.buckets)
	search.Section(s, &e.checks)
	search.Section(s, &e.entries)
}

func (e *bitEngine) len() int { return len(e.codes) / int(e.words) }

func (e *bitEngine) code(i int) []uint64 { return e.codes[i*int(e.words):][:e.words] }

func (bitMethod) Build(ctx context.Context, codes [][]uint64, threads int) (search.Engine[[]uint64], error) {
	e := &bitEngine{words: 1}
	for _, code := range codes {
		e.words = max(e.words, int64(len(code)))
	}
	e.packDistinct(codes)
	e.layOutTables()
	return e, parallel.For(ctx, len(e.tables), threads, func(run *parallel.Run) error {
		for table := range run.All {
			e.fill(table)
		}
		return nil
	})
}

// packDistinct stores each code once, and lists the items that it stands for.
func (e *bitEngine) packDistinct(codes [][]uint64) {
	words := int(e.words)
	e.codes = pages.Make[uint64](len(codes) * words)
	slotBits := bits.Len(uint(len(codes))) + 1
	known := pages.Make[int32](1 << slotBits) // a code's number, plus one
	numbers := make([]int32, len(codes))
	distinct := 0
	for item, given := range codes {
		code := e.code(distinct)
		clear(code[copy(code, given):])
		var hash uint64
		for _, word := range code {
			hash = (hash ^ hash>>32 ^ word) * setScatter
		}
		slot := int(hash >> (64 - slotBits))
		for known[slot] != 0 && !slices.Equal(e.code(int(known[slot]-1)), code) {
			slot = (slot + 1) & (len(known) - 1)
		}
		if known[slot] == 0 {
			distinct++
			known[slot] = int32(distinct)
		}
		numbers[item] = known[slot] - 1
	}
	if distinct == len(codes) {
		return
	}
	e.codes = slices.Clone(e.codes[:distinct*words])
	e.firstCopy, e.copies = make([]int32, distinct+1), make([]int32, len(codes))
	for _, number := range numbers {
		e.firstCopy[number]++
	}
	for i := range distinct {
		e.firstCopy[i+1] += e.firstCopy[i]
	}
	for item, number := range slices.Backward(numbers) {
		e.firstCopy[number]--
		e.copies[e.firstCopy[number]] = int32(item)
	}
}

// usedBits returns the width of the codes, without the zeros that pad them.
func (e *bitEngine) usedBits() int {
	for word := int(e.words) - 1; word >= 0; word-- {
		var used uint64
		for at := word; at < len(e.codes); at += int(e.words) {
			used |= e.codes[at]
		}
		if used != 0 {
			return 64*word + bits.Len64(used)
		}
	}
	return 0
}

func (e *bitEngine) layOutTables() {
	n := e.len()
	if n < bitFewestCodes {
		return
	}
	ideal := bits.Len(uint(n)) - bitBucketLog
	ring := e.usedBits()
	count := max(1, (ring+ideal/2)/ideal)
	if most := min(bitMostTables, (math.MaxUint32-bitcount.Padding)/n); count > most {
		count, ring = most, most*ideal
	}
	e.ring, e.tables = int64(ring), make([]bitTable, count)
	segmentStart := func(i int) int { return i * ring / count }
	buckets := 0
	for i := range e.tables {
		start := segmentStart(i)
		keyWidth := min(segmentStart(i+1)-start, ideal+3)
		checkWidth := min(bitCheckWidth, ring-keyWidth)
		reach := 1
		for segmentStart(i+reach) < start+keyWidth+checkWidth {
			reach++
		}
		e.tables[i] = bitTable{int32(start), int32(keyWidth), int32(checkWidth), int32(reach), int64(buckets)}
		buckets += 1<<keyWidth + 1
	}
	e.buckets = pages.Make[uint32](buckets)
	e.checks = pages.Make[uint32](count*n + bitcount.Padding)
	e.entries = pages.Make[int32](count * n)
}

// split returns the key and the check of code in a table.
func (e *bitEngine) split(code []uint64, t *bitTable) (key, check uint32) {
	window := bitsFrom(code, uint(t.start))
	if left := uint(e.ring) - uint(t.start); left < 64 {
		window = window&(1<<left-1) | code[0]<<left
	}
	return uint32(window) & (1<<(t.keyWidth&63) - 1), uint32(window>>(t.keyWidth&63)) & uint32(uint64(1)<<(t.checkWidth&63)-1)
}

// bitsFrom returns the 64 bits of code from the given one on.
func bitsFrom(code []uint64, start uint) uint64 {
	window := code[start/64] >> (start % 64)
	if next := int(start/64) + 1; next < len(code) {
		window |= code[next] << 1 << (63 - start%64)
	}
	return window
}

// fill sorts the codes into one table's buckets, by counting.
func (e *bitEngine) fill(table int) {
	t, n := &e.tables[table], e.len()
	ends := e.buckets[t.firstBucket:][:1<<t.keyWidth+1]
	ends[0] = uint32(table * n)
	for i := range n {
		key, _ := e.split(e.code(i), t)
		ends[key]++
	}
	for key := range len(ends) - 1 {
		ends[key+1] += ends[key]
	}
	for i := n - 1; i >= 0; i-- {
		key, check := e.split(e.code(i), t)
		ends[key]--
		e.checks[ends[key]], e.entries[ends[key]] = check, int32(i)
	}
}
