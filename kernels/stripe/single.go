// A table of at most 32 columns is one stripe, and needs no edge. That halves
// the work, so it serves to sift candidates that are nearly all false.

package stripe

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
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
		near |= single(s.vectors, s.symbols[:rows], s.masks, 0, width, 2*limit+1, limit)
		for near &= 1<<len(batch) - 1; near != 0; near &= near - 1 {
			kept = append(kept, batch[bits.TrailingZeros32(near)])
		}
	}
	return kept
}

// TagLetters is how many letters a tag holds.
const TagLetters = 16

// SiftTags appends the position of each tag whose first length letters are
// within limit edits of the query. Letters are codes from 0 to 3. A tag has the
// low bit of its letter i at bit i, and the high bit at bit 16+i.
func SiftTags(near []int32, query []uint8, tags []uint32, length, limit int) []int32 {
	return siftTags(kernels.Active() >= kernels.AVX2, near, query, tags, length, limit)
}

func siftTags(vectors bool, near []int32, query []uint8, tags []uint32, length, limit int) []int32 {
	var masks [4]row
	for _, code := range query {
		_ = masks[code]
	}
	for first := 0; first < len(tags); first += Lanes {
		var batch *[Lanes]uint32
		if cap(tags)-first >= Lanes {
			batch = (*[Lanes]uint32)(tags[first : first+Lanes])
		} else {
			batch = new([Lanes]uint32)
			copy(batch[:], tags[first:])
		}
		if vectors {
			unpackAVX2(&masks, batch)
		} else {
			for lane, tag := range batch {
				low, high := int32(tag), int32(tag>>16)
				masks[0][lane], masks[1][lane], masks[2][lane], masks[3][lane] = ^low&^high, low&^high, high&^low, low&high
			}
		}
		lanes := single(vectors, query, masks[:], 1, length, 1, limit) & (1<<min(Lanes, len(tags)-first) - 1)
		for ; lanes != 0; lanes &= lanes - 1 {
			near = append(near, int32(first+bits.TrailingZeros32(lanes)))
		}
	}
	return near
}

// single fills a table of so many columns in each lane, and returns the lanes
// in which one of the last ends cells of the last row is within limit.
func single(vectors bool, symbols []uint8, masks []row, slope int32, columns, ends, limit int) (near uint32) {
	if vectors {
		return singleAVX2(symbols, &masks[0], slope, int32(width-columns), int32(ends), int32(limit-len(symbols)))
	}
	for lane := range Lanes {
		pv, mv := uint32(-slope), uint32(0)
		for _, symbol := range symbols {
			pv, mv, _ = down(uint32(masks[symbol][lane]), pv, mv, 1, 0)
		}
		pv, mv = pv<<(width-columns), mv<<(width-columns)
		for range ends {
			if len(symbols)+bits.OnesCount32(pv)-bits.OnesCount32(mv) <= limit {
				near |= 1 << lane
			}
			pv, mv = pv<<1, mv<<1
		}
	}
	return near
}
