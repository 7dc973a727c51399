// Two sets with a Jaccard similarity of t share t/(1+t) of the sum of their
// sizes. All that they share lies in or after their first common block, so from
// that block on each must still have so many members. Only the first few blocks
// of a set pass that test, and those hold its rarest members: a query looks up
// just these, and meets few sets that are not alike.
//
// Xiao, Wang, Lin and Yu, "Efficient similarity joins for near duplicate
// detection", 2008.

package setsieve

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/search"
)

// An index lists, for each block, the sets that have it among their first.
type index struct {
	floor    float64 // the least similarity that the lists serve
	starts   []int64 // of each list; blocks that are equal in their low bits share one
	postings []posting
}

// A posting is one block of one set. In a list, the share rest/size falls,
// give or take one step of shareSteps.
type posting struct {
	slot       int32
	folded     uint32 // both halves of the mask
	at, blocks uint32 // where the block is in the table, and how many follow from it on
	rest, size float32
}

const (
	shareSteps = 128
	// slack keeps rounding from ever failing a filter.
	slack = 1 - 1e-6
)

func foldMask(mask uint64) uint32 { return uint32(mask) | uint32(mask>>32) }

func (x *index) Sections(s *search.Sections) {
	search.Value(s, &x.floor)
	search.Section(s, &x.starts)
	search.Section(s, &x.postings)
}

func (x *index) list(block uint32) int { return int(block) & (len(x.starts) - 2) }

// A choice is the sets of a table that an index has: those numbered, or all.
type choice struct {
	table   *table
	numbers []int
	all     bool
}

func (c *choice) len() int {
	if c.all {
		return len(c.table.heads) - 1
	}
	return len(c.numbers)
}

func (c *choice) number(slot int32) int {
	if c.all {
		return int(slot)
	}
	return c.numbers[slot]
}

func indexSets(sets choice, floor float64) index {
	prefixes := func(yield func(step int, block uint32, p posting)) {
		for slot := range int32(sets.len()) {
			s, start := sets.table.set(sets.number(slot)), sets.table.heads[sets.number(slot)].start
			rest, least := s.coded, floor*slack*float64(s.size)
			for i := 0; i < len(s.blocks) && float64(rest) >= least; i++ {
				p := posting{slot, foldMask(s.masks[i]), uint32(start) + uint32(i), uint32(len(s.blocks) - i), float32(rest), float32(s.size)}
				yield(int(p.rest/p.size*shareSteps), s.blocks[i], p)
				rest -= bits.OnesCount64(s.masks[i])
			}
		}
	}
	// Two stable counting sorts: by share, then by list.
	var steps [shareSteps + 2]int
	prefixes(func(step int, _ uint32, _ posting) { steps[step+1]++ })
	for step := range len(steps) - 1 {
		steps[step+1] += steps[step]
	}
	total := steps[len(steps)-1]
	lists := 1 << bits.Len64(uint64(min(sets.table.universe, 16*int64(total))))
	x := index{floor, make([]int64, lists+1), make([]posting, total)}
	byShare, blocks := make([]posting, total), make([]uint32, total)
	prefixes(func(step int, block uint32, p posting) {
		byShare[steps[step]], blocks[steps[step]] = p, block
		steps[step]++
		x.starts[x.list(block)]++
	})
	for list := range lists {
		x.starts[list+1] += x.starts[list]
	}
	for i, p := range byShare {
		start := &x.starts[x.list(blocks[i])]
		*start--
		x.postings[*start] = p
	}
	return x
}
