package metrics

import (
	"math"

	"github.com/fuzzy/fuzzy/search"
)

// Traits reports Levenshtein, Damerau and Indel as true metrics. OSA breaks the
// triangle inequality and Hamming can be infinite, so indexes use their Bound.
func (e Edit) Traits() search.Traits {
	return search.Traits{Metric: e != OSA && e != Hamming, Whole: true}
}

// Bound returns a true metric that bounds e, which for a metric is e itself.
func (e Edit) Bound() (metric search.Measure[string], radius func(distance float64) float64) {
	switch e {
	case OSA:
		e = Damerau
	case Hamming:
		e = Levenshtein
	}
	return e, func(distance float64) float64 { return distance }
}

// Pack lays out items for an index.
func (e Edit) Pack(items []string) search.Store[string] {
	return search.Pairwise(e.Traits(), func() search.Query[string] { return editQuery{e.Prepare("")} }).Pack(items)
}

// editQuery is an EditQuery as a [search.Query].
type editQuery struct{ *EditQuery }

func (q editQuery) Distance(text string, limit float64) float64 {
	if distance, ok := q.Within(text, wholeLimit(limit)); ok {
		return float64(distance)
	}
	return math.Inf(1)
}

// wholeLimit returns the most edits that limit allows, or -1 for none.
func wholeLimit(limit float64) int {
	if limit >= math.MaxInt32 {
		return Infinite
	}
	return int(math.Floor(max(limit, -1)))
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
