package metrics

// The partial score slides the shorter string along the longer, from hanging
// over its start to hanging over its end:
//
//	  the longer string        the longer string      the longer string
//	short                           short                            short
//
// One pass of the bit-parallel longest common subsequence (Hyyrö, "Bit-parallel
// LCS-length computation revisited", 2004) scores all windows at the start, and
// one pass backwards all those at the end. In between, a step to the next window
// gains at most one letter, so windows that cannot win are skipped.

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

// windows holds the buffers of the partial score.
type windows struct {
	other   needle
	letters []rune   // of the longer string
	state   []uint64 // a zero bit for each letter in common so far
}

// best is exact from least upwards, and otherwise some lower score.
func (w *windows) best(query *needle, text string, least float64) fraction {
	w.other.reset(text)
	short, long := query, &w.other
	if short.letters > long.letters {
		short, long = long, short
	}
	if short.letters == 0 {
		return share(0, long.letters)
	}
	if least > 0 {
		// No window has more in common than the whole, or is narrower than that.
		common := (query.letters + w.other.letters - query.pattern().Indel(text, Infinite)) / 2
		if share(2*common, short.letters+common).value() < least-1e-9 {
			return nothing
		}
	}
	best := w.slide(short.pattern(), long.text, least)
	if short.letters == long.letters {
		best = best.max(w.slide(long.pattern(), short.text, least))
	}
	return best
}

func (w *windows) slide(short *edit.Pattern, long string, least float64) fraction {
	w.letters = edit.AppendLetters(w.letters[:0], long)
	letters, width := w.letters, short.Len()
	best := nothing
	w.restart(width)
	for i, common := 0, 0; i < width; i++ {
		common += w.forward(short.Masks(letters[i]))
		best = best.max(share(2*common, width+i+1))
	}
	w.restart(width)
	for i, common := 0, 0; i < width; i++ {
		common += w.backward(short.Masks(letters[len(letters)-1-i]))
		best = best.max(share(2*common, width+i+1))
	}
	needed := width - wordstore.Budget(width, max(least, best.value()))
	for start := 1; start+width < len(letters) && needed <= width; {
		common := w.common(short, letters[start:start+width])
		if common >= needed {
			best, needed = best.max(share(common, width)), common+1
		}
		start += needed - common
	}
	return best
}

func (w *windows) restart(width int) {
	words := (width + 63) / 64
	w.state = slices.Grow(w.state[:0], words)[:words]
	for i := range w.state {
		w.state[i] = ^uint64(0)
	}
}

// common returns the length of the longest common subsequence.
func (w *windows) common(short *edit.Pattern, window []rune) int {
	if len(window) <= 64 {
		state := ^uint64(0)
		for _, letter := range window {
			state, _ = commonStep(state, short.Mask(letter), 0)
		}
		return bits.OnesCount64(^state)
	}
	w.restart(len(window))
	common := 0
	for _, letter := range window {
		common += w.forward(short.Masks(letter))
	}
	return common
}

// commonStep takes one letter. The carry out of the last word says whether the
// common subsequence grew.
func commonStep(state, mask, carry uint64) (next, carryOut uint64) {
	sum, carryOut := bits.Add64(state, state&mask, carry)
	return sum | state&^mask, carryOut
}

func (w *windows) forward(masks []uint64) int {
	var carry uint64
	for i, mask := range masks {
		w.state[i], carry = commonStep(w.state[i], mask, carry)
	}
	return int(carry)
}

// backward is forward for the shorter string read from its end.
func (w *windows) backward(masks []uint64) int {
	var carry uint64
	for i, mask := range slices.Backward(masks) {
		w.state[i], carry = commonStep(w.state[i], bits.Reverse64(mask), carry)
	}
	return int(carry)
}
