// When all sets are known, a member that occurs once can be shared with none.
// In text that is most members, so a small filter first finds the ones that may
// repeat. A set with too few of those is dropped, and only the rest are coded.

package sieve

import (
	"context"
	"fmt"
	"math/bits"
	"sync"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A SetBatch gathers sets that will be compared only with each other, at about
// 9 bytes a member. The zero value is empty. It belongs to one goroutine.
type SetBatch struct {
	stock   setStock
	members setTape
	sizes   []uint32
}

// Add copies a set, whose members are distinct, and returns its number, from 0.
// Near-copies are compared fastest if their members come in a like order.
func (b *SetBatch) Add(set []uint64) int {
	b.members.stock = &b.stock
	b.members.write(set)
	b.sizes = append(b.sizes, uint32(len(set)))
	return len(b.sizes) - 1
}

// Close prepares to find the pairs whose Jaccard similarity is at least
// minScore, which is above 0 and at most 1. It empties the batch.
func (b *SetBatch) Close(ctx context.Context, minScore float64) (*ClosedSets, error) {
	if !(minScore > 0 && minScore <= 1) {
		return nil, fmt.Errorf("the least similarity is %v; it must be above 0 and at most 1", minScore)
	}
	defer func() { *b = SetBatch{} }()
	b.members.stock = &b.stock
	repeats := setRepeats(pages.Make[uint64](b.members.end/setMembersPerWord + 1))
	likely := 0
	for piece := range b.members.pieces(b.members.end) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		likely += repeats.count(piece)
	}
	closed := &ClosedSets{minScore: minScore}
	coder := newSetCoder(&b.stock, len(b.sizes), likely/2)
	var shared []uint64
	for number, size := range b.sizes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var enough bool
		shared, enough = repeats.sift(shared, &b.members, int(size), minScore)
		b.members.drop(int(size))
		if enough {
			if err := coder.add(shared); err != nil {
				return nil, err
			}
			closed.candidates = append(closed.candidates, number)
		}
		coder.endSet(int(size))
	}
	closed.table = coder.table(coder.rank(2))
	closed.narrow()
	return closed, nil
}

// A setRepeats is two Bloom filters in one: the low half of a word is for
// members that were seen, and the high half for those seen again. It may take a
// member for repeated, but never the other way round.
type setRepeats []uint64

const setMembersPerWord = 8

func (r setRepeats) locate(member uint64) (word *uint64, mask uint64) {
	hash := member * setScatter
	at, _ := bits.Mul64(hash, uint64(len(r)))
	return &r[at], uint64(uint32(1)<<(hash>>16&31) | uint32(1)<<(hash>>21&31) | uint32(1)<<(hash>>26&31))
}

// count notes members, and returns about how many were seen for the second time.
func (r setRepeats) count(members []uint64) (seconds int) {
	for _, member := range members {
		word, mask := r.locate(member)
		old := *word
		seen := uint64(int64(mask&^old-1) >> 63)
		now := old | mask | mask&seen<<32
		*word = now
		seconds += int(-((now ^ old) >> 32) >> 63)
	}
	return seconds
}

// sift returns, in buffer, the next set's members that may be repeated, and
// whether they are enough for a similarity of minScore.
func (r setRepeats) sift(buffer []uint64, members *setTape, size int, minScore float64) (_ []uint64, enough bool) {
	if cap(buffer) < size {
		buffer = make([]uint64, size+size/4)
	}
	buffer = buffer[:size]
	kept, read := 0, 0
	for piece := range members.pieces(size) {
		for len(piece) > 0 {
			some := piece[:min(len(piece), 128)]
			kept += r.keepRepeated(buffer[kept:], some)
			piece, read = piece[len(some):], read+len(some)
			if most := size - read + kept; metrics.Jaccard.FromCounts(most, most, size) < minScore {
				return buffer, false
			}
		}
	}
	return buffer[:kept], true
}

func (r setRepeats) keepRepeated(dst, members []uint64) (kept int) {
	for _, member := range members {
		word, mask := r.locate(member)
		dst[kept] = member
		kept += int((mask&^(*word>>32) - 1) >> 63)
	}
	return kept
}

// ClosedSets are the sets of a closed [SetBatch]. They are a [search.Method]
// whose items and queries are the sets' numbers, and whose distance is minus
// the Jaccard similarity. A search for less than the batch's least score is an
// error. A set never finds itself. Goroutines may share it.
type ClosedSets struct {
	minScore   float64
	table      setTable
	candidates []int
	scratches  sync.Pool
}

// narrow drops the candidates that exact counts rule out.
func (s *ClosedSets) narrow() {
	kept := s.candidates[:0]
	for _, number := range s.candidates {
		if set := s.table.set(number); metrics.Jaccard.FromCounts(set.coded, set.coded, set.size) >= s.minScore {
			kept = append(kept, number)
		}
	}
	s.candidates = kept
}

// Candidates returns the numbers of the sets that may be in a pair, ascending.
// The others are in none. The caller must not change the slice.
func (s *ClosedSets) Candidates() []int { return s.candidates }

// Similarity returns the Jaccard similarity of two different candidates,
// however low.
func (s *ClosedSets) Similarity(a, b int) float64 {
	x, y := s.table.set(a), s.table.set(b)
	shared := 0
	for i, j := 0, 0; i < len(x.blocks) && j < len(y.blocks); {
		switch {
		case x.blocks[i] < y.blocks[j]:
			i++
		case x.blocks[i] > y.blocks[j]:
			j++
		default:
			shared += bits.OnesCount64(x.masks[i] & y.masks[j])
			i, j = i+1, j+1
		}
	}
	return metrics.Jaccard.FromCounts(shared, x.size, y.size)
}

// Build indexes the sets with the given numbers.
func (s *ClosedSets) Build(_ context.Context, numbers []int, _ int) (search.Engine[int], error) {
	set := func(slot int) codedSet { return s.table.set(numbers[slot]) }
	return &closedSetEngine{s, numbers, indexSets(len(numbers), set, s.table.universe, s.minScore)}, nil
}

type closedSetEngine struct {
	sets    *ClosedSets
	numbers []int
	index   setIndex
}

func (e *closedSetEngine) Sections(s *search.Sections) {
	s.Opaque()
	e.index.Sections(s)
}

func (e *closedSetEngine) NewWalker() search.Walker[int] {
	return &closedSetWalker{e.sets, newSetWalker(&e.index, &e.sets.table, e.numbers, len(e.numbers))}
}

type closedSetWalker struct {
	sets   *ClosedSets
	walker setWalker
}

func (w *closedSetWalker) Walk(number int, c *search.Collector) error {
	if -c.Limit() < w.sets.minScore {
		return fmt.Errorf("the sets were closed for a similarity of at least %v, not %v", w.sets.minScore, -c.Limit())
	}
	// Engines come and go as an index grows, so the large buffer is pooled.
	scratch, ok := w.sets.scratches.Get().(*setScratch)
	if !ok {
		scratch = &setScratch{dense: make([]uint64, w.sets.table.universe)}
	}
	query := w.sets.table.set(number)
	scratch.spread(query)
	w.walker.walk(query, scratch.dense, number, c)
	scratch.erase(query)
	w.sets.scratches.Put(scratch)
	return nil
}
