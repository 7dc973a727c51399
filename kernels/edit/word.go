// Neighbouring cells of the edit table differ by at most one, so a column of 64
// cells fits two words, and a few word operations give the next column.
//
// Myers, "A fast bit-vector algorithm for approximate string matching based on
// dynamic programming", 1999. Hyyrö, "A bit-vector algorithm for computing
// Levenshtein and Damerau edit distances", 2003, and "Bit-parallel LCS-length
// computation revisited", 2004.

package edit

import "math/bits"

const (
	wordSize  = 64  // letters of a query that one word holds
	wordSlots = 128 // ASCII, or a half-empty hash table of any letters
)

// wordMasks has, in each letter's slot, a bit for each place of it in a query.
type wordMasks [wordSlots]uint64

// A word holds the masks of up to wordSize letters of any alphabet.
type word struct {
	masks   wordMasks
	letters [wordSlots]rune
}

// home is where a table looks first for r. It keeps ASCII in place and the
// letters of one script apart, and moves Cyrillic off the punctuation.
func home(r rune) uint32 { return uint32(r + r>>7*10) }

// slot returns r's slot, or an empty one.
func (w *word) slot(r rune) byte {
	s := home(r) % wordSlots
	// One test, which seldom holds, in place of two that no processor predicts.
	for min(w.masks[s], uint64(w.letters[s]^r)) != 0 {
		s = (s + 1) % wordSlots
	}
	return byte(s)
}

func (w *word) add(place int, r rune) {
	s := w.slot(r) % wordSlots
	w.letters[s] = r
	w.masks[s] |= 1 << (uint(place) % wordSize)
}

// A wordColumn is one column of the table, a row to a bit.
type wordColumn struct {
	vp uint64 // the cell is one more than the cell above it
	vn uint64 // the cell is one less than the cell above it
	d0 uint64 // the cell equals its upper left neighbour; for swaps
	eq uint64 // the row's letter is the column's; for swaps
}

// distance measures from a query of n letters to a text, given as slots.
func (masks *wordMasks) distance(m Metric, n int, text []byte, limit int) int {
	const look = 16 // columns between looks at the limit
	c, done := wordColumn{vp: ^uint64(0)}, 0
	for {
		end := len(text)
		if end-done > look && limit < end {
			end = done + look
		}
		switch m {
		case ByLevenshtein:
			c = masks.levenshtein(c, text[done:end])
		case ByOSA:
			c = masks.osa(c, text[done:end])
		case ByIndel:
			c = masks.indel(c, text[done:end])
		}
		done = end
		// Cells never fall along the diagonal that leads to the last one.
		rows := ^(^uint64(0) << uint(max(0, n-len(text)+done)))
		d := done + bits.OnesCount64(c.vp&rows) - bits.OnesCount64(c.vn&rows)
		if done == len(text) || d > limit {
			return d
		}
	}
}

func (masks *wordMasks) levenshtein(c wordColumn, text []byte) wordColumn {
	for _, s := range text {
		c = c.next(masks[s%wordSlots])
	}
	return c
}

func (masks *wordMasks) osa(c wordColumn, text []byte) wordColumn {
	for _, s := range text {
		eq := masks[s%wordSlots]
		c = c.next(eq | (eq&^c.d0)<<1&c.eq)
		c.eq = eq
	}
	return c
}

func (masks *wordMasks) indel(c wordColumn, text []byte) wordColumn {
	vp := c.vp
	for _, s := range text {
		eq := masks[s%wordSlots]
		vp = (vp + vp&eq) | vp&^eq
	}
	return wordColumn{vp: vp, vn: ^vp}
}

// next is Myers's step, arranged for a short chain of dependent operations.
func (c wordColumn) next(eq uint64) wordColumn {
	sum, xv := c.vp&eq+c.vp, eq|c.vn
	hn := sum ^ c.vp&^eq                   // the cell above fell from its left: the sum's carries
	np := (sum | (c.vp | eq)) &^ c.vn << 1 // the cell above did not rise from its left
	return wordColumn{vp: hn | np&^xv, vn: xv &^ np, d0: hn | xv}
}

// portableColumns measures sequences of at most wordSize codes.
func portableColumns[C Code](m Metric, a, b []C, limit int) int {
	if text := rawBytes(b); !isWide[C]() && IsASCII(rawBytes(a)) && IsASCII(text) {
		var masks wordMasks
		for i, c := range a {
			masks[uint(c)%wordSlots] |= 1 << (i % wordSize)
		}
		return masks.distance(m, len(a), bytesOf(text), limit)
	}
	var w word
	for i, c := range a {
		w.add(i, rune(c))
	}
	var slots [wordSize]byte
	for j, c := range b {
		slots[j] = w.slot(rune(c))
	}
	return w.masks.distance(m, len(a), slots[:len(b)], limit)
}
