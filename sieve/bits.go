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
	"github.com/fuzzy/fuzzy/kernels/prefetch"
	"github.com/fuzzy/fuzzy/search"
)

// Bits is the method for bit codes under metrics.BitHamming. One index serves
// every distance, and scans where that is faster. Equal codes are indexed once.
// A million codes take about five times their own size.
func Bits() search.Method[[]uint64] { return bitMethod{} }

type bitMethod struct{}

const (
	bitBucketLog   = 4 // a bucket holds up to 2^4 random codes
	bitCheckWidth  = 32
	bitMostTables  = 64
	bitHasCopies   = 1 << 31
	bitFewestCodes = 256 // fewer are only scanned
)

type bitEngine struct {
	words int64 // in a code
	ring  int64 // the number of bits that the segments cover
	codes []uint64

	// Only the first of equal codes is in the tables. The others are listed in
	// copies, from its laterCopies on, up to a -1. Both are empty if there are none.
	laterCopies []uint32
	copies      []int32
	distinct    int64

	tables  []bitTable
	buckets []uint32 // where each bucket starts in checks and entries
	checks  []uint32
	entries []uint32 // a code's position, and perhaps bitHasCopies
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
	search.Section(s, &e.laterCopies)
	search.Value(s, &e.distinct)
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
	firsts := e.pack(codes)
	e.layOutTables()
	return e, parallel.For(ctx, len(e.tables), threads, func(run *parallel.Run) error {
		for table := range run.All {
			e.fill(table, firsts)
		}
		return nil
	})
}

// bitScatter spreads a key over the high bits of a product.
const bitScatter = 0x9E3779B97F4A7C15

// pack stores the codes, and returns the entries of the distinct ones.
func (e *bitEngine) pack(codes [][]uint64) (firsts []uint32) {
	e.codes = pages.Make[uint64](len(codes) * int(e.words))
	slotBits := bits.Len(uint(len(codes))) + 1
	homes := make([]uint32, len(codes))
	for item, code := range codes {
		copy(e.code(item), code)
		var hash uint64
		for _, word := range e.code(item) {
			hash = (hash ^ hash>>32 ^ word) * bitScatter
		}
		homes[item] = uint32(hash >> (64 - slotBits))
	}
	const ahead = 32
	known, originals := pages.Make[uint32](1<<slotBits), homes
	mask := uint32(len(known) - 1)
	for item, slot := range homes {
		if item%ahead == 0 {
			prefetch.Each(known, 1, homes[min(item+ahead, len(homes)):min(item+2*ahead, len(homes))])
		}
		for known[slot] != 0 && !slices.Equal(e.code(int(known[slot]-1)), e.code(item)) {
			slot = (slot + 1) & mask
		}
		if known[slot] == 0 {
			known[slot] = uint32(item + 1)
			e.distinct++
		}
		originals[item] = known[slot] - 1
	}
	if int(e.distinct) == len(codes) {
		return originals
	}
	return e.listCopies(originals)
}

// listCopies takes the position of the first code that equals each.
func (e *bitEngine) listCopies(originals []uint32) (firsts []uint32) {
	ends := make([]uint32, len(originals))
	for _, original := range originals {
		ends[original]++
	}
	firsts = make([]uint32, 0, e.distinct)
	end := uint32(0)
	for item, count := range ends {
		if count == 1 {
			firsts = append(firsts, uint32(item))
		} else if count > 1 {
			firsts, end = append(firsts, uint32(item)|bitHasCopies), end+count
		}
		ends[item] = end - 1
	}
	e.copies = slices.Repeat([]int32{-1}, int(end))
	for item, original := range slices.Backward(originals) {
		if int(original) != item {
			ends[original]--
			e.copies[ends[original]] = int32(item)
		}
	}
	e.laterCopies = ends
	return firsts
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
	n := int(e.distinct)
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
	e.entries = pages.Make[uint32](count * n)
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
func (e *bitEngine) fill(table int, firsts []uint32) {
	t := &e.tables[table]
	ends := e.buckets[t.firstBucket:][:1<<t.keyWidth+1]
	ends[0] = uint32(table * len(firsts))
	for _, entry := range firsts {
		key, _ := e.split(e.code(int(entry&^bitHasCopies)), t)
		ends[key]++
	}
	for key := range len(ends) - 1 {
		ends[key+1] += ends[key]
	}
	var places, checks [64]uint32
	for some := range slices.Chunk(firsts, len(places)) {
		for i, entry := range some {
			key, check := e.split(e.code(int(entry&^bitHasCopies)), t)
			ends[key]--
			places[i], checks[i] = ends[key], check
		}
		prefetch.Each(e.checks, 1, places[:len(some)])
		prefetch.Each(e.entries, 1, places[:len(some)])
		for i, entry := range some {
			e.checks[places[i]], e.entries[places[i]] = checks[i], entry
		}
	}
}
