package sieve

import (
	"context"
	"errors"

	"github.com/fuzzy/fuzzy/internal/seqsieve"
	"github.com/fuzzy/fuzzy/search"
)

// Sequences is a [search.Method] for DNA, proteins and other long strings over
// few letters. Each byte is a letter, and matches only itself. The zero value
// measures the edits from the whole query to the closest part of each item.
//
// Every seed of the query that an item lacks proves one edit, so few items need
// aligning. One index serves every limit, in about five bytes a letter at most.
// It holds up to 2³² - 1 letters.
type Sequences struct {
	// Global measures the whole query against the whole item.
	Global bool
	// Hamming allows substitutions only.
	Hamming bool
	// BothStrands takes the better of the query and its reverse complement, for
	// DNA in upper case with IUPAC codes.
	BothStrands bool
	// Overhang is how many letters at each end of the query may hang past the
	// item for free.
	Overhang int
	// Identity, if above 0, puts an item at distance +Inf unless
	// 1 - edits/len(query) is at least that.
	Identity float64
}

// Build implements [search.Method].
func (s Sequences) Build(ctx context.Context, items []string, threads int) (search.Engine[string], error) {
	if s.Overhang < 0 || !(s.Identity <= 1) {
		return nil, errors.New("the overhang must not be negative, and the identity must be at most 1")
	}
	return seqsieve.Rule(s).Build(ctx, items, threads)
}

// Measure returns the same distance for other indexes. Metric indexes serve it
// if it is Global, with no Overhang and no Identity.
func (s Sequences) Measure() search.Measure[string] { return seqsieve.Rule(s).Measure() }
