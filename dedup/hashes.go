package dedup

import (
	"cmp"
	"fmt"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

// HashOptions configure [Hashes]. The zero value finds equal codes.
type HashOptions struct {
	Options
	// Distance is the most bits in which two duplicates differ.
	Distance int
	// Method, if not nil, replaces the sieve. It indexes by [metrics.BitHamming].
	Method search.Method[[]uint64]
	// Index, if not nil, spares building the sieve again. It holds the codes of
	// the reference or, without one, all of them.
	Index *HashIndex
}

// Hashes compares bit codes, such as perceptual hashes, by Hamming distance.
// The finder keeps the slice.
func Hashes(codes [][]uint64, o HashOptions) (*Finder, error) {
	if o.Distance < 0 {
		return nil, fmt.Errorf("the distance is %d; it must not be negative", o.Distance)
	}
	if err := cmp.Or(checkCount(len(codes)), o.validate(len(codes))); err != nil {
		return nil, err
	}
	var built *search.Index[[]uint64]
	if o.Method == nil {
		if o.Method = sieve.Bits(); o.Index != nil {
			built = o.Index.index
		}
	}
	if built != nil && built.Len() != cmp.Or(o.Reference, len(codes)) {
		return nil, fmt.Errorf("the index has %d codes, not %d", built.Len(), cmp.Or(o.Reference, len(codes)))
	}
	distance := func(a, b []uint64) float64 { return float64(metrics.BitHamming.Distance(a, b)) }
	limit := float64(o.Distance)
	return &Finder{&indexed[[]uint64]{Options: o.Options, items: codes, method: o.Method, built: built, limit: limit, score: distance}, limit, nil}, nil
}
