package metrics

import (
	"math"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// Traits reports Levenshtein, Damerau, Indel and LCS as true metrics. OSA
// breaks the triangle inequality and Hamming can be infinite, so indexes use
// their Bound.
func (e Edit) Traits() search.Traits {
	return search.Traits{Metric: e != OSA && e != Hamming, Whole: true, Lanes: e != LCS}
}

// Bound returns a true metric that bounds e, which for a metric is e itself.
func (e Edit) Bound() (metric search.Measure[string], radius func(distance float64) float64) {
	return e.bound(), sameRadius
}

func (e Edit) bound() Edit {
	switch e {
	case OSA:
		return Damerau
	case Hamming:
		return Levenshtein
	}
	return e
}

func sameRadius(distance float64) float64 { return distance }

// Pack lays out items for an index.
func (e Edit) Pack(items []string) search.Store[string] {
	if e == LCS {
		return widen(packPairwise(items, func() counting[string] { return e.Prepare("") }), false, e, items)
	}
	newQuery := func() search.Query[string] { return wholeQuery[string]{e.Prepare("")} }
	store := wordstore.Metric{Lanes: e.inLanes(), NewQuery: newQuery}.Pack(items)
	if e == Hamming {
		return store
	}
	return widen(store, true, e, items)
}

func (e Edit) inLanes() lanes.Metric {
	return [...]lanes.Metric{
		Levenshtein: lanes.Levenshtein, OSA: lanes.OSA, Damerau: lanes.Damerau, Indel: lanes.Indel, Hamming: lanes.Hamming,
	}[e]
}

// Arrange orders items by length, which is how they scan fastest.
func (Edit) Arrange(items []string) []int32 { return byLength(items, edit.CountLetters) }

// A counting query is a prepared query whose distances are whole numbers.
type counting[T any] interface {
	Reset(query T)
	// upTo is exact up to limit, and otherwise returns some greater value.
	upTo(item T, limit int) int
}

// packPairwise makes a store that measures its items one by one.
func packPairwise[T any](items []T, newQuery func() counting[T]) search.Store[T] {
	return search.Pairwise(search.Traits{}, func() search.Query[T] { return wholeQuery[T]{newQuery()} }).Pack(items)
}

type wholeQuery[T any] struct{ counting[T] }

func (q wholeQuery[T]) Distance(item T, limit float64) float64 {
	if distance := q.upTo(item, wholeLimit(limit)); distance != Infinite {
		return float64(distance)
	}
	return math.Inf(1)
}

// wholeLimit returns the most edits that limit allows.
func wholeLimit(limit float64) int {
	if limit >= 1<<52 {
		return Infinite
	}
	return int(max(limit, 0))
}
