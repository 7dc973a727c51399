// Package searchtest checks that an index gives the answers of brute force.
// Every index in this module passes it, and so can a user's own.
package searchtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/fuzzy/fuzzy/search"
)

// Run tests method against measuring every item with measure: on point, range,
// k-nearest and approximate queries, on tiny and repetitive collections, in
// batches and joins, from several goroutines, through additions and removals,
// and saved, whole and damaged. Its limits are distances that occur in the data, so ties on the
// boundary are tested. A few hundred items and a few dozen queries do well.
func Run[T any](t *testing.T, method search.Method[T], measure search.Measure[T], items, queries []T) {
	t.Helper()
	if len(items) < 4 || len(queries) == 0 {
		t.Fatal("the suite needs at least four items and one query")
	}
	// Some queries are items, so that distance 0 occurs.
	queries = append(slices.Clone(queries), items[0], items[len(items)/2], items[len(items)-1])
	s := suite[T]{method, measure, items, queries}
	t.Run("queries", s.testQueries)
	t.Run("tiny", s.testTiny)
	t.Run("repeats", s.testRepeats)
	t.Run("joins", s.testJoins)
	t.Run("changes", s.testChanges)
	t.Run("cancelled", s.testCancelled)
	t.Run("saved", s.testSaved)
}

// Verify is the part of [Run] that asks queries, for an index that is already
// built on items. It returns the first wrong answer.
func Verify[T any](index *search.Index[T], measure search.Measure[T], items, queries []T) error {
	return compare(index, suite[T]{measure: measure}.oracle(items), queries, nil)
}

type suite[T any] struct {
	method         search.Method[T]
	measure        search.Measure[T]
	items, queries []T
}

func (s suite[T]) build(t *testing.T, items []T, threads int) *search.Index[T] {
	t.Helper()
	index, err := search.Build(t.Context(), items, s.method, search.Options{Threads: threads})
	if err != nil {
		t.Fatalf("building on %d items: %v", len(items), err)
	}
	if err := index.Check(); err != nil {
		t.Fatalf("invariant broken on %d items: %v", len(items), err)
	}
	return index
}

// someQueries returns at most n queries, from all over.
func (s suite[T]) someQueries(n int) []T {
	some := make([]T, min(n, len(s.queries)))
	for i := range some {
		some[i] = s.queries[len(s.queries)-1-i*len(s.queries)/len(some)]
	}
	return some
}

// compare checks every kind of query, on the items that are live.
func compare[T any](index *search.Index[T], truth oracle[T], queries []T, live func(id int) bool) error {
	var got []search.Neighbor
	for _, query := range queries {
		all := within(truth.rank(query), search.Limits{Distance: math.Inf(1), Filter: live})
		for _, l := range limitsFor(all) {
			var err error
			if got, err = index.Search(got[:0], query, l); err == nil {
				err = judge(got, all, l)
			}
			if err != nil {
				return fmt.Errorf("query %.200s with %+v: %w", fmt.Sprint(query), l, err)
			}
		}
	}
	return nil
}

func (s suite[T]) testQueries(t *testing.T) {
	index, truth := s.build(t, s.items, 3), s.oracle(s.items)
	var searchers sync.WaitGroup
	for _, half := range [][]T{s.queries[:len(s.queries)/2], s.queries[len(s.queries)/2:]} {
		searchers.Go(func() {
			if err := compare(index, truth, half, nil); err != nil {
				t.Error(err)
			}
		})
	}
	searchers.Wait()
}

func (s suite[T]) testTiny(t *testing.T) {
	for size := range 5 {
		items := s.items[:size]
		if err := compare(s.build(t, items, 1), s.oracle(items), append(s.someQueries(3), s.items[0]), nil); err != nil {
			t.Fatalf("%d items: %v", size, err)
		}
	}
}

func (s suite[T]) testRepeats(t *testing.T) {
	for _, distinct := range []int{1, 3} {
		items := slices.Repeat(s.items[:distinct], 150/distinct)
		if err := compare(s.build(t, items, 2), s.oracle(items), append(s.someQueries(2), s.items[0]), nil); err != nil {
			t.Fatalf("copies of %d items: %v", distinct, err)
		}
	}
}

func (s suite[T]) testJoins(t *testing.T) {
	items := s.items[:min(len(s.items), 120)]
	truth := s.oracle(items)
	l := search.Within(0)
	if all := truth.rank(items[0]); len(all) > 0 {
		l.Distance = all[min(3, len(all)-1)].Distance
	}
	queries := s.someQueries(20)
	wantSelf, wantAcross := truth.pairs(items, l, true), truth.pairs(queries, l, false)
	for _, threads := range []int{1, 3} {
		index := s.build(t, items, threads)
		var self, across []search.Pair
		err := errors.Join(index.SelfJoin(t.Context(), l, appendTo(&self)), index.Join(t.Context(), queries, l, appendTo(&across)))
		if err != nil || !slices.Equal(self, wantSelf) || !slices.Equal(across, wantAcross) {
			t.Fatalf("joins within %v on %d threads: got %d and %d pairs and error %v, want %d and %d",
				l.Distance, threads, len(self), len(across), err, len(wantSelf), len(wantAcross))
		}
		for _, l := range []search.Limits{l, search.Nearest(3)} {
			next := 0
			err = index.Batch(t.Context(), queries, l, func(query int, found []search.Neighbor) error {
				if next++; query != next-1 {
					return fmt.Errorf("query %d came out of order", query)
				}
				return judge(found, truth.rank(queries[query]), l)
			})
			if err != nil || next != len(queries) {
				t.Fatalf("batch with %+v on %d threads, after %d of %d queries: %v", l, threads, next, len(queries), err)
			}
		}
	}
}

func appendTo(pairs *[]search.Pair) func(search.Pair) error {
	return func(p search.Pair) error {
		*pairs = append(*pairs, p)
		return nil
	}
}

func (s suite[T]) testChanges(t *testing.T) {
	items := s.items[:min(len(s.items), 100)]
	truth := s.oracle(items)
	added := len(items) / 2
	index := s.build(t, items[:added], 2)
	removed := make([]bool, len(items))
	verify := func(when string) {
		t.Helper()
		live := func(id int) bool { return id < added && !removed[id] }
		if err := errors.Join(index.Check(), compare(index, truth, s.someQueries(3), live)); err != nil {
			t.Fatalf("%s: %v", when, err)
		}
	}
	remove := func(id int) {
		t.Helper()
		if got := index.Remove(id); got == removed[id] {
			t.Fatalf("Remove(%d) = %v", id, got)
		}
		removed[id] = true
	}
	add := func(count int) {
		t.Helper()
		if id, err := index.Add(t.Context(), items[added:added+count]...); id != added || err != nil {
			t.Fatalf("Add gave id %d and error %v, want id %d", id, err, added)
		}
		added += count
	}
	for step := 1; added+step < len(items); step++ {
		add(step)
		remove(added * step / (step + 3))
	}
	verify("after additions and removals")
	for id := range added {
		remove(id)
	}
	verify("after removing everything")
	add(1)
	verify("after adding to an emptied index")
}

func (s suite[T]) testCancelled(t *testing.T) {
	index := s.build(t, s.items[:4], 2)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := index.SelfJoin(ctx, search.Within(0), appendTo(new([]search.Pair))); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled join returned %v", err)
	}
}
