package fuzzy

import (
	"context"
	"math"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Distance returns the least number of insertions, deletions and substitutions
// of code points that turn a into b.
func Distance(a, b string) int { return metrics.Levenshtein.Distance(a, b) }

// An Index finds the entries of a list that are close to a query. Any number of
// goroutines may use it. The embedded index adds limits of every kind, batches
// and joins on all threads, and additions and removals; an entry's id is its
// position in the list.
type Index struct {
	*search.Index[string]
	options Options
}

// A Match is an entry that is close to a query.
type Match struct {
	Text string
	search.Neighbor
}

// NewIndex indexes entries under Levenshtein distance. It keeps the slice, so
// the caller must not change it afterwards.
func NewIndex(entries []string) *Index {
	x, err := Build(context.Background(), entries, Options{})
	if err != nil {
		panic(err) // more than search.MaxItems entries
	}
	return x
}

// Build is [NewIndex] with options.
func Build(ctx context.Context, entries []string, options Options) (*Index, error) {
	method, err := options.Method()
	if err != nil {
		return nil, err
	}
	index, err := search.Build(ctx, entries, method, search.Options{Threads: options.Threads})
	if err != nil {
		return nil, err
	}
	return &Index{index, options}, nil
}

// Within returns the entries at most so many edits from query: nearest first,
// and in the order of the list on a tie. For a score, use [Index.AtLeast].
func (x *Index) Within(query string, edits int) []Match {
	return x.matches(query, search.Within(float64(edits)))
}

// Nearest returns the n entries closest to query, in the order of [Index.Within].
func (x *Index) Nearest(query string, n int) []Match {
	if n <= 0 {
		return nil
	}
	return x.matches(query, search.Nearest(n))
}

// AtLeast returns the entries whose score reaches score, best first, from an
// index whose [Options.Metric] is a [metrics.Score].
func (x *Index) AtLeast(query string, score float64) []Match {
	if math.IsNaN(score) {
		return nil // nothing reaches NaN
	}
	return x.matches(query, search.AtLeast(score))
}

func (x *Index) matches(query string, l search.Limits) []Match {
	var few [32]search.Neighbor
	found, err := x.Search(few[:0], query, l)
	if err != nil {
		panic(err) // the limits are valid, and no engine in memory fails
	}
	matches := make([]Match, 0, len(found))
	for _, n := range found {
		if text, ok := x.Item(n.ID); ok {
			matches = append(matches, Match{text, n})
		}
	}
	return matches
}
