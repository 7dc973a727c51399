package syntax

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels/byteset"
)

// A scanner finds certain bytes in one text, by marking a stretch at a time.
type scanner struct {
	stops byteset.Set
	marks [stretch / 64]uint64
	end   int // of the marked stretch
	// paired passes over most stops that no other follows.
	paired bool
}

const stretch = 2048

// next returns the position of the first stop from i on, or else the end.
func (s *scanner) next(text string, i int) int { return s.before(text, i, len(text)) }

// before is next, but gives up at limit. It returns at least that if there is none.
func (s *scanner) before(text string, i, limit int) int {
	for ; i < limit; i = (i | 63) + 1 {
		if start := i &^ (stretch - 1); start+stretch != s.end {
			s.end = start + stretch
			s.stops.Mark(s.marks[:], text[start:min(s.end, len(text))])
			for j := 0; s.paired && j < len(s.marks); j++ {
				s.marks[j] &= s.marks[j]>>1 | 1<<63
			}
		}
		if mark := s.marks[uint(i)%stretch/64] >> (uint(i) % 64); mark != 0 {
			return i + bits.TrailingZeros64(mark)
		}
	}
	return limit
}
