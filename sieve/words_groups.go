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

func (w *wordGroups) Sections(s *search.Sections) {
	search.Section(s, &w.groups)
	search.Section(s, &w.segments)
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

// cut gives a group so many even segments, and each a bucket for a word or two.
func (w *wordGroups) cut(g *wordGroup, segments int) []wordSegment {
	g.firstSegment, g.segments = int32(len(w.segments)), int32(segments)
	for k := range segments {
		w.segments = append(w.segments, wordSegment{
			start: int32(k * int(g.length) / segments), end: int32((k + 1) * int(g.length) / segments),
			firstBucket: uint32(w.bucketCount()), shift: uint32(64 - bits.Len32(uint32(g.count)/2|1)),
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

func mixHash(hash uint64) uint64 { return hash * 0x9e3779b97f4a7c15 }

func (s *wordSegment) bucket(hash uint64) uint32 {
	return s.firstBucket + uint32(mixHash(hash)>>(s.shift&63))
}

// endBucket is past the segment's buckets, and one more where the last range ends.
func (s *wordSegment) endBucket() uint32 { return s.firstBucket + 1<<(64-s.shift) + 1 }
