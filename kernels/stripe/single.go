// A table of at most 32 columns is one stripe, and needs no edge. That halves
// the work, so it serves to sift candidates that are nearly all false.

package stripe

import (
	"math/bits"
	"slices"
)

// Sift keeps, of some diagonals, all that an alignment of the query within
// limit edits touches, and few others. A diagonal is where in the text the query
// would start, less base. The start of the query is all that it compares.
func (s *Scanner) Sift(text string, base int, diagonals []int32, limit int) []int32 {
	rows := min(len(s.symbols), width-2*limit)
	if rows <= 3*limit || len(text) < width {
		return diagonals
	}
	kept, first := diagonals[:0], base+rows+limit-width
	for batch := range slices.Chunk(diagonals, Lanes) {
		var near uint32
		for lane, diagonal := range batch {
			if s.starts[lane] = first + int(diagonal); uint(s.starts[lane]) > uint(len(text)-width) {
				s.starts[lane] = 0 // at an end of the text, so it passes unseen
				near |= 1 << lane
			}
		}
		s.lanes = len(batch)
		clear(s.starts[len(batch):])
		s.markLetters(text, 0)
		s.markUnions()
		near |= s.single(s.symbols[:rows], 2*limit+1, limit)
		for near &= 1<<len(batch) - 1; near != 0; near &= near - 1 {
			kept = append(kept, batch[bits.TrailingZeros32(near)])
		}
	}
	return kept
}

// single fills the table of each lane, and returns the lanes in which one of the
// last ends cells of the last row is within limit.
func (s *Scanner) single(symbols []uint8, ends, limit int) (near uint32) {
	if s.vectors {
		return singleAVX2(symbols, &s.masks[0], int32(ends), int32(limit-len(symbols)))
	}
	for lane := range s.lanes {
		var pv, mv uint32
		for _, symbol := range symbols {
			pv, mv, _ = down(uint32(s.masks[symbol][lane]), pv, mv, 1, 0)
		}
		for range ends {
			if len(symbols)+bits.OnesCount32(pv)-bits.OnesCount32(mv) <= limit {
				near |= 1 << lane
			}
			pv, mv = pv<<1, mv<<1
		}
	}
	return near
}
