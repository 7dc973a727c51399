// The evidence on a suspect adds up, in nats, to the odds that it is a slip and
// no name or term of art. The weights began as a logistic regression on manuals
// and source code other than those that the benchmark reads: the slips were
// those that they held, model-labelled, and more that were planted.

package spell

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

const (
	reportOdds = -0.5
	fixOdds    = 2.5
)

// What the word itself shows.
const (
	startingOdds      = 3.3
	letterShift       = 0.3 // up to eight
	twoLettersShift   = -2  // and twice as much again, unless it is in a sentence
	noVowelShift      = -1.4
	capitalsShift     = -0.8 // and as much again for each letter short of eight
	listedShift       = -0.9 // as a rare word
	otherCaseShift    = -2.5 // listed with other capitals, as acronyms are
	attestedShift     = -0.5
	wellAttestedShift = -1.1
	longAttestedShift = -1.3 // short strings are attested by chance
)

// What its place in the text shows.
const (
	repeatShift         = -2   // for each doubling of its count, up to three
	habitShift          = -0.7 // the same for a slip that a writer makes every time
	inCodeShift         = -1.5 // it is an identifier, or is joined to symbols
	inQuotesShift       = -2.2
	codeLineShift       = -1.5
	hyphenShift         = -1.5
	nameShift           = -2.5
	knownNeighbourShift = 1.4
	otherNeighbourShift = 0.6 // and none at all, in a document
)

// What its best correction shows.
const (
	costWeight      = -0.41
	slipWeight      = -0.17
	mostSupport     = 7
	supportWeight   = 0.66
	toNameShift     = -1.6
	fromPluralShift = -1
)

// A hearing gathers the evidence on one suspect.
type hearing struct {
	suspect
	setting     setting
	inCode      bool // it is an identifier, here or elsewhere in the text
	codeLine    bool
	left, right neighbour
	odds        float32
	choices     []choice // the best first, once the context is known
	share       float32  // the chance that the first is the right one of them
}

// weigh returns the findings among the suspects. It takes the cheap evidence
// first, and asks the whole text only about those that remain.
func (r *reader) weigh(name string) (findings []Finding) {
	if len(r.suspects) == 0 {
		return nil
	}
	r.tally.reset(len(r.suspects))
	for i := range r.suspects {
		r.tally.want(r.suspects[i].token)
	}
	r.tally.count(r.traces)
	r.isSource = slices.ContainsFunc(r.spans, isCode)
	r.hearings, r.choices = r.hearings[:0], r.choices[:0]
	for i := range r.suspects {
		r.hear(&r.suspects[i])
	}
	r.weighUsage()
	place := cursor{text: r.text, line: 1, column: 1}
	verbatim := sync.OnceValue(func() bool { return syntax.IsVerbatim(name, r.text, r.isSource) })
	for i := range r.hearings {
		h := &r.hearings[i]
		h.choose()
		if r.clears(h.odds) {
			continue
		}
		place.moveTo(h.from)
		if h.codeLine = looksLikeCode(r.text[max(place.start, h.from-nearby):min(place.end, h.to+nearby)]); h.codeLine && h.kind() != syntax.Code {
			h.odds += codeLineShift
		}
		if r.clears(h.odds) || place.exempt || r.isForeign(h.from, h.to) {
			continue
		}
		word := r.text[h.from:h.to]
		findings = append(findings, Finding{
			Word: word, Offset: h.from, Line: place.line, Column: place.columnOf(h.from),
			Suggestions: keepApostrophes(r.suggest(h), word), Sure: r.isSure(h) && !verbatim(),
		})
	}
	return findings
}

func (r *reader) clears(odds float32) bool { return !r.all && odds < reportOdds }

// hear opens a hearing, unless the suspect is cleared without one.
func (r *reader) hear(s *suspect) {
	// A word that keeps coming is better judged, as that may dismiss it for good.
	const mostSpared = 50
	if s.spared++; s.spared > mostSpared {
		r.judge(s.doubt, asWord)
	}
	if s.dismissed {
		return
	}
	seen := r.tally.of(s.token)
	// In a very long text even a slip comes more than once.
	const book = 200_000 // tokens
	if len(r.traces) > book {
		seen.count /= uint32(len(r.traces) / book)
	}
	inCode := !s.alone || seen.in(syntax.Code)
	if s.judged && r.clears(s.most+s.countShift(seen.count, inCode)) {
		return
	}
	// What is a name must look like a slip even as an identifier.
	isFineName := func() bool { return !r.all && r.doubtOf(r.text[s.from:s.to], asIdentifier) == nil }
	if inCode && isFineName() {
		return
	}
	h := hearing{suspect: *s, inCode: inCode, setting: examine(r.text, s.from, s.to)}
	if h.alone && h.kind() != syntax.Code {
		h.left.word, h.right.word = wordBefore(r.text[:h.from]), wordAfter(r.text[h.to:])
	}
	// Outside documents a word counts as one only among others.
	isName := h.setting == inSymbols || h.kind() == syntax.Literal && h.left.word == "" && h.right.word == ""
	if h.setting == inAddress || isName && isFineName() || !r.judge(s.doubt, asWord) {
		return
	}
	h.odds = s.own + s.countShift(seen.count, inCode) + r.placeShift(&h, isName)
	if r.weighNeighbours(&h) {
		r.hearings = append(r.hearings, h)
	}
}

