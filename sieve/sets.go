package sieve

import (
	"context"

	"github.com/fuzzy/fuzzy/internal/setsieve"
	"github.com/fuzzy/fuzzy/search"
)

// Sets is a [search.Method] for sets under metrics.Jaccard, so a distance is minus
// the similarity. A set's members are distinct, and may come in any order. The
// zero value serves every query.
type Sets struct {
	// MinScore is the least similarity that queries will ask for. Stating it
	// makes the index smaller; a query for less is still exact, but scans.
	MinScore float64
}

// Build implements [search.Method].
func (s Sets) Build(ctx context.Context, sets [][]uint64, threads int) (search.Engine[[]uint64], error) {
	return setsieve.Open(s).Build(ctx, sets, threads)
}
