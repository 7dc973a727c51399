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
	"math/bits"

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
	buckets    []oneEditBucket
	slots      []oneEditSlot
	guard      search.Guard
}

type oneEditBucket struct {
	start int32
	tags  uint32 // a bit for each key in it, which turns most absent keys away
}

type oneEditSlot struct {
	key   uint64
	piece uint32
	word  int32
}

func (t *oneEditTable) Sections(s *search.Sections) {
	t.wordGroups.Sections(s)
	search.LazySection(s, &t.buckets, &t.guard)
	search.LazySection(s, &t.slots, &t.guard)
}

func oneEditTag(key uint64) uint32 { return 1 << (mixHash(key^key>>32) >> 27 & 31) }

func (t *wordText) liesInSlot(g *wordGroup) bool {
	return g.length <= longestInSlot && !t.words.SharesCodes()
}

// packedKey returns the key and the piece of a text that lies in a slot, when
// the piece is its letters from start up to end.
func (t *wordText) packedKey(start, end int) (key, piece uint64) {
	return t.packed(0, start) | t.packed(end, len(t.codes))<<(8*uint(start)), t.packed(start, end)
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
	key = t.prefixes[start]*t.powers[len(t.codes)-end] + t.window(end, len(t.codes))
	return key, mixHash(t.window(start, start+head))>>48<<16 | mixHash(t.window(end-tail, end))>>48
}

func newOneEditTable(ctx context.Context, words *wordstore.Words, swaps bool, threads int) (*oneEditTable, error) {
	if oneEditPieces*words.Len() > math.MaxInt32 {
		return nil, errTooManyWords
	}
	t := new(oneEditTable)
	members, slots := t.gather(words), int32(0)
	for i := range members {
		pieces := t.cut(&t.groups[i], oneEditPieces)
		for k := range pieces {
			pieces[k].firstSlot = slots
			slots += t.groups[i].count
		}
	}
	t.buckets, t.slots = pages.Make[oneEditBucket](t.bucketCount()), pages.Make[oneEditSlot](int(slots))
	unsorted := make([][]oneEditSlot, threads)
	return t, parallel.For(ctx, len(members), threads, func(run *parallel.Run) error {
		for i := range run.All {
			g := &t.groups[i]
			t.describe(g, wordText{words: words}, members[i], swaps)
			for k := range oneEditPieces {
				piece := &t.segmentsOf(g)[k]
				unsorted[run.Worker] = append(unsorted[run.Worker][:0], t.slots[piece.firstSlot:][:g.count]...)
				t.sort(piece, unsorted[run.Worker])
			}
		}
		return nil
	})
}

