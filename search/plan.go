package search

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/parallel"
)

// Planner is an [Engine] that answers queries faster when it sees many at once.
// A batch or a join then works through a window of queries in the planned order,
// and in groups if the walkers are [GroupWalker]s. Answers do not change.
type Planner[T any] interface {
	// Plan returns each position in queries once, so ordered that queries which
	// touch the same memory come together. nil keeps the order given.
	Plan(queries []T) []int32
}

// GroupWalker is the [Walker] of a [Planner] that shares work between queries.
type GroupWalker[T any] interface {
	// WalkGroup does what Walk would for each query and its collector.
	WalkGroup(queries []T, collectors []*Collector) error
}

const (
	groupSize     = 96
	firstWindow   = 8 // while nothing says how many neighbours a query has
	widestWindow  = 1 << 20
	windowMatches = 1 << 21 // the neighbours that a window is sized to hold
)

// errCrowded ends a window whose answers far outgrew what it was sized for.
var errCrowded = errors.New("too many neighbours to hold")

// answerPlanned answers leading queries window by window, and returns how many.
// The rest have so many neighbours, or so surely fail, that they must stream.
func (x *Index[T]) answerPlanned(ctx context.Context, planner Planner[T], b batch[T], emit func(int, []Neighbor) error) (done int, err error) {
	w := window[T]{index: x, groups: make([]group[T], x.threads)}
	size := firstWindow
	if count := b.limits.Count; count > 0 {
		size = min(windowMatches/count, widestWindow)
	}
	for done < len(b.queries) {
		w.batch = b.slice(done, min(done+max(size, x.threads), len(b.queries)))
		some := w.queries
		if err := w.answer(ctx, planner.Plan(some)); err != nil {
			return done, ctx.Err()
		}
		for i, at := range w.places {
			if err := emit(done+i, w.groups[at.worker].found[at.start:at.end:at.end]); err != nil {
				return done, err
			}
			if i%1024 == 0 && ctx.Err() != nil {
				return done, ctx.Err()
			}
		}
		done += len(some)
		size = len(some) * int(min(windowMatches/max(1, w.matches.Load()), 32))
		size = min(max(size, len(some)/2), widestWindow)
	}
	return done, nil
}

// A window holds the answers to a run of queries until all can be emitted.
type window[T any] struct {
	index *Index[T]
	batch[T]
	groups  []group[T] // one for each worker
	places  []place    // one for each query
	matches atomic.Int64
}

type place struct{ worker, start, end int32 }

type group[T any] struct {
	queries    []T
	collectors []*Collector
	found      []Neighbor
}

func (w *window[T]) answer(ctx context.Context, order []int32) error {
	queries := w.queries
	if cap(w.places) < len(queries) {
		w.places = make([]place, len(queries))
	}
	w.places = w.places[:len(queries)]
	w.matches.Store(0)
	threads := len(w.groups)
	for i := range w.groups {
		g := &w.groups[i]
		if g.found == nil && w.limits.Count > 0 {
			g.found = make([]Neighbor, 0, min(len(queries)*min(w.limits.Count, w.index.Len()), windowMatches)/threads)
		}
		g.found = g.found[:0]
	}
	if order == nil {
		order = make([]int32, len(queries))
		for i := range order {
			order[i] = int32(i)
		}
	}
	size := min(groupSize, (len(queries)+threads-1)/threads)
	return parallel.For(ctx, (len(queries)+size-1)/size, threads, func(run *parallel.Run) error {
		s, g := w.index.NewSearcher(), w.groups[run.Worker]
		defer func() { w.groups[run.Worker] = g; s.Close() }()
		for task := range run.All {
			positions, before := order[task*size:min((task+1)*size, len(order))], len(g.found)
			if err := s.walkGroup(&g, &w.batch, positions); err != nil {
				return err
			}
			for i, c := range g.collectors[:len(g.queries)] {
				start := len(g.found)
				if g.found = append(g.found, c.found...); w.byID {
					SortByID(g.found[start:])
				}
				w.places[positions[i]] = place{int32(run.Worker), int32(start), int32(len(g.found))}
			}
			if w.matches.Add(int64(len(g.found)-before)) > 4*windowMatches {
				return errCrowded
			}
		}
		return nil
	})
}

// pick is a loop of its own, so that its cache misses overlap.
func pick[T any](dst, items []T, positions []int32) []T {
	dst = slices.Grow(dst[:0], len(positions))[:len(positions)]
	for i, position := range positions {
		dst[i] = items[position]
	}
	return dst
}

// walkGroup leaves the answer to the query at each position in the group's collectors.
func (s *Searcher[T]) walkGroup(g *group[T], b *batch[T], positions []int32) error {
	if err := b.limits.validate(); err != nil {
		return err
	}
	g.queries = pick(g.queries, b.queries, positions)
	if now := s.index.current.Load(); now != s.seen {
		s.catchUp(now)
	}
	for len(g.collectors) < len(g.queries) {
		g.collectors = append(g.collectors, new(Collector))
	}
	collectors := g.collectors[:len(g.queries)]
	for i, c := range collectors {
		l := b.limitsOf(int(positions[i]))
		c.reset(&l)
	}
	for i, walker := range s.walkers {
		for _, c := range collectors {
			c.enter(&s.seen.parts[i].roster)
		}
		if err := WalkGroup(walker, g.queries, collectors); err != nil {
			return err
		}
	}
	for _, c := range collectors {
		c.settle()
		s.matches += int64(len(c.found))
		s.collector.evaluations += c.evaluations
		c.evaluations = 0
	}
	s.queries += int64(len(collectors))
	return nil
}

// WalkGroup walks each query with its collector, all at once if the walker is a
// [GroupWalker].
func WalkGroup[T any](walker Walker[T], queries []T, collectors []*Collector) error {
	if together, ok := walker.(GroupWalker[T]); ok {
		return together.WalkGroup(queries, collectors)
	}
	for i, query := range queries {
		if err := walker.Walk(query, collectors[i]); err != nil {
			return err
		}
	}
	return nil
}
