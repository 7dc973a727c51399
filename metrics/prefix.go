package metrics

import (
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
)

// Prefix is the edit distance from a query to the closest prefix of an entry,
// as for completing what someone has begun to type: from "recie" to "receiver"
// is 1. It is a [search.Measure] of strings, and no metric.
type Prefix struct{ Edit Edit }

// Distance returns the least number of edits that turn query into a prefix of entry.
func (p Prefix) Distance(query, entry string) int {
	return (&prefixQuery{EditQuery: p.Edit.Prepare(query)}).upTo(entry, Infinite)
}

// String names the distance, as in "prefix osa".
func (p Prefix) String() string { return "prefix " + p.Edit.String() }

// Traits implements [search.Measure].
func (Prefix) Traits() search.Traits { return search.Traits{Whole: true} }

// Pack implements [search.Measure].
func (p Prefix) Pack(items []string) search.Store[string] {
	newQuery := func() counting[string] { return &prefixQuery{EditQuery: p.Edit.Prepare("")} }
	if p.Edit == LCS {
		return packPairwise(items, newQuery)
	}
	newSingle := func() search.Query[string] { return wholeQuery[string]{newQuery()} }
	return wordstore.Metric{Lanes: p.Edit.inLanes(), NewQuery: newSingle}.PackPrefixes(items)
}

type prefixQuery struct {
	*EditQuery
	ends []int // of the entry's prefixes, in bytes
}

// upTo starts at the prefix as long as the query. One that is k letters longer
// or shorter is at least k edits away, and at most k edits closer.
func (q *prefixQuery) upTo(entry string, limit int) int {
	length := q.pattern.Len()
	if q.edit != Hamming {
		limit = min(limit, length) // the empty prefix is that close
	}
	reach := min(limit, length)
	q.ends = append(q.ends[:0], 0)
	for end := 0; end < len(entry) && len(q.ends) <= length+reach; {
		_, size := edit.Letter(entry[end:])
		end += size
		q.ends = append(q.ends, end)
	}
	middle := min(length, len(q.ends)-1)
	first := q.EditQuery.upTo(entry[:q.ends[middle]], 2*reach)
	if q.edit == Hamming || first > 2*limit {
		return first
	}
	best := first
	for k := max(1, first-limit); k < best && k <= limit; k++ {
		for _, letters := range [2]int{middle - k, middle + k} {
			if 0 <= letters && letters < len(q.ends) {
				best = min(best, q.EditQuery.upTo(entry[:q.ends[letters]], min(best-1, limit)))
			}
		}
	}
	return best
}
