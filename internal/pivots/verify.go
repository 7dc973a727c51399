package pivots

import (
	"iter"
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// Rows yields the positions of the set bits, in order.
func Rows(alive []uint32) iter.Seq[int] {
	return func(yield func(int) bool) {
		for block, mask := range alive {
			for ; mask != 0; mask &= mask - 1 {
				if !yield(block*bounds.Block + bits.TrailingZeros32(mask)) {
					return
				}
			}
		}
	}
}

// A Verifier measures the slots that no bound ruled out: with lanes as spans,
// many at a time, and otherwise one by one.
type Verifier struct {
	spans []search.Span
}

// Add takes slot first+i for each bit i of alive.
func (v *Verifier) Add(r *search.Ruler, first int32, alive []uint32) {
	if !r.Lanes() {
		for row := range Rows(alive) {
			r.VerifyOne(first + int32(row))
		}
		return
	}
	// Stores keep aligned blocks of slots, which a leaf's blocks straddle.
	straddle := uint32(1)<<(-first&(bounds.Block-1)) - 1
	for _, mask := range alive {
		if mask != 0 {
			v.add(first, mask&straddle)
			v.add(first, mask&^straddle)
		}
		first += bounds.Block
	}
	const enough = 128
	if len(v.spans) >= enough {
		v.Flush(r)
	}
}

func (v *Verifier) add(first int32, mask uint32) {
	if mask == 0 {
		return
	}
	span := search.Span{Start: first + int32(bits.TrailingZeros32(mask)), End: first + int32(bits.Len32(mask))}
	if len(v.spans) > 0 {
		if last := &v.spans[len(v.spans)-1]; last.End == span.Start || (last.End-1)/bounds.Block == span.Start/bounds.Block {
			last.End = span.End
			return
		}
	}
	v.spans = append(v.spans, span)
}

// Flush measures what waits.
func (v *Verifier) Flush(r *search.Ruler) {
	if len(v.spans) > 0 {
		r.Verify(v.spans)
		v.spans = v.spans[:0]
	}
}
