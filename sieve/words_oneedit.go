// One edit is the commonest limit, and its search is so short that preparing
// the lanes would double it. So it has a table of its own. Cut a word into three
// pieces: one edit leaves two intact, which is a far narrower key than one half.
//
//	re|cei|ved     key: re…ved, piece: cei
//	re cie ved     the same key; compare cie with cei
//
// A word of up to twelve letters lies whole in its slots, so a search reads a
// bucket and a slot, and nothing else. For a longer one, a slot holds hashes of
// the key and of both ends of the piece, and what passes them is measured.

package sieve

import (
	"context"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/search"
)

const (
	oneEditPieces = 3
	longestInSlot = 12
)

type oneEditTable struct {
	wordGroups // whose segments are the pieces
	slots      []oneEditSlot
}

type oneEditSlot struct {
	key   uint64
	piece uint32
	word  int32
}

func (t *oneEditTable) Sections(s *search.Sections) {
	t.wordGroups.Sections(s)
	search.LazySection(s, &t.slots, &t.guard)
}

func (t *wordText) liesInSlot(g *wordGroup) bool {
	return g.length <= longestInSlot && !t.words.SharesCodes()
}

// packedKey returns the key and the piece of a text that lies in a slot, when
// the piece is its letters from start up to end.
func (t *wordText) packedKey(start, end int) (key, piece uint64) {
	return t.packed(0, start) | t.packed(end, t.length)<<(8*uint(start)&63), t.packed(start, end)
}

// hashedKey is packedKey for other texts. The piece is 16 bits each of its head
// and its tail, of which one edit spares one, if a letter lies between them
// where swaps count. size is that of a word's piece.
func (t *wordText) hashedKey(start, end, size int, swaps bool) (key, piece uint64) {
	t.hash()
	head, tail := size/2, size-size/2
	if swaps || size == 1 {
		tail = max(tail-1, 0)
	}
	key = t.prefixes[start]*t.powers[t.length-end] + t.window(end, t.length)
	return key, mixHash(t.window(start, start+head))>>48<<16 | mixHash(t.window(end-tail, end))>>48
}

func newOneEditTable(ctx context.Context, words *wordstore.Words, swaps bool, threads int) (*oneEditTable, error) {
	if oneEditPieces*words.Len() > math.MaxInt32 {
		return nil, errTooManyWords
	}
	t := new(oneEditTable)
	members, slots := t.gather(words), int32(0)
	for i := range members {
		pieces := t.cut(&t.groups[i], oneEditPieces, 2)
		for k := range pieces {
			pieces[k].firstSlot = slots
			slots += t.groups[i].count
		}
	}
	t.buckets, t.slots = pages.Make[wordBucket](t.bucketCount()), pages.Make[oneEditSlot](int(slots))
	largest := len(slices.MaxFunc(append(members, nil), func(a, b []int32) int { return len(a) - len(b) }))
	sorters := make([]oneEditSorter, threads)
	return t, parallel.For(ctx, len(members), threads, func(run *parallel.Run) error {
		s := &sorters[run.Worker]
		if s.keys == nil {
			*s = oneEditSorter{make([]oneEditSlot, largest), make([]wordKey, largest), make([]int32, largest)}
		}
		for i := range run.All {
			t.describe(&t.groups[i], wordText{words: words}, members[i], swaps)
			for k := range oneEditPieces {
				s.sort(t, &t.segmentsOf(&t.groups[i])[k], len(members[i]))
			}
		}
		return nil
	})
}

// describe fills a group's slots, in the order of its members.
func (t *oneEditTable) describe(g *wordGroup, text wordText, members []int32, swaps bool) {
	pieces, inSlot := t.segmentsOf(g), text.liesInSlot(g)
	if g.length > longestInSlot {
		if s := sampleFor(pieces, text.words, members); s != nil {
			s.balance(pieces)
		}
	}
	for i, word := range members {
		text.reset(text.words.Text(word))
		for k := range pieces {
			var key, piece uint64
			if start, end := int(pieces[k].start), int(pieces[k].end); inSlot {
				key, piece = text.packedKey(start, end)
			} else {
				key, piece = text.hashedKey(start, end, end-start, swaps)
			}
			t.slots[int(pieces[k].firstSlot)+i] = oneEditSlot{key, uint32(piece), word}
		}
	}
}

// A oneEditSorter is one goroutine's room to put slots into their buckets.
type oneEditSorter struct {
	unsorted []oneEditSlot
	keys     []wordKey
	slots    []int32
}

func (s *oneEditSorter) sort(t *oneEditTable, piece *wordSegment, count int) {
	unsorted, keys, slots := s.unsorted[:count], s.keys[:count], s.slots[:count]
	copy(unsorted, t.slots[piece.firstSlot:])
	for i := range unsorted {
		keys[i] = piece.key(unsorted[i].key)
	}
	t.fill(piece, keys, slots)
	for i, slot := range slots {
		t.slots[slot] = unsorted[i]
	}
}
