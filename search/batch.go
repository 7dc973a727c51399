package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/fuzzy/fuzzy/internal/parallel"
)

// Batch searches for each query on all threads, and calls emit with the
// query's position and its neighbours: in the order of the queries, one call at
// a time, also for a query with none. found is valid only during the call.
// Batch stops at the first error from emit or when ctx is done. Its memory does
// not grow with the number of queries.
func (x *Index[T]) Batch(ctx context.Context, queries []T, l Limits, emit func(query int, found []Neighbor) error) error {
	done := 0
	if planner, ok := x.current.Load().parts[0].engine.(Planner[T]); ok && !x.guard.Active() {
		var err error
		if done, err = x.plannedBatch(ctx, planner, queries, l, emit); err != nil {
			return err
		}
	}
	return x.each(ctx, len(queries)-done, askEach(queries[done:], l), func(i int, found []Neighbor) error { return emit(done+i, found) })
}

// A Pair is two items that lie close together.
type Pair struct {
	A, B     int
	Distance float64
}

// Join calls emit for each pair of a query, whose position is A, and an item
// within the limits, whose id is B: by A, then by B. It runs as [Index.Batch] does.
func (x *Index[T]) Join(ctx context.Context, queries []T, l Limits, emit func(Pair) error) error {
	return x.join(ctx, len(queries), askEach(queries, l), emit)
}

// SelfJoin calls emit once for each pair of the index's items within the
// limits, with A < B: by A, then by B. It runs as [Index.Batch] does.
func (x *Index[T]) SelfJoin(ctx context.Context, l Limits, emit func(Pair) error) error {
	if err := x.verify(); err != nil {
		return err
	}
	return x.join(ctx, x.NextID(), func(s *Searcher[T], dst []Neighbor, id int) ([]Neighbor, error) {
		item, ok := x.Item(id)
		if !ok || id < l.FirstID || l.Filter != nil && !l.Filter(id) {
			return dst, nil
		}
		later := l
		later.FirstID = id + 1
		return s.Search(dst, item, later)
	}, emit)
}

// An ask appends the answer to the i-th query of a batch.
type ask[T any] func(s *Searcher[T], dst []Neighbor, i int) ([]Neighbor, error)

func askEach[T any](queries []T, l Limits) ask[T] {
	return func(s *Searcher[T], dst []Neighbor, i int) ([]Neighbor, error) {
		if i%Lookahead == 0 {
			s.Expect(queries[i:], l)
		}
		return s.Search(dst, queries[i], l)
	}
}

func (x *Index[T]) join(ctx context.Context, n int, answer ask[T], emit func(Pair) error) error {
	return x.each(ctx, n, func(s *Searcher[T], dst []Neighbor, i int) ([]Neighbor, error) {
		all, err := answer(s, dst, i)
		SortByID(all[len(dst):])
		return all, err
	}, func(a int, found []Neighbor) error {
		for _, b := range found {
			if err := emit(Pair{a, b.ID, b.Distance}); err != nil {
				return err
			}
		}
		return nil
	})
}

// SortByID puts neighbours in the order of their ids.
func SortByID(found []Neighbor) {
	slices.SortFunc(found, func(a, b Neighbor) int { return cmp.Compare(a.ID, b.ID) })
}

// answers holds the neighbours of a run of queries, end to end.
type answers struct {
	first int
	ends  []int
	found []Neighbor
}

func (x *Index[T]) each(ctx context.Context, n int, answer ask[T], emit func(int, []Neighbor) error) error {
	return parallel.Ordered(ctx, n, x.threads, func(run *parallel.Run, out *answers) (err error) {
		s := x.NewSearcher()
		defer s.Close()
		out.first, out.ends, out.found = run.Start, out.ends[:0], out.found[:0]
		for i := range run.All {
			if out.found, err = answer(s, out.found, i); err != nil {
				return err
			}
			out.ends = append(out.ends, len(out.found))
		}
		return nil
	}, func(out *answers) error {
		start := 0
		for i, end := range out.ends {
			if err := emit(out.first+i, out.found[start:end:end]); err != nil {
				return err
			}
			start = end
		}
		return nil
	})
}
