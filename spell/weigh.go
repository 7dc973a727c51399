package spell

import (
	"math"
	"strings"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// Odds of a slip in nats, and what shifts them. They were set on documents other
// than those that the benchmark reads.
const (
	reportOdds   = -1
	fixOdds      = 2.5
	hopelessOdds = -5 // hardly any surroundings make up for less

	inCodeShift       = -3   // identifiers are shortened and respelled on purpose
	nameShift         = -5   // a capital in mid-sentence
	capitalsShift     = -1.5 // and twice more for each letter short of six
	twoLettersShift   = -4   // short words are often abbreviations
	threeLettersShift = -1
	repeatShift       = -1.5 // for each doubling of its count in the text
	endShift          = -2   // against mending the first or last letter
	rightAlsoShift    = 3    // the text has the correct word too
	contextWeight     = 0.7  // of the affinity with the words on each side
	mostSupport       = 6    // from those two together
)

const (
	fixShare      = 0.96 // the least chance that a mend is the right one of the candidates
	shortFixShare = 0.985
	cheapSlip     = 5.5
	extraEditCost = 2.5 // few misspellings hold a second slip
)

// A hearing gathers the evidence on one suspect.
type hearing struct {
	*reader
	suspect
	from, to    int // in the text
	left, right int // the ids of the words on both sides, or -1
	setting     setting
	odds        float32
	ranked      []rank.Candidate // in this context
	share       float32          // the chance that the first is the right one of them
}

// weigh decides on a suspect, with the cheap evidence first.
func (r *reader) weigh(s suspect, place *cursor) (f Finding, report bool) {
	if s.dismissed {
		return f, false
	}
	h := hearing{reader: r, suspect: s, from: s.offset + s.start, to: s.offset + s.end}
	// Outside documents a word counts as one only among others.
	isName := h.kind == syntax.Literal && !isAmongWords(r.text, h.from, h.to)
	excused := func() bool { return !r.all && h.respelled && (isName || h.isCode()) }
	excusedBySetting := func() bool {
		h.setting = examine(r.text, h.from, h.to)
		isName = isName || h.setting == inSymbols
		return h.setting == inAddress || excused()
	}
	// A word that keeps coming is better judged, as that may dismiss it for good.
	const mostSpared = 8
	if !h.judged && h.spared < mostSpared && (excused() || excusedBySetting()) {
		h.spared++
		return f, false
	}
	if !r.judge(s.doubt, asWord) || excused() {
		return f, false
	}
	cleared := func(limit float32) bool { return !r.all && h.odds < limit }
	h.odds = s.odds
	if h.weighWord(); cleared(hopelessOdds) || excusedBySetting() {
		return f, false
	}
	h.weighSetting(isName)
	if h.weighContext(); cleared(reportOdds) {
		return f, false
	}
	if !h.habitual && !h.isCode() {
		if r.readQuotedCode(); h.seen().kinds&(1<<syntax.Quoted) != 0 {
			h.odds += inCodeShift
		}
	}
	if place.moveTo(h.from); cleared(reportOdds) || place.exempt || r.isForeign(h.from, h.to) {
		return f, false
	}
	f = Finding{Word: r.text[h.from:h.to], Offset: h.from, Suggestions: r.suggest(s.doubt, h.ranked, h.odds)}
	keepApostrophes(f.Suggestions, f.Word)
	f.Sure = h.isSure() && !looksLikeCode(r.text[max(place.start, h.from-nearby):min(place.end, h.to+nearby)])
	return f, true
}

func (h *hearing) seen() token { return h.tokens.inText(h.text[h.offset : h.offset+h.length]) }

// isCode reports whether the suspect is an identifier, here or elsewhere in the text.
func (h *hearing) isCode() bool { return !h.alone || h.seen().kinds&(1<<syntax.Code) != 0 }

func (h *hearing) weighWord() {
	if h.isCode() && (!h.habitual || !h.alone || h.kind == syntax.Code) {
		h.odds += inCodeShift
	}
	switch h.letters {
	case 2:
		if h.odds += twoLettersShift; len(wordBefore(h.text[:h.from])) < 2 || len(wordAfter(h.text[h.to:])) < 2 || h.kind != syntax.Prose {
			h.odds += twoLettersShift
		}
	case 3:
		h.odds += threeLettersShift
	}
	if h.capitals == lexicon.Upper && h.alone {
		h.odds += capitalsShift * (1 + 2*float32(max(0, 6-h.letters)))
	}
	if !h.habitual || h.kind == syntax.Code {
		h.odds += repeatShift * min(3, float32(math.Log2(float64(h.seen().count))))
	}
}

func (h *hearing) weighSetting(isName bool) {
	if h.isCode() {
		return
	}
	if isName {
		h.odds += inCodeShift
	}
	if h.capitals == lexicon.Title && h.Lexicons[0].English && !startsSentence(h.text[:h.from]) {
		h.odds += nameShift
	}
}

// weighContext reorders the candidates by how they suit the text and the words
// on both sides, and shifts the odds by how well they do.
func (h *hearing) weighContext() {
	if len(h.candidates) == 0 {
		return
	}
	h.left, h.right = h.keyID(wordBefore(h.text[:h.from])), h.keyID(wordAfter(h.text[h.to:]))
	h.scratch = append(h.scratch[:0], h.candidates...)
	h.ranked = h.scratch
	var without, with, plainly float64
	best := h.ranked[0].Score
	for i := range h.ranked {
		c := &h.ranked[i]
		without += math.Exp(float64(best - c.Score))
		bonus := contextWeight * (h.fit(h.left, c.First) + h.fit(c.Last, h.right))
		if c.Edits > 0 && c.Words == 1 && h.tokens.inText(c.Key).count > 0 {
			bonus += rightAlsoShift
		}
		c.Score, c.Cost = c.Score-bonus, c.Cost-bonus
		with, plainly = with+math.Exp(float64(best-c.Score)), plainly+chanceOf(c)
	}
	rank.Sort(h.ranked)
	// The scores carry the noise of the pairs that they were fitted to, so the
	// chance comes from the plain noisy channel.
	h.share = float32(chanceOf(&h.ranked[0]) / plainly)
	h.odds += min(float32(math.Log(with/without)), mostSupport)
}

func chanceOf(c *rank.Candidate) float64 {
	return math.Exp(float64(-c.Slip - c.Cost - extraEditCost*float32(c.Edits)))
}

// fit is mild with pairs that were not counted, as most good ones were not.
func (r *reader) fit(first, second int) float32 {
	if first < 0 || second < 0 {
		return 0
	}
	if nats, known := r.Lexicons[0].Affinity(first, second); known {
		return nats
	}
	return -1
}

func (r *reader) keyID(word string) int {
	if id, ok := r.Lexicons[0].Find(lexicon.Key(word)); ok && r.Lexicons[0].HasPairs() {
		return id
	}
	return -1
}

// isSure keeps from rewriting code, real words and names.
func (h *hearing) isSure() bool {
	if h.kind != syntax.Prose || !h.alone || h.setting > inItalics || h.listing >= rank.OtherCase || h.share < fixShare {
		return false
	}
	c, odds, key := &h.ranked[0], h.odds, lexicon.Key(h.stem)
	// Terms are made by changing the ends of words, where slips are fewest.
	if c.Slip > cheapSlip && (key[0] != c.Key[0] || strings.HasPrefix(key, c.Key)) {
		odds += endShift
	}
	if h.setting == inItalics {
		odds += inCodeShift
	}
	// It is no identifier, and no abbreviation, if the mend goes with a neighbour.
	suits := h.fit(h.left, c.First) > 0 || h.fit(c.Last, h.right) > 0
	const smallWord = 7 // the cost of such words as "the" and "with"
	plainSwap := c.Edits == 1 && c.Form.Cost() < smallWord && metrics.Levenshtein.Distance(key, c.Key) == 2
	switch {
	case odds < fixOdds, !c.Sure(), c.Words > 1 && (h.around[1] != "" || h.capitals != lexicon.Lower):
		return false
	case strings.HasSuffix(key, "ers") && c.Key == key[:len(key)-2]+"s":
		return false // any verb makes such a noun, as "matchers" is
	case !suits && h.isCode(), h.letters <= 3 && h.share < shortFixShare && !plainSwap:
		return false
	case !suits && !h.habitual && h.listing == rank.Unlisted && !plainSwap && h.mayBeTerm(key, c):
		return false
	case h.capitals == lexicon.Upper:
		return c.Slip < cheapSlip && h.letters > 5
	case h.capitals == lexicon.Title && h.Lexicons[0].English:
		if c.Form.Case() != lexicon.Lower {
			const everyday = 2 // the level of months and countries, not of surnames
			return c.Form.Level() <= everyday && h.letters > 5
		}
		return !isInName(h.text, h.from, h.to) || odds > 2*fixOdds && h.letters > 5
	}
	return c.Form.Case() == lexicon.Lower || h.letters > 6 || h.listing == rank.OtherMarks
}

// mayBeTerm reports whether only its context could show the suspect to be no
// term or name: it is far from the candidate, or short, or has a capital.
func (h *hearing) mayBeTerm(key string, c *rank.Candidate) bool {
	return c.Edits > 1 || c.Slip > cheapSlip && h.letters < 5 ||
		h.capitals == lexicon.Title && h.Lexicons[0].English && (c.Slip > cheapSlip || c.Key[0] != key[0])
}
