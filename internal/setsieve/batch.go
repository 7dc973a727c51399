// When all sets are known, a member that occurs once can be shared with none.
// In text that is most members, so a small filter first finds the ones that may
// repeat. A set with too few of those is dropped, and only the rest are coded.

package setsieve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/repeats"
	"github.com/fuzzy/fuzzy/metrics"
)

// A Batch gathers sets that will be compared only with each other, at about
// 9 bytes a member. The zero value is empty. It belongs to one goroutine.
type Batch struct {
	stock   stock
	members tape
	sizes   []uint32
}

// Add copies a set, whose members are distinct, and returns its number, from 0.
// Near-copies are compared fastest if their members come in a like order.
func (b *Batch) Add(set []uint64) int {
	b.members.stock = &b.stock
	b.members.write(set)
	b.sizes = append(b.sizes, uint32(len(set)))
	return len(b.sizes) - 1
}

// CheckThreshold refuses a least similarity that is not above 0 and at most 1.
func CheckThreshold(threshold float64) error {
	if !(threshold > 0 && threshold <= 1) {
		return fmt.Errorf("the threshold is %v; it must be above 0 and at most 1", threshold)
	}
	return nil
}

// Close prepares to find the pairs whose Jaccard similarity is at least
// minScore, which is above 0 and at most 1. It empties the batch.
func (b *Batch) Close(ctx context.Context, minScore float64) (*Closed, error) {
	if err := CheckThreshold(minScore); err != nil {
		return nil, err
	}
	defer func() { *b = Batch{} }()
	sifted, err := b.sift(ctx, minScore)
	if err != nil {
		return nil, err
	}
	closed := &Closed{minScore: minScore, candidates: sifted.candidates}
	coder := newCoder(&b.stock, len(b.sizes), sifted.distinct())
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
	members    tape
	sizes      []uint32 // of every set; 0 if it is no candidate
	sample     []uint64 // every occurrence of one member in sampleStep
}

const sampleStep = 256

// distinct estimates the number of distinct members, so that the coder's table
// need not grow: moving a table that fits no cache costs as much as filling it.
func (s *siftedSets) distinct() int {
	slices.Sort(s.sample)
	s.sample = slices.Compact(s.sample)
	return min(len(s.sample)*sampleStep, s.members.end)
}

// sift consumes the batch's members.
func (b *Batch) sift(ctx context.Context, minScore float64) (*siftedSets, error) {
	b.members.stock = &b.stock
	filter := NewFilter(b.members.end)
	for piece := range b.members.pieces(b.members.end) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		filter.Count(piece)
	}
	sifted := &siftedSets{members: tape{stock: &b.stock}, sizes: make([]uint32, len(b.sizes))}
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
			if member*scatter <= math.MaxUint64/sampleStep {
				sifted.sample = append(sifted.sample, member)
			}
		}
	}
	return sifted, nil
}

// NewFilter returns a filter for so many members, of which about one in twenty
// will seem repeated by chance.
func NewFilter(members int) repeats.Filter { return pages.Make[uint64](members/8 + 1) }

// siftRepeated returns, in buffer, the next set's members that may be repeated, and
// whether they are enough for a similarity of minScore.
func siftRepeated(filter repeats.Filter, buffer []uint64, members *tape, size int, minScore float64) (_ []uint64, enough bool) {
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
