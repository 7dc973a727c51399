// A column of the indel table is one long addition, with a single carry from
// word to word. A chain of four words holds the whole of a short query, or slides
// down a long one, a word at a time, over a band of diagonals.

package edit

import (
	"math/bits"
	"sync"
	"unicode/utf8"
)

const (
	chainWords  = 4
	chainHeight = chainWords * wordSize
	// widestChain is the greatest limit that a chain serves if it has to slide.
	widestChain = chainHeight - wordSize
)

// A chain has a bit for each row, cleared where the common subsequence grows.
type chain [chainWords]uint64

// common returns how much the common subsequence grows over the first rows.
func (c *chain) common(rows int) (n int) {
	for _, word := range c[:rows/wordSize] {
		n += bits.OnesCount64(^word)
	}
	return n + bits.OnesCount64(^c[uint(rows)/wordSize%chainWords]&(1<<(uint(rows)%wordSize)-1))
}

// everyRow is the chain before the first column.
var everyRow = chain{1<<wordSize - 1, 1<<wordSize - 1, 1<<wordSize - 1, 1<<wordSize - 1}

// fitsChain reports whether asciiIndel can measure a and b.
func fitsChain(a, b []byte) bool {
	return vectors && min(len(a), len(b)) > 0 && max(len(a), len(b)) <= chainHeight && pageHolds(a, 0, chainHeight-len(a))
}

// asciiIndel does without an [Aligner], whose choices would take as long as a
// hundred columns. The bytes after a become rows that no row of a depends on.
func asciiIndel(a, b []byte) int {
	c := everyRow
	masks := asciiTables.Get().(*asciiTable)
	asciiMasks(&masks[0][0], address(a), &everyRow[0])
	advance(&c, masks[:], 0, b, false)
	asciiTables.Put(masks)
	return len(a) + len(b) - 2*c.common(len(a))
}

type asciiTable [utf8.RuneSelf]laneWords

var asciiTables = sync.Pool{New: func() any { return new(asciiTable) }}

// slide returns the indel distance, or some value above limit, and how many
// columns it filled. If the query is taller than a chain, limit must lie from
// p.least() to widestChain.
func (s *strips[C]) slide(p *problem[C], limit int) (distance, filled int) {
	s.prepare(p)
	n, end := len(s.a), len(s.b)-len(s.a)
	lowest := min(0, end) - (limit-p.least())/2 // of the diagonals that a path can use
	l, c := lanes{inOrder: true}, everyRow
	// The last word is full, so the first may start with rows that match nothing.
	top, common := min(-(-n&(wordSize-1)), n-chainHeight), 0
	for {
		bottom := min(n, top+stripHeight)
		rows := s.a[max(0, top):bottom]
		s.setMasks(&l, rows)
		for ; top+chainHeight <= bottom; top += wordSize {
			last, next := top+chainHeight == n, top+chainHeight+lowest
			if last {
				next = len(s.b)
			}
			advance(&c, s.masks[firstCode:], laneCount-(bottom-top)/wordSize, s.b[filled:next], n <= chainHeight/2)
			// Cells never fall along the diagonal that leads to the last one.
			row := next - end
			distance, filled = row+next-2*(common+c.common(row-top)), next
			if last || distance > limit {
				s.clearMasks(&l, rows)
				return distance, filled
			}
			common += bits.OnesCount64(^c[0])
			c[0], c[1], c[2], c[3] = c[1], c[2], c[3], ^uint64(0)
		}
		s.clearMasks(&l, rows)
	}
}

// sharesTooLittle reports whether the first rows prove a global alignment beyond
// limit. Under every metric, a stretch of the query costs an edit for each letter
// outside its longest common subsequence with the part of the target in reach.
func (s *strips[C]) sharesTooLittle(p *problem[C], limit int) bool {
	tries := min(3, len(s.a)/chainHeight)
	stray := (limit-p.least())/2 + 1 // a swap matches on the next diagonal
	before, after := stray-min(0, p.end.lo), stray+max(0, p.end.lo)
	l, edits := lanes{inOrder: true}, 0
	for try := 0; try < tries && edits <= limit && edits*tries >= limit*try; try++ {
		top, bottom := try*chainHeight, (try+1)*chainHeight
		c := everyRow
		s.setMasks(&l, s.a[top:bottom])
		advance(&c, s.masks[firstCode:], laneCount-chainWords, s.b[max(0, top-before):min(len(s.b), bottom+after)], false)
		s.clearMasks(&l, s.a[top:bottom])
		edits += chainHeight - c.common(chainHeight)
	}
	return edits > limit
}

// advance moves c over text, with the masks from slot on.
// If half is set, the first two words match nothing.
func advance[C Code](c *chain, masks []laneWords, slot int, text []C, half bool) {
	if vectors {
		for ; len(text) > 0; text = text[min(len(text), longestCall):] {
			advanceChain(&c[0], &masks[0][slot], address(text), min(len(text), longestCall), sizeOf[C]())
		}
		return
	}
	v0, v1, v2, v3 := c[0], c[1], c[2], c[3]
	if half {
		for _, letter := range text {
			eq := (*chain)(masks[letter][slot:])
			u2, u3 := v2&eq[2], v3&eq[3]
			s2, carry := bits.Add64(v2, u2, 0)
			s3, _ := bits.Add64(v3, u3, carry)
			v2, v3 = s2|(v2^u2), s3|(v3^u3)
		}
	} else {
		for _, letter := range text {
			eq := (*chain)(masks[letter][slot:])
			u0, u1, u2, u3 := v0&eq[0], v1&eq[1], v2&eq[2], v3&eq[3]
			s0, carry := bits.Add64(v0, u0, 0)
			s1, carry := bits.Add64(v1, u1, carry)
			s2, carry := bits.Add64(v2, u2, carry)
			s3, _ := bits.Add64(v3, u3, carry)
			v0, v1, v2, v3 = s0|(v0^u0), s1|(v1^u1), s2|(v2^u2), s3|(v3^u3)
		}
	}
	*c = chain{v0, v1, v2, v3}
}
