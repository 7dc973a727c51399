package sieve

import (
	"github.com/fuzzy/fuzzy/internal/setsieve"
	"github.com/fuzzy/fuzzy/search"
)

// SetOptions configure [Sets]. The zero value serves every query.
type SetOptions struct {
	// MinScore is the least similarity that queries will ask for. Stating it
	// makes the index smaller; a query for less is still exact, but scans.
	MinScore float64
}

// Sets is the method for sets under metrics.Jaccard, so a distance is minus the
// similarity. A set's members are distinct, and may come in any order.
func Sets(options SetOptions) search.Method[[]uint64] { return setsieve.Open(options) }
