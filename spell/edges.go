package spell

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels/byteset"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// A piece of text, and what is made of it, fits in the processor's first cache.
const (
	pieceMarks = 32
	pieceBytes = 64 * pieceMarks
)

// A pieceMask has a bit for each byte of a piece.
type pieceMask [pieceMarks]uint64

// An edgeFinder takes the starts and ends of tokens from bit masks, since a loop
// would mispredict at each token and each span. It leaves out the tokens that
// start with a digit.
type edgeFinder struct {
	tokenBytes, digits byteset.Set
	starts, ends       [1 + pieceBytes + byteset.Spare]int
	kinds              [2]pieceMask // the two bits of the kind of the byte before
}

func newEdgeFinder() *edgeFinder {
	f := new(edgeFinder)
	f.digits.Add("0123456789")
	f.tokenBytes = f.digits
	f.tokenBytes.Add("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_'\x80")
	return f
}

// kindBefore returns the kind of the token that ends at end, in the current piece.
func (f *edgeFinder) kindBefore(end int) syntax.Kind {
	mark, bit := uint(end)/64%pieceMarks, uint(end)%64
	return syntax.Kind(f.kinds[0][mark]>>bit&1 | f.kinds[1][mark]>>bit&1<<1)
}

// find visits the tokens of quoted code, or else all others, a piece at a time.
// No token reaches from one span into the next.
func (f *edgeFinder) find(text string, spans []syntax.Span, quoted bool, visit func(starts, ends []int)) {
	var unwanted uint64
	if !quoted {
		unwanted = ^unwanted
	}
	var (
		kind                                        syntax.Kind
		spanStart, open                             int
		low, high, inToken, numbers, kept, overflow uint64 // of the mark before
	)
	for at := 0; at <= len(text); at += pieceBytes {
		piece := text[at:min(at+pieceBytes, len(text))]
		marks := min(len(piece)/64+1, pieceMarks)
		var flips [2]pieceMask // where each bit of the kind changes
		for ; len(spans) > 0 && spanStart < at+pieceBytes; spans = spans[1:] {
			mark, bit, change := uint(spanStart)/64%pieceMarks, uint(spanStart)%64, uint64(kind^spans[0].Kind)
			flips[0][mark] |= change & 1 << bit
			flips[1][mark] |= change >> 1 << bit
			spanStart, kind = spans[0].End, spans[0].Kind
		}
		var letters, digits, starts, ends pieceMask
		f.tokenBytes.Mark(letters[:marks], piece)
		f.digits.Mark(digits[:marks], piece)
		for i := range marks {
			low, high = runningParity(flips[0][i])^-(low>>63), runningParity(flips[1][i])^-(high>>63)
			f.kinds[0][i], f.kinds[1][i] = low^flips[0][i], high^flips[1][i]
			wanted := letters[i] & (low&high ^ unwanted) // Quoted has both bits
			inner := wanted & (wanted<<1 | inToken>>63) &^ (flips[0][i] | flips[1][i])
			first := wanted &^ inner
			// Adding one after a leading digit carries through the rest of its token.
			var sum uint64
			sum, overflow = bits.Add64(inner, first&digits[i]<<1|numbers>>63, overflow)
			inner &= sum
			starts[i] = first &^ digits[i]
			ends[i] = ((starts[i]|inner)<<1 | kept>>63) &^ inner
			inToken, numbers, kept = wanted, first&digits[i], starts[i]|inner
		}
		started := open + byteset.Positions(f.starts[open:], starts[:marks], at)
		ended := byteset.Positions(f.ends[:], ends[:marks], at)
		visit(f.starts[:ended], f.ends[:ended])
		f.starts[0], open = f.starts[ended], started-ended
	}
}

// runningParity makes each bit the exclusive or of itself and all below it.
func runningParity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}
