package spell

import (
	"math"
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

// A piece lists the tokens that end in a stretch of text. It takes them from bit
// masks, since a loop would mispredict at each token and each span.
type piece struct {
	tokenBytes, digits byteset.Set
	runs               [4]kindRun // of each kind

	at           int // where the piece starts in the text, and so what the next two count from
	starts, ends [1 + pieceBytes + byteset.Spare]int32
	kinds        [1 + pieceBytes + len(kindRun{})]syntax.Kind
	hashes       [pieceBytes]uint64
	noticed      pieceMask
}

// A kindRun is more kinds than most spans have tokens.
type kindRun [32]syntax.Kind

func newPiece() *piece {
	p := new(piece)
	p.digits.Add("0123456789")
	p.tokenBytes = p.digits
	p.tokenBytes.Add("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_'\x80")
	for i := range len(p.runs) * len(kindRun{}) {
		p.runs[i%4][i/4] = syntax.Kind(i % 4)
	}
	return p
}

// token returns where the i-th token starts and ends in the text.
func (p *piece) token(i int) (start, end int) { return p.at + int(p.starts[i]), p.at + int(p.ends[i]) }

// each fills p with one piece of text after another, and says how many tokens it
// has. It leaves out those that start with a digit. No token reaches from one
// span into the next.
func (p *piece) each(text string, spans []syntax.Span, visit func(tokens int)) {
	var (
		open                             int
		inToken, numbers, kept, overflow uint64 // of the mark before
		borders                          pieceMask
	)
	for at := 0; at <= len(text); at += pieceBytes {
		stretch := text[at:min(at+pieceBytes, len(text))]
		marks, ending := min(len(stretch)/64+1, pieceMarks), 0
		for clear(borders[:]); ending < len(spans) && spans[ending].End < at+pieceBytes; ending++ {
			borders[uint(spans[ending].End)/64%pieceMarks] |= 1 << (uint(spans[ending].End) % 64)
		}
		var letters, digits, starts, ends pieceMask
		var earlier [pieceMarks]int // how many tokens start before each mark
		p.tokenBytes.Mark(letters[:marks], stretch)
		p.digits.Mark(digits[:marks], stretch)
		started := open
		for i := range marks {
			inner := letters[i] & (letters[i]<<1 | inToken>>63) &^ borders[i]
			first := letters[i] &^ inner
			// Adding one after a leading digit carries through the rest of its token.
			var sum uint64
			sum, overflow = bits.Add64(inner, first&digits[i]<<1|numbers>>63, overflow)
			inner &= sum
			starts[i] = first &^ digits[i]
			ends[i] = ((starts[i]|inner)<<1 | kept>>63) &^ inner
			inToken, numbers, kept = letters[i], first&digits[i], starts[i]|inner
			earlier[i], started = started, started+bits.OnesCount64(starts[i])
		}
		from := open
		for i, s := range spans[:min(ending+1, len(spans))] {
			to := started
			if mark := uint(s.End) / 64 % pieceMarks; i < ending {
				to = earlier[mark] + bits.OnesCount64(starts[mark]&(1<<(uint(s.End)%64)-1))
			}
			for run := p.runs[s.Kind&3]; ; {
				*(*kindRun)(p.kinds[from:]) = run
				if from += len(kindRun{}); from >= to {
					break
				}
			}
			from = to
		}
		spans = spans[ending:]
		byteset.Offsets(p.starts[open:], starts[:marks])
		ended := byteset.Offsets(p.ends[:], ends[:marks])
		p.at = at
		visit(ended)
		// A token of gigabytes loses its start, which does no harm.
		p.starts[0], p.kinds[0], open = max(p.starts[ended], math.MinInt32/2)-pieceBytes, p.kinds[ended], started-ended
	}
}
