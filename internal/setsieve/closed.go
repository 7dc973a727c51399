package setsieve

import (
	"context"
	"fmt"
	"math/bits"
	"sync"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Closed holds sets that are compared only with each other. It is a [search.Method]
// whose items and queries are the sets' numbers, and whose distance is minus
// the Jaccard similarity. A search for less than the batch's least score is an
// error. A set never finds itself. Goroutines may share it.
type Closed struct {
	minScore   float64
	table      table
	candidates []int
	scratches  sync.Pool
}

// narrow drops the candidates that exact counts rule out.
func (s *Closed) narrow() {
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
func (s *Closed) Candidates() []int { return s.candidates }

// Similarity returns the Jaccard similarity of two different candidates,
// however low.
func (s *Closed) Similarity(a, b int) float64 {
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
func (s *Closed) Build(_ context.Context, numbers []int, _ int) (search.Engine[int], error) {
	choice := choice{table: &s.table, numbers: numbers}
	return &closedEngine{s, choice, indexSets(choice, s.minScore)}, nil
}

type closedEngine struct {
	sets   *Closed
	choice choice
	index  index
}

func (e *closedEngine) Sections(s *search.Sections) {
	s.Opaque()
	e.index.Sections(s)
}

func (e *closedEngine) NewWalker() search.Walker[int] {
	return &closedWalker{e.sets, newWalker(&e.index, e.choice)}
}

type closedWalker struct {
	sets   *Closed
	walker walker
}

func (w *closedWalker) Walk(number int, c *search.Collector) error {
	if -c.Limit() < w.sets.minScore {
		return fmt.Errorf("the sets were closed for a similarity of at least %v, not %v", w.sets.minScore, -c.Limit())
	}
	// Engines come and go as an index grows, so the large buffer is pooled.
	spare, ok := w.sets.scratches.Get().(*scratch)
	if !ok {
		spare = &scratch{dense: make([]uint64, w.sets.table.universe)}
	}
	query := w.sets.table.set(number)
	spare.spread(query)
	w.walker.walk(query, spare.dense, number, c)
	spare.erase(query)
	w.sets.scratches.Put(spare)
	return nil
}
