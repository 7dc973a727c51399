package sieve

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/search"
)

var errTooManyWords = errors.New("the list is too long for the word sieve at this limit")

// wordGroups divide words by length, and the letters of each length into segments.
type wordGroups struct {
	groups   []wordGroup // in order of length, then one that ends them
	segments []wordSegment
	buckets  []wordBucket
	guard    search.Guard
}

// A wordGroup is the words of one length.
type wordGroup struct {
	length, count int32
	first         int32 // the slot where its first copy starts
	// Its segments. It has none if it is quicker to measure all of its words.
	firstSegment, segments int32
}

// span returns the slots of its first copy.
func (g *wordGroup) span() search.Span { return search.Span{Start: g.first, End: g.first + g.count} }

// A wordSegment is some letters of a group, and the copy of the group that is
// hashed by them.
type wordSegment struct {
	start, end  int32
	firstSlot   int32
	firstBucket uint32
	shift       uint32 // leaves as many bits of a hash as number its buckets
}

// A wordBucket is the slots from start up to the next bucket's.
type wordBucket struct {
	start int32
	tags  uint32 // a bit for each key in it, which turns most absent keys away
}

// A wordKey is where a key's slots are, if its tag is set there.
type wordKey struct {
	bucket uint32
	tag    uint8
}

func (w *wordGroups) Sections(s *search.Sections) {
	search.Section(s, &w.groups)
	search.Section(s, &w.segments)
	search.LazySection(s, &w.buckets, &w.guard)
}

// gather makes the groups, and returns the words of each.
func (w *wordGroups) gather(words *wordstore.Words) (members [][]int32) {
	order, ends := wordstore.ByLength(words.Len(), words.Length)
	start := int32(0)
	for length, end := range ends {
		if start < end {
			w.groups = append(w.groups, wordGroup{length: int32(length), count: end - start})
			members = append(members, order[start:end])
		}
		start = end
	}
	w.groups = append(w.groups, wordGroup{length: math.MaxInt32})
	return members
}

// cut gives a group so many even segments, and each a bucket for at most
// every so many words.
func (w *wordGroups) cut(g *wordGroup, segments int, wordsInBucket uint32) []wordSegment {
	g.firstSegment, g.segments = int32(len(w.segments)), int32(segments)
	for k := range segments {
		w.segments = append(w.segments, wordSegment{
			start: int32(k * int(g.length) / segments), end: int32((k + 1) * int(g.length) / segments),
			firstBucket: uint32(w.bucketCount()), shift: uint32(64 - bits.Len32(uint32(g.count)/wordsInBucket|1)),
		})
	}
	return w.segmentsOf(g)
}

func (w *wordGroups) segmentsOf(g *wordGroup) []wordSegment {
	return w.segments[g.firstSegment:][:g.segments]
}

func (w *wordGroups) bucketCount() int {
	if len(w.segments) == 0 {
		return 0
	}
	return int(w.segments[len(w.segments)-1].endBucket())
}

// from returns the groups that are at least so long.
func (w *wordGroups) from(length int) []wordGroup {
	// Most lists have words of every length from some shortest on.
	i := max(length-int(w.groups[0].length), 0)
	if i >= len(w.groups) || i > 0 && int(w.groups[i].length) != length {
		i, _ = slices.BinarySearchFunc(w.groups, length, func(g wordGroup, length int) int { return int(g.length) - length })
	}
	return w.groups[i:]
}

// near returns the groups whose lengths differ from length by at most spread.
func (w *wordGroups) near(length, spread int) []wordGroup {
	groups, n := w.from(length-spread), 0
	for int(groups[n].length) <= length+spread {
		n++
	}
	return groups[:n]
}

func mixHash(hash uint64) uint64 { return hash * 0x9e3779b97f4a7c15 }

func (s *wordSegment) key(hash uint64) wordKey {
	const tagBits = 5
	mixed := mixHash(hash) >> ((s.shift - tagBits) & 63)
	return wordKey{s.firstBucket + uint32(mixed>>tagBits), uint8(mixed) % (1 << tagBits)}
}

// has is 1 if the key may be there, and otherwise 0.
func (b *wordBucket) has(k wordKey) int { return int(b.tags >> (k.tag & 31) & 1) }

// fill fills a segment's buckets, and gives each of its keys a slot.
func (w *wordGroups) fill(s *wordSegment, keys []wordKey, slots []int32) {
	buckets := w.buckets
	for _, k := range keys {
		b := &buckets[k.bucket]
		b.start, b.tags = b.start+1, b.tags|1<<(k.tag&31)
	}
	end, own := s.firstSlot, buckets[s.firstBucket:s.endBucket()]
	for i := range own {
		end += own[i].start
		own[i].start = end
	}
	for i, k := range slices.Backward(keys) {
		buckets[k.bucket].start--
		slots[i] = buckets[k.bucket].start
	}
}

// endBucket is past the segment's buckets, and one more where the last range ends.
func (s *wordSegment) endBucket() uint32 { return s.firstBucket + 1<<(64-s.shift) + 1 }
