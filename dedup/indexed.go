package dedup

import (
	"context"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/search"
)

// indexed is a space that any method of package search serves.
type indexed[T any] struct {
	Options
	items     []T
	positions []int // of the items, if some that match nothing were left out
	method    search.Method[T]
	built     *search.Index[T] // if not nil, of the reference or else of all items
	limit     float64          // a distance, or minus a similarity
	equal     float64          // the distance between items that nothing tells apart
	score     func(a, b T) float64
}

func (s *indexed[T]) position(item int) int {
	if s.positions == nil {
		return item
	}
	return s.positions[item]
}

// references returns how many of the items are in the reference.
func (s *indexed[T]) references() int {
	if s.positions == nil {
		return min(s.Reference, len(s.items))
	}
	n, _ := slices.BinarySearch(s.positions, s.Reference)
	return n
}

func (s *indexed[T]) index(ctx context.Context, items []T) (*search.Index[T], error) {
	if s.built != nil && len(items) > 0 && len(items) == s.built.Len() && &items[0] == &s.items[0] {
		return s.built, nil
	}
	return search.Build(ctx, items, s.method, search.Options{Threads: s.Threads})
}

func (s *indexed[T]) clustering(limit float64) cluster.Options {
	return cluster.Options{Distance: limit, Threads: s.Threads, Progress: s.Progress}
}

func (s *indexed[T]) duplicates(ctx context.Context, linkage cluster.Linkage) ([]Duplicate, error) {
	var leaders []search.Neighbor
	var err error
	switch {
	case s.Reference > 0:
		leaders, err = s.nearestReferences(ctx)
	case linkage == cluster.ConnectedLinkage:
		leaders, err = s.connected(ctx)
	default:
		leaders, err = cluster.Greedy(ctx, s.items, s.method, s.clustering(s.limit))
	}
	if err != nil {
		return nil, err
	}
	var duplicates []Duplicate
	for item, leader := range leaders {
		if leader.ID != item {
			duplicates = append(duplicates, Duplicate{s.position(item), s.position(leader.ID), math.Abs(leader.Distance)})
		}
	}
	return duplicates, nil
}

func (s *indexed[T]) nearestReferences(ctx context.Context) ([]search.Neighbor, error) {
	first := s.references()
	index, err := s.index(ctx, s.items[:first])
	if err != nil {
		return nil, err
	}
	leaders := make([]search.Neighbor, len(s.items))
	for item := range leaders {
		leaders[item].ID = item
	}
	count := s.counter(len(s.items) - first)
	return leaders, index.Batch(ctx, s.items[first:], search.Within(s.limit).Best(1), func(i int, found []search.Neighbor) error {
		copy(leaders[first+i:], found)
		count(1)
		return nil
	})
}

// connected first sets exact copies aside: each would meet all the others.
func (s *indexed[T]) connected(ctx context.Context) ([]search.Neighbor, error) {
	leaders, err := cluster.Greedy(ctx, s.items, s.method, s.clustering(s.equal))
	if err != nil {
		return nil, err
	}
	var distinct []T
	var originals []int
	for item, first := range leaders {
		if first.ID == item {
			distinct, originals = append(distinct, s.items[item]), append(originals, item)
		}
	}
	index, err := s.index(ctx, distinct)
	if err != nil {
		return nil, err
	}
	earliest, err := cluster.Connected(ctx, index, s.clustering(s.limit))
	if err != nil {
		return nil, err
	}
	for i, item := range originals {
		leaders[item].ID = originals[earliest[i]]
	}
	for item := range leaders {
		if kept := leaders[leaders[item].ID].ID; kept != item {
			leaders[item] = search.Neighbor{ID: kept, Distance: s.score(s.items[item], s.items[kept])}
		}
	}
	return leaders, nil
}

func (s *indexed[T]) pairs(ctx context.Context, emit func(Pair) error) error {
	first := s.references()
	index, err := s.index(ctx, s.items[first:])
	if err != nil {
		return err
	}
	done, count := 0, s.counter(len(s.items))
	found := func(p search.Pair) error {
		if p.A > done {
			count(p.A - done)
			done = p.A
		}
		return emit(Pair{s.position(p.A), s.position(first + p.B), math.Abs(p.Distance)})
	}
	if s.Reference > 0 {
		return index.Join(ctx, s.items[:first], search.Within(s.limit), found)
	}
	return index.SelfJoin(ctx, search.Within(s.limit), found)
}