// describe fills a group's slots, in the order of its members.
func (t *oneEditTable) describe(g *wordGroup, text wordText, members []int32, swaps bool) {
	pieces, inSlot := t.segmentsOf(g), text.liesInSlot(g)
	for i, word := range members {
		text.read(word)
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

// sort puts a piece's slots into its buckets.
func (t *oneEditTable) sort(piece *wordSegment, unsorted []oneEditSlot) {
	buckets, slots := t.buckets, t.slots
	for _, slot := range unsorted {
		b := &buckets[piece.bucket(slot.key)]
		b.start, b.tags = b.start+1, b.tags|oneEditTag(slot.key)
	}
	end, own := piece.firstSlot, buckets[piece.firstBucket:piece.endBucket()]
	for i := range own {
		end += own[i].start
		own[i].start = end
	}
	for _, slot := range unsorted {
		b := &buckets[piece.bucket(slot.key)]
		b.start--
		slots[b.start] = slot
	}
}

// A oneEditLookup is a key of the query, and how to compare the pieces under it.
type oneEditLookup struct {
	key, piece uint64
	bucket     uint32
	// Past their first difference, the word's piece skips so many bits, and the
	// query's so many; what remains must be equal.
	wordSkip, querySkip uint8
	least               uint8 // the distance of a word with an equal piece
	hashed              bool
}

// siftOneEdit offers every word within so many edits, 0 or 1.
func (w *wordWalker) siftOneEdit(t *oneEditTable, edits int, c *search.Collector) {
	var lookups [3*oneEditPieces + 2]oneEditLookup
	n := w.planOneEdit(t, edits, lookups[:])

	// No branch here waits for memory, so the cache misses overlap.
	var found [len(lookups)]uint8
	present := 0
	for i := range lookups[:n] {
		search.Touch(t.guard, t.buckets[lookups[i].bucket:][:2])
		found[present] = uint8(i)
		present += bits.OnesCount32(t.buckets[lookups[i].bucket].tags & oneEditTag(lookups[i].key))
	}
	var ranges [len(lookups)][]oneEditSlot
	for i, l := range found[:present] {
		bucket := t.buckets[lookups[l].bucket:]
		ranges[i] = t.slots[bucket[0].start:bucket[1].start]
		search.Touch(t.guard, ranges[i])
		w.fetched += ranges[i][0].word
	}
	for i, l := range found[:present] {
		c.Spend(len(ranges[i]))
		if l := &lookups[l]; l.hashed {
			w.measureHashed(l, ranges[i], edits, c)
		} else {
			comparePieces(l, ranges[i], w.swaps && l.wordSkip&l.querySkip != 0, c)
		}
	}
}

// planOneEdit fills lookups, and returns how many there are.
func (w *wordWalker) planOneEdit(t *oneEditTable, edits int, lookups []oneEditLookup) (n int) {
	text := &w.text
	length, spread := len(text.codes), w.spread(edits)
	for groups := t.from(length - spread); int(groups[0].length) <= length+spread; groups = groups[1:] {
		gap, pieces := length-int(groups[0].length), t.segmentsOf(&groups[0])
		like := oneEditLookup{hashed: !text.liesInSlot(&groups[0])}
		switch {
		case gap < 0:
			like.wordSkip, like.least = 8, 1
		case gap > 0:
			like.querySkip, like.least = 8, 1
		case edits > 0 && w.substitutes:
			like.wordSkip, like.querySkip = 8, 8
		default:
			pieces = pieces[oneEditPieces-1:] // any one finds the equal words
		}
		for k := range pieces {
			p, l := &pieces[k], &lookups[n]
			start, end := int(p.start), int(p.end)+gap
			if end < start {
				continue
			}
			if *l = like; l.hashed {
				l.key, l.piece = text.hashedKey(start, end, end-gap-start, w.swaps)
			} else {
				l.key, l.piece = text.packedKey(start, end)
			}
			l.bucket = p.bucket(l.key)
			if n++; w.swaps && gap == 0 && start < end && end < length {
				lookups[n] = text.swapAcross(*l, start, end)
				lookups[n].bucket = p.bucket(lookups[n].key)
				n++
			}
		}
	}
	return n
}

// swapAcross returns l for the query with its letters on both sides of end swapped.
func (t *wordText) swapAcross(l oneEditLookup, start, end int) oneEditLookup {
	if l.hashed {
		l.key -= t.step(end) * t.powers[len(t.codes)-end-1]
		return l
	}
	change := uint64(t.codes[end-1] ^ t.codes[end])
	l.key ^= change << (8 * start)
	l.piece ^= change << (8 * (end - 1 - start))
	l.wordSkip, l.querySkip, l.least = 0, 0, uint8(min(change, 1))
	return l
}

func comparePieces(l *oneEditLookup, slots []oneEditSlot, swaps bool, c *search.Collector) {
	key, piece, wordSkip, querySkip := l.key, l.piece, l.wordSkip&63, l.querySkip&63
	for i := range slots {
		s := &slots[i]
		same := bits.TrailingZeros64(uint64(s.piece)^piece|1<<48) & 56
		a, b := uint64(s.piece)>>same, piece>>same
		near := a>>wordSkip == b>>querySkip || swaps && a == b&^0xffff|uint64(bits.ReverseBytes16(uint16(b)))
		if near && s.key == key {
			c.Offer(s.word, float64(int(l.least)|int(min(a^b, 1))))
		}
	}
}

func (w *wordWalker) measureHashed(l *oneEditLookup, slots []oneEditSlot, edits int, c *search.Collector) {
	for _, s := range slots {
		differ := s.piece ^ uint32(l.piece)
		if s.key == l.key && (differ>>16 == 0 || differ<<16 == 0) && c.Admits(s.word) {
			if distance := w.probe.Distance(s.word, float64(edits)); distance <= float64(edits) {
				c.Offer(s.word, distance)
			}
		}
	}
}
