package metrics

// The true Damerau distance lets two letters swap although others lie between
// them. With unit costs, it is enough to allow letters between the pair in one
// string or in the other, never in both (Zhao and Sahni, "Linear space string
// correction algorithm using the Damerau-Levenshtein distance", 2020):
//
//	query  x . . . y        query  x y
//	text   y x              text   y . . . x
//
// Such a swap beats the other edits only if the cell where it starts is one
// more than its diagonal neighbour, and the table rises by one at each letter
// in between. So both kinds extend Hyyrö's bit vectors for OSA: the first
// travels down a column as the carry of an addition, and the second travels
// along the rows in one more vector.

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A damerauWord is the state of 64 rows after a column of the table.
type damerauWord struct {
	vp, vn uint64 // the cell is one more, or one less, than the cell above
	rose   uint64 // the cell is one more than its diagonal neighbour
	pm     uint64 // the row's letter is the column's
	open   uint64 // a swap along this row waits for its second letter
}

type damerau struct{ words []damerauWord }

// distance is exact up to limit, and otherwise some greater value.
func (d *damerau) distance(query *edit.Pattern, text []rune, limit int) int {
	rows := query.Len()
	if gap := max(rows-len(text), len(text)-rows); rows == 0 || gap > limit {
		return gap
	}
	if limit = min(limit, max(rows, len(text))); rows > 128 || limit < rows/2 {
		// Levenshtein's distance is quicker to find, and from once to twice this one.
		plain := edit.LevenshteinCodes(query.Letters(), text, 2*limit)
		if plain <= 1 || plain > 2*limit {
			return plain
		}
		limit = min(limit, plain)
	}
	d.words = slices.Grow(d.words[:0], (rows+63)/64)[:(rows+63)/64]
	for i := range d.words {
		d.words[i] = damerauWord{vp: ^uint64(0)}
	}
	// Only the diagonals within the limit matter, and one more for a swap to look at.
	above, below := (limit+len(text)-rows)/2+1, (limit+rows-len(text))/2+1
	for j, letter := range text {
		first, end := max(j-above, 0)/64, min((j+below)/64+1, len(d.words))
		damerauColumn(d.words[first:end], query.Masks(letter)[first:end])
	}
	distance := len(text)
	for i, w := range d.words {
		used := ^uint64(0) >> max(64*(i+1)-rows, 0)
		distance += bits.OnesCount64(w.vp&used) - bits.OnesCount64(w.vn&used)
	}
	return distance
}

// damerauColumn advances words by one column.
func damerauColumn(words []damerauWord, masks []uint64) {
	var downCarry, carry, pmIn, roseIn, startIn, hnIn uint64
	hpIn := uint64(1)
	for i, pm := range masks[:len(words)] {
		w := &words[i]
		start := w.rose & pm
		below := start<<1 | startIn
		var down, sum uint64
		down, downCarry = bits.Add64(below&w.vp, w.vp, downCarry)
		x := pm | (down^w.vp|below)&w.pm | w.open&(pm<<1|pmIn)

		sum, carry = bits.Add64(x&w.vp, w.vp, carry)
		d0 := sum ^ w.vp | x | w.vn
		hp, hn := w.vn|^(d0|w.vp), d0&w.vp
		hpAbove, hnAbove := hp<<1|hpIn, hn<<1|hnIn

		w.open = w.open&hpAbove | (^d0<<1|roseIn)&pm
		w.vp, w.vn, w.rose, w.pm = hnAbove|^(d0|hpAbove), d0&hpAbove, ^d0, pm
		startIn, pmIn, roseIn, hpIn, hnIn = start>>63, pm>>63, ^d0>>63, hp>>63, hn>>63
	}
}
