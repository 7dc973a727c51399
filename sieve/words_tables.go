// Cut a word into d+1 segments, and d edits leave one of them intact:
//
//	re|cei|ved     d = 2
//	re cie ve      "re" survives
//
// So for each length there are d+1 copies of its words, each sorted by the
// hash of one segment. A segment of the query leads to a range of a copy, and
// the lane kernels measure that range where it lies. A collision of hashes only
// adds a few words to a range, so no keys are stored.
//
// Li, Deng, Wang and Feng, "Pass-Join: a partition-based method for similarity
// joins", 2011.

package sieve

import (
	"context"
	"errors"
	"math"
	"math/bits"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// wordTables serve limits up to some number of edits.
type wordTables struct {
	groups   []wordGroup // in order of length, then one that ends them
	segments []wordSegment
	buckets  []int32 // where each range starts in the layout
	layout   wordstore.Layout
	// all is one copy of every word, in order of length. The other copies follow.
	all search.Span
}

// A wordGroup is the words of one length.
type wordGroup struct {
	length, count int32
	first         int32 // the slot where its first copy starts
	// Its segments. It has none if it is quicker to measure all of its words.
	firstSegment, segments int32
}

// A wordSegment is one copy of a group.
type wordSegment struct {
	start, end  int32 // of the letters that it is sorted by
	firstSlot   int32
	firstBucket uint32
	shift       uint32 // leaves as many bits of a hash as number its buckets
}

func (t *wordTables) Sections(s *search.Sections) {
	search.Section(s, &t.groups)
	search.Section(s, &t.segments)
	search.Section(s, &t.buckets)
	t.layout.Sections(s)
	search.Value(s, &t.all)
}

// A segment's hash is a polynomial in hashBase, so that the hash of any window
// of a query follows from those of its prefixes.
const (
	hashBase = 0x100000001b3
	hashMix  = 0x9e3779b97f4a7c15
)

func (s *wordSegment) bucket(hash uint64) uint32 { return uint32(hash * hashMix >> (s.shift & 63)) }
func (s *wordSegment) bucketCount() uint32       { return 1 << (64 - s.shift) }

func newWordTables(ctx context.Context, words *wordstore.Words, edits, threads int) (*wordTables, error) {
	members, ends := wordstore.ByLength(words.Len(), words.Length)
	t := new(wordTables)
	slots := t.plan(ends, edits)
	if slots > math.MaxInt32 {
		return nil, errors.New("the list is too long for the word sieve at this limit")
	}
	order := make([]int32, slots)
	err := parallel.For(ctx, len(t.groups)-1, threads, func(run *parallel.Run) error {
		for i := range run.All {
			g := &t.groups[i]
			t.sortGroup(g, words, members[ends[g.length]-g.count:ends[g.length]], order)
		}
		return nil
	})
	if err == nil {
		t.layout, err = words.Lay(ctx, order, threads)
	}
	return t, err
}

func wholeBlocks(count int32) int { return (int(count) + lanes.Width - 1) / lanes.Width * lanes.Width }

// plan gives each group its segments, slots and buckets, and returns the number of slots.
func (t *wordTables) plan(ends []int32, edits int) (slots int) {
	previous := int32(0)
	for length, end := range ends {
		if count := end - previous; count > 0 {
			t.groups = append(t.groups, wordGroup{length: int32(length), count: count, first: int32(slots)})
			slots += wholeBlocks(count)
		}
		previous = end
	}
	t.all.End = int32(slots)
	buckets, copies := uint32(0), edits+1
	for i := range t.groups {
		g := &t.groups[i]
		length := int(g.length)
		if !worthCutting(length, int(g.count), edits) {
			continue
		}
		g.firstSegment, g.segments = int32(len(t.segments)), int32(copies)
		for k := range copies {
			s := wordSegment{start: int32(k * length / copies), end: int32((k + 1) * length / copies), firstSlot: g.first, firstBucket: buckets}
			if k > 0 {
				s.firstSlot = int32(slots)
				slots += wholeBlocks(g.count)
			}
			s.shift = uint32(64 - bits.Len32(uint32(g.count)/2|1))
			buckets += s.bucketCount() + 1
			t.segments = append(t.segments, s)
		}
	}
	t.groups = append(t.groups, wordGroup{length: math.MaxInt32})
	t.buckets = make([]int32, buckets)
	return slots
}

// worthCutting reports whether looking up a group's segments beats measuring
// all of it. Segments of one letter leave in too much for a large limit, which
// has many windows.
func worthCutting(length, count, edits int) bool {
	if length > lanes.MaxLength {
		return count > 1
	}
	return length > edits+edits*edits/8 && count > 2*lanes.Width
}

// sortGroup fills a group's slots of order, and its buckets.
func (t *wordTables) sortGroup(g *wordGroup, words *wordstore.Words, members, order []int32) {
	claim := func(first int32) []int32 {
		slots := order[first:][:wholeBlocks(g.count)]
		for i := len(members); i < len(slots); i++ {
			slots[i] = wordstore.Vacant
		}
		return slots
	}
	if g.segments == 0 {
		copy(claim(g.first), members)
		return
	}
	segments := t.segments[g.firstSegment:][:g.segments]
	keys := make([]uint32, len(segments)*len(members))
	var letters []rune
	for i, word := range members {
		letters = edit.AppendLetters(letters[:0], words.Text(word))
		for k := range segments {
			s, hash := &segments[k], uint64(0)
			for _, r := range letters[s.start:s.end] {
				hash = hash*hashBase + uint64(r)
			}
			keys[k*len(members)+i] = s.bucket(hash)
		}
	}
	for k := range segments {
		s, keys := &segments[k], keys[k*len(members):][:len(members)]
		buckets := t.buckets[s.firstBucket:][:s.bucketCount()+1]
		for _, key := range keys {
			buckets[key]++
		}
		end := s.firstSlot
		for key, count := range buckets {
			end += count
			buckets[key] = end
		}
		claim(s.firstSlot)
		for i := len(members) - 1; i >= 0; i-- {
			buckets[keys[i]]--
			order[buckets[keys[i]]] = members[i]
		}
	}
}
