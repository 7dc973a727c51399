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
	"math"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// wordTables serve limits up to some number of edits.
type wordTables struct {
	wordGroups
	layout wordstore.Layout
	// all is one copy of every word, in order of length. The other copies follow.
	all search.Span
}

func (t *wordTables) Sections(s *search.Sections) {
	t.wordGroups.Sections(s)
	t.layout.Sections(s)
	search.Value(s, &t.all)
}

// uncut stands for the edits of words that are to have no segments.
const uncut = -1

// newWordTables cuts the words of each length for so many edits.
func newWordTables(ctx context.Context, words *wordstore.Words, threads int, editsFor func(length int) int) (*wordTables, error) {
	t := new(wordTables)
	members := t.gather(words)
	runs, slots := t.plan(editsFor)
	if slots > math.MaxInt32 {
		return nil, errTooManyWords
	}
	order := pages.Make[int32](slots)
	err := parallel.For(ctx, len(members), threads, func(run *parallel.Run) error {
		for i := range run.All {
			t.sortGroup(&t.groups[i], words, members[i], order)
		}
		return nil
	})
	if err == nil {
		t.layout, err = words.LayRuns(ctx, order, runs, threads)
	}
	return t, err
}

func wholeBlocks(count int32) int { return (int(count) + lanes.Width - 1) / lanes.Width * lanes.Width }

// plan gives each group its segments, slots and buckets.
func (t *wordTables) plan(editsFor func(length int) int) (runs []wordstore.Run, slots int) {
	claim := func(g *wordGroup) (first int32) {
		runs = append(runs, wordstore.Run{Slots: wholeBlocks(g.count), Length: int(g.length)})
		first, slots = int32(slots), slots+wholeBlocks(g.count)
		return first
	}
	groups := t.groups[:len(t.groups)-1]
	for i := range groups {
		groups[i].first = claim(&groups[i])
	}
	t.all.End = int32(slots)
	for i := range groups {
		g := &groups[i]
		if edits := editsFor(int(g.length)); edits != uncut && worthCutting(int(g.length), int(g.count), edits) {
			segments := t.cut(g, edits+1, wordsInBucket(int(g.length), edits))
			segments[0].firstSlot = g.first
			for k := 1; k <= edits; k++ {
				segments[k].firstSlot = claim(g)
			}
		}
	}
	t.buckets = pages.Make[wordBucket](t.bucketCount())
	return runs, slots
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

// wordsInBucket is few where a stray word would be measured alone, and not in
// the spare lanes of a block.
func wordsInBucket(length, edits int) uint32 {
	if length > lanes.MaxLength || edits > lanes.BandLimit {
		return 1
	}
	return 4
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
	segments := t.segmentsOf(g)
	if len(segments) == 0 {
		copy(claim(g.first), members)
		return
	}
	fitSegments(segments, words, members)
	keys, text := make([]wordKey, len(segments)*len(members)), wordText{words: words}
	for i, word := range members {
		text.reset(words.Text(word))
		text.hash()
		for k := range segments {
			s := &segments[k]
			keys[k*len(members)+i] = s.key(text.window(int(s.start), int(s.end)))
		}
	}
	slots := make([]int32, len(members))
	for k := range segments {
		t.fill(&segments[k], keys[k*len(members):][:len(members)], slots)
		claim(segments[k].firstSlot)
		for i, slot := range slots {
			order[slot] = members[i]
		}
	}
}
