package setsieve

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels/bitcount"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// runsAtOnce is how many candidates are measured together.
const runsAtOnce = 256

// A walker searches an index.
type walker struct {
	*index
	choice

	visited []uint8 // the round in which each slot was last met
	round   uint8

	dense []uint64 // the query, spread out
	size  int
	own   int // the query's own number, or -1

	runs    [runsAtOnce]bitcount.Run
	needed  [runsAtOnce]uint32 // each run must share at least so many members
	pending int
}

func newWalker(x *index, sets choice) walker {
	return walker{index: x, choice: sets, visited: make([]uint8, sets.len())}
}

// walk searches for a query that is spread out in dense. It leaves out the set
// with the number own.
func (w *walker) walk(query codedSet, dense []uint64, own int, c *search.Collector) {
	if w.round++; w.round == 0 {
		w.round++
		clear(w.visited)
	}
	w.dense, w.size, w.own = dense, query.size, own
	rest := float64(query.coded)
	for i, block := range query.blocks {
		least := max(-c.Limit(), 0) * slack
		if rest < least*float64(query.size) {
			break
		}
		w.collect(block, foldMask(query.masks[i]), rest, least/(1+least), c)
		if c.Count() > 0 { // what is found narrows the search
			w.verify(c)
		}
		rest -= float64(bits.OnesCount64(query.masks[i]))
	}
	w.verify(c)
	if least := -c.Limit(); least <= 0 || least < w.floor || query.size == 0 {
		w.scanUnvisited(c)
	}
}

// collect queues the sets not yet met that could, from this block on, share with
// the query the given part of the sum of their sizes. A match is met at the
// first block that it shares, so its earlier blocks need no look.
func (w *walker) collect(block, folded uint32, rest, part float64, c *search.Collector) {
	// The largest partner that the query's rest allows needs the least share.
	leastShare := float32(part*rest/(rest-part*float64(w.size))) - 1.01/shareSteps
	list := w.list(block)
	postings, blocks, visited, round := w.postings[w.starts[list]:w.starts[list+1]], w.table.blocks, w.visited, w.round
	ownRest, ownSize, ownPart := float32(rest), float32(w.size), float32(part)
	pending := w.pending
	for i := range postings {
		p := &postings[i]
		if p.rest < leastShare*p.size {
			break
		}
		if visited[p.slot] == round || p.folded&folded == 0 {
			continue
		}
		needed := ownPart * (ownSize + p.size)
		if needed > p.rest || needed > ownRest || blocks[p.at] != block {
			continue
		}
		if visited[p.slot] = round; c.Admits(p.slot) {
			run := &w.runs[pending]
			run.Start, run.Count, run.Owner, w.needed[pending] = p.at, p.blocks, p.slot, uint32(needed)
			if pending++; pending == runsAtOnce {
				w.pending, pending = pending, 0
				w.verify(c)
			}
		}
	}
	w.pending = pending
}

func (w *walker) scanUnvisited(c *search.Collector) {
	for slot, round := range w.visited {
		if round == w.round || !c.Admits(int32(slot)) {
			continue
		}
		heads := w.table.heads[w.number(int32(slot)):]
		run := bitcount.Run{Start: uint32(heads[0].start), Count: uint32(heads[1].start - heads[0].start), Owner: int32(slot)}
		w.runs[w.pending], w.needed[w.pending] = run, 0
		if w.pending++; w.pending == runsAtOnce {
			w.verify(c)
		}
	}
	w.verify(c)
}

// verify measures the queued sets.
func (w *walker) verify(c *search.Collector) {
	runs := w.runs[:w.pending]
	w.pending = 0
	c.Spend(len(runs))
	bitcount.Common(w.dense, w.table.blocks, w.table.masks, runs)
	for i := range runs {
		if runs[i].Common < w.needed[i] {
			continue
		}
		if number := w.number(runs[i].Owner); number != w.own {
			c.Offer(runs[i].Owner, 0-metrics.Jaccard.FromCounts(int(runs[i].Common), w.size, int(w.table.heads[number].size)))
		}
	}
}
