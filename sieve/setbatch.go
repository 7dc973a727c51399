// When all sets are known, a member that occurs once can be shared with none.
// In text that is most members, so a small filter first finds the ones that may
// repeat. A set with too few of those is dropped, and only the rest are coded.

package sieve

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/repeats"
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
	sifted, err := b.sift(ctx, minScore)
	if err != nil {
		return nil, err
	}
	closed := &ClosedSets{minScore: minScore, candidates: sifted.candidates}
	coder := newSetCoder(&b.stock, len(b.sizes), sifted.distinct())
	for number, size := range b.sizes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		kept := int(sifted.sizes[number])
		for piece := range sifted.members.pieces(kept) {
			if err := coder.add(piece); err != nil {
				return nil, err
			}
		}
		sifted.members.drop(kept)
		coder.endSet(int(size))
	}
	if closed.table, err = coder.table(coder.rank(2)); err != nil {
		return nil, err
	}
	closed.narrow()
	return closed, nil
}

// siftedSets are the sets that may be in a pair, without most of the members
// that occur once.
type siftedSets struct {
	candidates []int
	members    setTape
	sizes      []uint32 // of every set; 0 if it is no candidate
	sample     []uint64 // every occurrence of one member in setSampleStep
}

const setSampleStep = 256

// distinct estimates the number of distinct members, so that the coder's table
// need not grow: moving a table that fits no cache costs as much as filling it.
func (s *siftedSets) distinct() int {
	slices.Sort(s.sample)
	s.sample = slices.Compact(s.sample)
	return min(len(s.sample)*setSampleStep, s.members.end)
}

// sift consumes the batch's members.
func (b *SetBatch) sift(ctx context.Context, minScore float64) (*siftedSets, error) {
	b.members.stock = &b.stock
	filter := repeats.Filter(pages.Make[uint64](b.members.end/setMembersPerWord + 1))
	for piece := range b.members.pieces(b.members.end) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		filter.Count(piece)
	}
	sifted := &siftedSets{members: setTape{stock: &b.stock}, sizes: make([]uint32, len(b.sizes))}
	var shared []uint64
	for number, size := range b.sizes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var enough bool
		shared, enough = siftRepeated(filter, shared, &b.members, int(size), minScore)
		if b.members.drop(int(size)); !enough {
			continue
		}
		sifted.candidates, sifted.sizes[number] = append(sifted.candidates, number), uint32(len(shared))
		sifted.members.write(shared)
		for _, member := range shared {
			if member*setScatter <= math.MaxUint64/setSampleStep {
				sifted.sample = append(sifted.sample, member)
			}
		}
	}
	return sifted, nil
}

// setMembersPerWord sizes the filter: about one member in twenty passes by chance.
const setMembersPerWord = 8

// siftRepeated returns, in buffer, the next set's members that may be repeated, and
// whether they are enough for a similarity of minScore.
func siftRepeated(filter repeats.Filter, buffer []uint64, members *setTape, size int, minScore float64) (_ []uint64, enough bool) {
	if cap(buffer) < size {
		buffer = make([]uint64, size+size/4)
	}
	buffer = buffer[:size]
	kept, read := 0, 0
	for piece := range members.pieces(size) {
		for len(piece) > 0 {
			// Read about as far as it takes, at the soonest, to rule the set out.
			some := piece[:min(len(piece), max(128, int(float64(size)*(1-minScore))-(read-kept)+32))]
			kept += filter.Keep(buffer[kept:], some)
			piece, read = piece[len(some):], read+len(some)
			if most := size - read + kept; metrics.Jaccard.FromCounts(most, most, size) < minScore {
				return buffer, false
			}
		}
	}
	return buffer[:kept], true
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
	choice := setChoice{table: &s.table, numbers: numbers}
	return &closedSetEngine{s, choice, indexSets(choice, s.minScore)}, nil
}

type closedSetEngine struct {
	sets   *ClosedSets
	choice setChoice
	index  setIndex
}

func (e *closedSetEngine) Sections(s *search.Sections) {
	s.Opaque()
	e.index.Sections(s)
}

func (e *closedSetEngine) NewWalker() search.Walker[int] {
	return &closedSetWalker{e.sets, newSetWalker(&e.index, e.choice)}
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
