package setsieve

import (
	"iter"
	"math/bits"
	"slices"
)

// A Sparse is a set of Size members. Those that another set may have too are
// the bits Masks[i] of Blocks[i], in ascending order. Any numbering that all sets
// agree on is right, and one that puts rare members first is fast.
type Sparse struct {
	Size          int
	Blocks, Masks []uint64
}

// Prefix yields the positions of the blocks that can be the first that s shares
// with a set whose similarity is minScore. With each, it tells whether that holds
// even if s is the smaller of the two.
func (s Sparse) Prefix(minScore float64) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		rest := 0
		for _, mask := range s.Masks {
			rest += bits.OnesCount64(mask)
		}
		least := minScore * slack * float64(s.Size)
		for i := 0; i < len(s.Masks) && float64(rest) >= least; i++ {
			if !yield(i, float64(rest) >= 2*least/(1+minScore)) {
				return
			}
			rest -= bits.OnesCount64(s.Masks[i])
		}
	}
}

// SparseSets are [Closed] sets, numbered from 0, that other sets may visit. They
// belong to one goroutine.
type SparseSets struct {
	Closed
	blocks []uint64 // of any set, ascending
	sets   int
}

// CloseSparse prepares sets for searches of at least minScore.
func CloseSparse(sets []Sparse, minScore float64) (*SparseSets, error) {
	s := &SparseSets{Closed: Closed{minScore: minScore}, sets: len(sets)}
	for _, set := range sets {
		s.blocks = append(s.blocks, set.Blocks...)
	}
	if len(s.blocks) > mostMembers {
		return nil, errTooLarge
	}
	slices.Sort(s.blocks)
	s.blocks = slices.Compact(s.blocks)
	s.table = table{universe: int64(len(s.blocks)), heads: make([]head, 1, len(sets)+2)}
	for _, set := range sets {
		s.add(set)
	}
	return s, nil
}

// add leaves out the blocks that none of the closed sets has.
func (s *SparseSets) add(set Sparse) {
	t, coded := &s.table, 0
	for i, block := range set.Blocks {
		if rank, ok := slices.BinarySearch(s.blocks, block); ok {
			t.blocks, t.masks = append(t.blocks, uint32(rank)), append(t.masks, set.Masks[i])
			coded += bits.OnesCount64(set.Masks[i])
		}
	}
	last := &t.heads[len(t.heads)-1]
	last.size, last.coded = uint32(set.Size), uint32(coded)
	t.heads = append(t.heads, head{start: int64(len(t.blocks))})
}

// Visit returns the number by which set can be a query, until the next visit.
func (s *SparseSets) Visit(set Sparse) int {
	t := &s.table
	end := t.heads[s.sets].start
	t.heads, t.blocks, t.masks = t.heads[:s.sets+1], t.blocks[:end], t.masks[:end]
	s.add(set)
	return s.sets
}
