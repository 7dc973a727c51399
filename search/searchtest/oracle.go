package searchtest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/search"
)

// An oracle is brute force. It shares only the measure with the index under
// test: no limit, no lanes and no collector.
type oracle[T any] struct {
	store search.Store[T]
	size  int
}

func (s suite[T]) oracle(items []T) oracle[T] { return oracle[T]{s.measure.Pack(items), len(items)} }

// rank returns every item at a finite distance, nearest first.
func (o oracle[T]) rank(query T) []search.Neighbor {
	probe := o.store.NewProbe()
	probe.Reset(query)
	all := make([]search.Neighbor, 0, o.size)
	for id := range o.size {
		if distance := probe.Distance(int32(id), math.Inf(1)); !math.IsInf(distance, 1) {
			all = append(all, search.Neighbor{ID: id, Distance: distance})
		}
	}
	slices.SortStableFunc(all, func(a, b search.Neighbor) int { return cmp.Compare(a.Distance, b.Distance) })
	return all
}

func (o oracle[T]) pairs(queries []T, l search.Limits, self bool) []search.Pair {
	var pairs []search.Pair
	for a, query := range queries {
		if self {
			l.FirstID = a + 1
		}
		found := within(o.rank(query), l)
		search.SortByID(found)
		for _, b := range found {
			pairs = append(pairs, search.Pair{A: a, B: b.ID, Distance: b.Distance})
		}
	}
	return pairs
}

// within cuts a ranking down to the limits.
func within(all []search.Neighbor, l search.Limits) []search.Neighbor {
	var kept []search.Neighbor
	for _, n := range all {
		if n.Distance > l.Distance || l.Count > 0 && len(kept) == l.Count {
			break
		}
		if n.ID >= l.FirstID && (l.Filter == nil || l.Filter(n.ID)) {
			kept = append(kept, n)
		}
	}
	return kept
}

// limitsFor returns limits that fall on and just under distances in a ranking.
func limitsFor(all []search.Neighbor) []search.Limits {
	odd := func(id int) bool { return id%2 == 1 }
	inf := math.Inf(1)
	limits := []search.Limits{
		search.Within(0), search.Within(-2), search.Within(inf),
		search.Nearest(1), search.Nearest(5), search.Nearest(70),
		{Distance: inf, Count: 3, Epsilon: 0.5},
		{Distance: inf, Count: 2, FirstID: len(all) / 2, Filter: odd},
	}
	for _, rank := range []int{0, 3, 20} {
		if rank < len(all) {
			d := all[rank].Distance
			limits = append(limits, search.Within(d), search.Within(math.Nextafter(d, -inf)))
			if rank == 3 {
				limits = append(limits, search.Within(d).Best(2), search.Limits{Distance: d, Epsilon: 1})
			}
		}
	}
	return limits
}

// judge compares an answer with the full ranking.
func judge(got, all []search.Neighbor, l search.Limits) error {
	want := within(all, l)
	if l.Epsilon > 0 {
		return judgeApproximate(got, all, l)
	}
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			return fmt.Errorf("got %d neighbours, want %d; from number %d, got %v, want %v",
				len(got), len(want), i, got[i:min(i+3, len(got))], want[i:min(i+3, len(want))])
		}
	}
	return nil
}

// judgeApproximate checks that got is a part of the ranking, and leaves out
// only what Epsilon allows.
func judgeApproximate(got, all []search.Neighbor, l search.Limits) error {
	bound := l.Distance
	if l.Count > 0 && len(got) >= l.Count {
		bound = got[l.Count-1].Distance
	}
	rest := got
	for _, n := range within(all, search.Limits{Distance: bound}) {
		if len(rest) > 0 && rest[0] == n {
			rest = rest[1:]
		} else if n.Distance < bound && (bound <= 0 || n.Distance <= bound/(1+l.Epsilon)) {
			return fmt.Errorf("%v is missing from %v", n, got)
		}
	}
	if len(rest) > 0 || l.Count > 0 && len(got) > l.Count {
		return fmt.Errorf("wrong, surplus or misplaced neighbours in %v", got)
	}
	return nil
}
