package metrics

import (
	"math"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// Traits reports Levenshtein, Damerau, Indel and LCS as true metrics. OSA
// breaks the triangle inequality and Hamming can be infinite, so indexes use
// their Bound.
func (e Edit) Traits() search.Traits {
	return search.Traits{Metric: e != OSA && e != Hamming, Whole: true, Lanes: e == Levenshtein || e == OSA}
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
	newQuery := func() search.Query[string] { return wholeQuery[string]{e.Prepare("")} }
	switch e {
	case Levenshtein:
		return wordstore.Metric{Lanes: lanes.Levenshtein, NewQuery: newQuery}.Pack(items)
	case OSA:
		return wordstore.Metric{Lanes: lanes.OSA, NewQuery: newQuery}.Pack(items)
	}
	return search.Pairwise(e.Traits(), newQuery).Pack(items)
}

// Arrange orders items by length, which is how they scan fastest.
func (Edit) Arrange(items []string) []int32 {
	order, _ := wordstore.ByLength(len(items), func(i int32) int { return utf8.RuneCountInString(items[i]) })
	return order
}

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

// Traits reports that no score is a metric.
func (Score) Traits() search.Traits { return search.Traits{} }

// Pack lays out items for an index. The distance of an item is minus its
// score: see [search.AtLeast] and [search.Neighbor.Score].
func (s Score) Pack(items []string) search.Store[string] {
	return search.Pairwise(s.Traits(), func() search.Query[string] { return scoreQuery{s.Prepare("")} }).Pack(items)
}

// scoreQuery is a ScoreQuery as a [search.Query].
type scoreQuery struct{ *ScoreQuery }

func (q scoreQuery) Distance(text string, limit float64) float64 {
	return 0 - q.from(text, 0-limit)
}
