package cluster

import (
	"iter"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/search"
)

// announced yields the ids of a run that have an item, each with that item. It
// tells the searcher which are coming, a few at a time.
func announced[T any](run *parallel.Run, s *search.Searcher[T], limits search.Limits, item func(id int) (T, bool)) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		ids, items := make([]int, 0, search.Lookahead), make([]T, 0, search.Lookahead)
		for id := range run.All {
			if found, ok := item(id); ok {
				ids, items = append(ids, id), append(items, found)
			}
			if len(ids) < search.Lookahead && id < run.End-1 {
				continue
			}
			s.Expect(items, limits)
			for i, id := range ids {
				if !yield(id, items[i]) {
					return
				}
			}
			ids, items = ids[:0], items[:0]
		}
	}
}

// answers holds the neighbours of a run of items, end to end.
type answers struct {
	ends  []int
	found []search.Neighbor
}

// skipTo ends the answers of the items before the i-th.
func (a *answers) skipTo(i int) {
	for len(a.ends) < i {
		a.ends = append(a.ends, len(a.found))
	}
}
