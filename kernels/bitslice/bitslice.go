// Package bitslice sifts words of one length for those near a query, with a word
// to each bit of the processor's vectors.
//
// A letter sets two of the eight planes of its column, so the AND of two planes
// says which words have that letter there. Within d edits, all but d letters of
// the longer word are matched in order. So a state counts the letters passed
// over so far in the query and in the word, and each step asks for one match:
//
//	state[a][b] = state[a][b] & (query[step+a] == word[step+b]) | state[a-1][b] | state[a][b-1]
//
// Every word within d edits passes, swaps included, and few others do.
package bitslice

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels"
)

const (
	// Width is the number of words in a block, which has a [Column] for each of
	// their letters.
	Width = 512
	// MaxEdits is the greatest limit.
	MaxEdits = 3

	planes     = 8
	planeBytes = Width / 8
	mostBlocks = 32 // in one call of assembly, which cannot be preempted
)

// A plane has a bit for each word of a block.
type plane = [Width / 64]uint64

// A Column holds one letter of each word of a block. The zero value holds none.
type Column = [planes]plane

// planesOf keeps apart any 28 letters in a row.
func planesOf(letter rune) (first, second uint32) {
	const firsts, seconds = "0000000111111222223333444556", "1234567234567345674567567677"
	code := uint32(letter) % uint32(len(firsts))
	return uint32(firsts[code] - '0'), uint32(seconds[code] - '0')
}

// Put writes a word into a free place of a block.
func Put(block []Column, place int, word string) {
	for _, letter := range word {
		first, second := planesOf(letter)
		block[0][first][place/64] |= 1 << (place % 64)
		block[0][second][place/64] |= 1 << (place % 64)
		block = block[1:]
	}
}

// A Query belongs to one goroutine. The zero value is the empty word.
type Query struct {
	offsets [][2]uint32 // of the planes of each letter, in bytes, were it in its own column
	passed  [mostBlocks]plane
}

// Reset makes word the query.
func (q *Query) Reset(word string) {
	q.offsets = q.offsets[:0]
	for _, letter := range word {
		first, second := planesOf(letter)
		column := uint32(len(q.offsets)) * planes
		q.offsets = append(q.offsets, [2]uint32{(column + first) * planeBytes, (column + second) * planeBytes})
	}
}

// Len returns the number of letters in the query.
func (q *Query) Len() int { return len(q.offsets) }

// Sift appends to dst, in order, the places of the words that may be within so
// many edits of the query. The blocks hold count words of the given length.
func (q *Query) Sift(dst []int32, blocks []Column, count, length, edits int) []int32 {
	return q.sift(kernels.Active(), dst, blocks, count, length, edits)
}

func (q *Query) sift(tier kernels.Tier, dst []int32, blocks []Column, count, length, edits int) []int32 {
	steps := max(q.Len(), length) - edits
	if steps > min(q.Len(), length) {
		return dst
	}
	if steps <= 0 {
		for place := range int32(count) {
			dst = append(dst, place)
		}
		return dst
	}
	for first := 0; first*Width < count; first += mostBlocks {
		passed := q.passed[:min((count+Width-1)/Width-first, mostBlocks)]
		columns := blocks[first*length:][:len(passed)*length]
		var occupied uint64
		if tier >= kernels.AVX2 {
			occupied = siftAVX2(passed, columns, q.offsets, steps, length)
		} else {
			occupied = siftPortable(passed, columns, q.offsets, steps, length)
		}
		for ; occupied != 0; occupied &= occupied - 1 {
			half := bits.TrailingZeros64(occupied)
			for i, word := range passed[half/2][half%2*4:][:4] {
				for ; word != 0; word &= word - 1 {
					dst = append(dst, int32(first*Width+half*Width/2+64*i+bits.TrailingZeros64(word)))
				}
			}
		}
	}
	return dst
}

// siftPortable marks the words that pass, and returns a bit for each half of a
// block that has any.
func siftPortable(passed []plane, columns []Column, offsets [][2]uint32, steps, length int) (occupied uint64) {
	inQuery, inWord := len(offsets)-steps, length-steps // the letters to pass over
	low, high := band(inQuery, inWord)
	for half := range 2 * len(passed) {
		// Row 0 and column 0 are a border, and stay empty like all outside the band.
		var states [MaxEdits + 2][MaxEdits + 2]quad
		for a := range inQuery + 1 {
			for b := max(0, a+low); b <= min(inWord, a+high); b++ {
				states[a+1][b+1] = quad{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
			}
		}
		block, last := columns[half/2*length:][:length], &states[inQuery+1][inWord+1]
		for step := 0; step < steps && *last != (quad{}); step++ {
			for a := range inQuery + 1 {
				first, second := offsets[step+a][0]/planeBytes%planes, offsets[step+a][1]/planeBytes%planes
				var left quad
				for b := max(0, a+low); b <= min(inWord, a+high); b++ {
					x, y := block[step+b][first][half%2*4:][:4], block[step+b][second][half%2*4:][:4]
					s, above := &states[a+1][b+1], &states[a][b+1]
					left = quad{
						s.w&x[0]&y[0] | above.w | left.w, s.x&x[1]&y[1] | above.x | left.x,
						s.y&x[2]&y[2] | above.y | left.y, s.z&x[3]&y[3] | above.z | left.z,
					}
					*s = left
				}
			}
		}
		copy(passed[half/2][half%2*4:], []uint64{last.w, last.x, last.y, last.z})
		occupied |= min(last.w|last.x|last.y|last.z, 1) << half
	}
	return occupied
}

// A quad is half a plane, in fields so that it stays in registers.
type quad struct{ w, x, y, z uint64 }

// band bounds b-a, as a path that strays must come back. A substitution or a
// swap takes two steps, so the band is at least two wide.
func band(inQuery, inWord int) (low, high int) {
	slack := min(inQuery, inWord) / 2
	low, high = min(0, inWord-inQuery)-slack, max(0, inWord-inQuery)+slack
	return low, max(high, low+1)
}