// ownOdds weighs what a judged word shows wherever it stands.
func ownOdds(d *doubt) float32 {
	const plenty = 8
	odds := startingOdds + 0.35*min(d.odds, 0) + 0.23*min(max(d.odds, 0), plenty) + letterShift*float32(min(d.letters, plenty))
	odds += shiftIf(lacksVowels(d.key), noVowelShift)
	odds += shiftIf(d.capitals == lexicon.Upper, capitalsShift*float32(1+max(0, plenty-d.letters)))
	odds += shiftIf(d.listing == rank.ListedRare, listedShift) + shiftIf(d.listing == rank.OtherCase, otherCaseShift) + shiftIf(d.letters == 2, twoLettersShift)
	if d.attestation != lexicon.Unattested {
		odds += attestedShift + shiftIf(d.attestation == lexicon.Technical || d.attestation == lexicon.Obscure && d.letters > 5, wellAttestedShift) + shiftIf(d.letters > 3 && !d.isSwap(), longAttestedShift)
	}
	return odds
}

// mostOdds bounds the odds of a judged word in any text.
func mostOdds(d *doubt) float32 {
	var best float32 = -math.MaxFloat32
	for i := range d.options {
		best = max(best, d.options[i].shift)
	}
	return d.own + best + 2*knownNeighbourShift + supportWeight*mostSupport
}

func (d *doubt) isSwap() bool { return len(d.options) > 0 && d.options[0].shape == rank.Swap }

func shiftIf(holds bool, nats float32) float32 {
	if holds {
		return nats
	}
	return 0
}

// countShift weighs how often a text has a judged word, and whether in its code.
func (d *doubt) countShift(count uint32, inCode bool) float32 {
	odds := shiftIf(inCode, inCodeShift)
	if count <= 1 || d.habitual && inCode {
		return odds
	}
	doublings := float32(3)
	if count < 1<<3 {
		doublings = float32(math.Log2(float64(count)))
	}
	if d.habitual {
		return odds + habitShift*doublings
	}
	return odds + repeatShift*doublings
}

func (r *reader) placeShift(h *hearing, isName bool) float32 {
	odds := shiftIf(isName && !h.inCode, inCodeShift)
	odds += shiftIf(h.letters == 2 && (h.kind() != syntax.Prose || h.left.word == "" || h.right.word == ""), 2*twoLettersShift)
	odds += shiftIf(h.setting == inQuotes, inQuotesShift)
	odds += shiftIf(strings.HasSuffix(r.text[:h.from], "-") || strings.HasPrefix(r.text[h.to:], "-"), hyphenShift)
	return odds + shiftIf(h.capitals == lexicon.Title && !h.inCode && r.Lexicons[0].English && isInName(r.text, h.from, h.to), nameShift)
}

// newOption weighs a correction of key wherever it stands.
func (r *reader) newOption(key string, c *rank.Candidate) option {
	o := option{Candidate: *c, shape: rank.ShapeOf(key, c)}
	// Terms are made by changing the ends of words, where slips are fewest.
	shapeShifts := [...]float32{rank.Swap: 0.6, rank.Doubling: 0.6, rank.AtEnd: -1.5, rank.Far: -2}
	o.shift = costWeight*c.Cost + slipWeight*c.Slip + shiftIf(o.shape != rank.Far || c.Slip > cheapSlip, shapeShifts[o.shape])
	if r.Lexicons[0].English {
		o.shift += shiftIf(c.Form.Case() != lexicon.Lower, toNameShift) + shiftIf(strings.HasSuffix(key, "s") && !strings.HasSuffix(c.Key, "s"), fromPluralShift)
	}
	if c.Edits > 0 && c.Words == 1 {
		o.trace = traceOf(c.Text())
	}
	return o
}
