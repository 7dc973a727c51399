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
	return x.answer(ctx, batch[T]{queries: queries, limits: l}, emit)
}

// A Pair is two items that lie close together.
type Pair struct {
	A, B     int
	Distance float64
}

// Join calls emit for each pair of a query, whose position is A, and an item
// within the limits, whose id is B: by A, then by B. It runs as [Index.Batch] does.
func (x *Index[T]) Join(ctx context.Context, queries []T, l Limits, emit func(Pair) error) error {
	return x.answer(ctx, batch[T]{queries: queries, limits: l, byID: true}, func(a int, found []Neighbor) error {
		return emitPairs(a, found, emit)
	})
}

// SelfJoin calls emit once for each pair of the index's items within the
// limits, with A < B: by A, then by B. It runs as [Index.Batch] does.
func (x *Index[T]) SelfJoin(ctx context.Context, l Limits, emit func(Pair) error) error {
	if err := x.verify(); err != nil {
		return err
	}
	b := batch[T]{limits: l, byID: true}
	for id, end := max(l.FirstID, 0), x.NextID(); id < end; {
		for b.queries, b.ids = b.queries[:0], b.ids[:0]; id < end && len(b.ids) < widestWindow; id++ {
			if item, ok := x.Item(id); ok && (l.Filter == nil || l.Filter(id)) {
				b.queries, b.ids = append(b.queries, item), append(b.ids, int32(id))
			}
		}
		if err := x.answer(ctx, b, func(i int, found []Neighbor) error { return emitPairs(int(b.ids[i]), found, emit) }); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func emitPairs(a int, found []Neighbor, emit func(Pair) error) error {
	for _, b := range found {
		if err := emit(Pair{a, b.ID, b.Distance}); err != nil {
			return err
		}
	}
	return nil
}

// SortByID puts neighbours in the order of their ids.
func SortByID(found []Neighbor) {
	slices.SortFunc(found, func(a, b Neighbor) int { return cmp.Compare(a.ID, b.ID) })
}

// A batch is queries that share their limits.
type batch[T any] struct {
	queries []T
	ids     []int32 // of the queries, if they are items that want only later ones
	limits  Limits
	byID    bool // orders each answer, in place of distance
}

func (b batch[T]) slice(from, to int) batch[T] {
	if b.queries = b.queries[from:to]; b.ids != nil {
		b.ids = b.ids[from:to]
	}
	return b
}

func (b *batch[T]) limitsOf(query int) Limits {
	l := b.limits
	if b.ids != nil {
		l.FirstID = int(b.ids[query]) + 1
	}
	return l
}

func (x *Index[T]) answer(ctx context.Context, b batch[T], emit func(query int, found []Neighbor) error) (err error) {
	done := 0
	if planner, ok := x.current.Load().parts[0].engine.(Planner[T]); ok && !x.guard.Active() {
		if done, err = x.answerPlanned(ctx, planner, b, emit); err != nil {
			return err
		}
	}
	return x.answerInTurn(ctx, b.slice(done, len(b.queries)), func(i int, found []Neighbor) error { return emit(done+i, found) })
}

// answers holds the neighbours of a run of queries, end to end.
type answers struct {
	first int
	ends  []int
	found []Neighbor
}

func (x *Index[T]) answerInTurn(ctx context.Context, b batch[T], emit func(int, []Neighbor) error) error {
	return parallel.Ordered(ctx, len(b.queries), x.threads, func(run *parallel.Run, out *answers) (err error) {
		s := x.NewSearcher()
		defer s.Close()
		out.first, out.ends, out.found = run.Start, out.ends[:0], out.found[:0]
		for i := range run.All {
			if (i-run.Start)%Lookahead == 0 {
				s.Expect(b.queries[i:run.End], b.limits)
			}
			start := len(out.found)
			if out.found, err = s.Search(out.found, b.queries[i], b.limitsOf(i)); err != nil {
				return err
			}
			if b.byID {
				SortByID(out.found[start:])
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
