// Two sets with a Jaccard similarity of t share t/(1+t) of the sum of their
// sizes. All that they share lies in or after their first common block, so from
// that block on each must still have so many members. Only the first few blocks
// of a set pass that test, and those hold its rarest members: a query looks up
// just these, and meets few sets that are not alike.
//
// Xiao, Wang, Lin and Yu, "Efficient similarity joins for near duplicate
// detection", 2008.

package sieve

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels/bitcount"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A setIndex lists, for each block, the sets that have it among their first.
type setIndex struct {
	floor    float64 // the least similarity that the lists serve
	starts   []int64 // of each list; blocks that are equal in their low bits share one
	postings []setPosting
}

// A setPosting is one block of one set. In a list, the share rest/size falls,
// give or take one step of setShareSteps.
type setPosting struct {
	slot       int32
	folded     uint32 // both halves of the mask
	rest, size float32
}

const (
	setShareSteps = 128
	// setSlack keeps rounding from ever failing a filter.
	setSlack = 1 - 1e-6
)

func foldMask(mask uint64) uint32 { return uint32(mask) | uint32(mask>>32) }

func (x *setIndex) Sections(s *search.Sections) {
	search.Value(s, &x.floor)
	search.Section(s, &x.starts)
	search.Section(s, &x.postings)
}

func (x *setIndex) list(block uint32) int { return int(block) & (len(x.starts) - 2) }

// indexSets indexes n sets, whose blocks are below universe.
func indexSets(n int, set func(slot int) codedSet, universe int64, floor float64) setIndex {
	prefixes := func(yield func(step int, block uint32, p setPosting)) {
		for slot := range n {
			s := set(slot)
			rest, least := s.coded, floor*setSlack*float64(s.size)
			for i := 0; i < len(s.blocks) && float64(rest) >= least; i++ {
				p := setPosting{int32(slot), foldMask(s.masks[i]), float32(rest), float32(s.size)}
				yield(int(p.rest/p.size*setShareSteps), s.blocks[i], p)
				rest -= bits.OnesCount64(s.masks[i])
			}
		}
	}
	// Two stable counting sorts: by share, then by list.
	var steps [setShareSteps + 2]int
	prefixes(func(step int, _ uint32, _ setPosting) { steps[step+1]++ })
	for step := range len(steps) - 1 {
		steps[step+1] += steps[step]
	}
	total := steps[len(steps)-1]
	lists := 1 << bits.Len64(uint64(min(universe, 16*int64(total))))
	x := setIndex{floor, make([]int64, lists+1), make([]setPosting, total)}
	byShare, blocks := make([]setPosting, total), make([]uint32, total)
	prefixes(func(step int, block uint32, p setPosting) {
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

// A setWalker searches a setIndex whose slot i holds a table's set numbers[i],
// or set i if numbers is nil.
type setWalker struct {
	*setIndex
	table   *setTable
	numbers []int

	visited    []uint8 // the round in which each slot was last met
	round      uint8
	candidates []int32
}

func newSetWalker(x *setIndex, table *setTable, numbers []int, slots int) setWalker {
	return setWalker{setIndex: x, table: table, numbers: numbers, visited: make([]uint8, slots)}
}

// walk searches for a query that is spread out in dense. It leaves out the set
// with the number own.
func (w *setWalker) walk(query codedSet, dense []uint64, own int, c *search.Collector) {
	if w.round++; w.round == 0 {
		w.round++
		clear(w.visited)
	}
	rest, size := float64(query.coded), float64(query.size)
	for i, block := range query.blocks {
		least := max(-c.Limit(), 0) * setSlack
		if rest < least*size {
			break
		}
		w.collect(block, foldMask(query.masks[i]), rest, size, least/(1+least))
		for _, slot := range w.candidates {
			w.verify(slot, query.size, dense, own, c)
		}
		rest -= float64(bits.OnesCount64(query.masks[i]))
	}
	if least := -c.Limit(); least <= 0 || least < w.floor || query.size == 0 {
		for slot, round := range w.visited {
			if round != w.round {
				w.verify(int32(slot), query.size, dense, own, c)
			}
		}
	}
}

// collect lists the sets not yet met that could, from this block on, share with
// the query the given part of the sum of their sizes.
func (w *setWalker) collect(block, folded uint32, rest, size, part float64) {
	// The largest partner that the query's rest allows needs the least share.
	leastShare := float32(part*rest/(rest-part*size)) - 1.01/setShareSteps
	list := w.list(block)
	candidates, visited, round := w.candidates[:0], w.visited, w.round
	ownRest, ownSize, needed := float32(rest), float32(size), float32(part)
	for _, p := range w.postings[w.starts[list]:w.starts[list+1]] {
		if p.rest < leastShare*p.size {
			break
		}
		if p.folded&folded == 0 || visited[p.slot] == round {
			continue
		}
		if shared := needed * (ownSize + p.size); shared <= p.rest && shared <= ownRest {
			visited[p.slot] = round
			candidates = append(candidates, p.slot)
		}
	}
	w.candidates = candidates
}

func (w *setWalker) verify(slot int32, querySize int, dense []uint64, own int, c *search.Collector) {
	number := int(slot)
	if w.numbers != nil {
		number = w.numbers[slot]
	}
	if number == own || !c.Admits(slot) {
		return
	}
	c.Spend(1)
	set := w.table.set(number)
	c.Offer(slot, 0-metrics.Jaccard.FromCounts(bitcount.Common(dense, set.blocks, set.masks), querySize, set.size))
}
