package spell

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// A doubt is what is known against a word, wherever it stands.
type doubt struct {
	odds       float32 // of a slip, in nats
	listing    rank.Listing
	capitals   lexicon.Case
	letters    int
	stem       string // the word, normalized and without clitics
	around     [2]string
	candidates []rank.Candidate // the best few
	broad      []string         // every suggestion, once asked for
}

// Odds in nats, and what shifts them. They were set on documents other than
// those that the benchmark reads.
const (
	reportOdds   = -1
	fixOdds      = 3
	hopelessOdds = -4 // no surroundings make up for less

	inCodeShift    = -3   // identifiers are shortened and respelled on purpose
	nameShift      = -5   // a capital in mid-sentence
	capitalsShift  = -4   // and again for each letter short of six
	shortShift     = -1.5 // three letters are often an abbreviation
	repeatShift    = -1.5 // for each doubling of its count in the text
	rightAlsoShift = 2.5  // the text has the correct word too
	contextWeight  = 0.6  // of the affinity with the words on each side
)

// fixShare is the least chance that the first suggestion is the right one of
// them, for it to be put in unasked.
const fixShare = 0.92

const mostSuggestions = 5

// doubtOf returns nil if the word is never to be reported.
func (r *reader) doubtOf(word string) *doubt {
	if len(word) < 2 {
		return nil
	}
	plain := lexicon.Normalize(word)
	listing, form := r.Lookup(plain)
	if listing == rank.Listed {
		return nil
	}
	d, met := r.doubts[word]
	if !met {
		d = r.newDoubt(plain, listing, form)
		r.doubts[word] = d
	}
	return d
}

func (r *reader) newDoubt(word string, listing rank.Listing, form lexicon.Form) *doubt {
	before, stem, after := r.Clitics(word)
	if stem != word {
		listing, form = r.Lookup(stem)
	}
	letters := utf8.RuneCountInString(stem)
	if listing == rank.Listed || letters < 2 || listing == rank.Unlisted && lexicon.ScriptOf(stem) != r.Lexicons[0].Script {
		return nil
	}
	if !r.all && (letters < 3 || listing == rank.OtherCase || r.isHarmless(stem, listing)) {
		return nil
	}
	key, ownCost := lexicon.Key(stem), form.Cost()
	const twoSlips = 19 // a word that is less strange than this is likelier new
	found := r.Rank(stem, rank.Glance(listing != rank.ListedRare && letters > 5 && r.Lexicons[0].Strangeness(key) > twoSlips))
	found = slices.DeleteFunc(found, func(c rank.Candidate) bool { return c.Slip == 0 && listing != rank.OtherCase })
	if listing != rank.ListedRare && len(found) > 0 {
		ownCost = r.Novelty(key, found[0].Key)
	}
	odds := rank.Odds(found, ownCost)
	if listing == rank.OtherMarks && !r.isHarmless(stem, listing) {
		odds = max(odds, fixOdds+2)
	}
	if listing == rank.ListedRare && odds < 0 || !r.all && odds < hopelessOdds {
		return nil
	}
	return &doubt{
		odds: odds, listing: listing, capitals: lexicon.CaseOf(stem), letters: letters, stem: stem,
		around: [2]string{before, after}, candidates: slices.Clone(found[:min(len(found), mostSuggestions+1)]),
	}
}

// isHarmless knows that English takes "cafe" for "café", and that "OR'd" is a
// way to inflect a term.
func (r *reader) isHarmless(word string, listing rank.Listing) bool {
	if !r.Lexicons[0].English {
		return false
	}
	if stem, ending, ok := strings.Cut(word, "'"); ok {
		_, known := r.Lexicons[0].Find(lexicon.Key(stem))
		return known && listing == rank.Unlisted || slices.Contains([]string{"d", "ed", "ped", "ing", "th"}, ending) || strings.HasPrefix(ending, "'")
	}
	if listing != rank.OtherMarks {
		return false
	}
	_, form := r.Lookup(word)
	text := form.Text(lexicon.Key(word))
	return !strings.Contains(text, "'") || form.Level() > 3
}

// weigh decides on a suspect, in its surroundings.
func (r *reader) weigh(s suspect, place *cursor) (f Finding, report bool) {
	start, end := s.offset+s.start, s.offset+s.end
	odds := s.odds + r.shift(s)
	if !r.all && odds < hopelessOdds {
		return f, false
	}
	setting := examine(r.text, start, end)
	if setting == inAddress {
		return f, false
	}
	if s.alone && s.kind != syntax.Code && !s.token.inCode && setting == inSymbols {
		odds += inCodeShift
	}
	if s.capitals == lexicon.Title && s.alone && r.Lexicons[0].English && !startsSentence(r.text[:start]) {
		odds += nameShift
	}
	candidates, share, support := r.inContext(s)
	odds += support
	if !r.all && odds < reportOdds {
		return f, false
	}
	if place.moveTo(start); place.exempt || r.isForeign(start, end) {
		return f, false
	}
	f = Finding{Word: r.text[start:end], Offset: start, Suggestions: r.suggest(s.doubt, candidates, odds)}
	keepApostrophes(f.Suggestions, f.Word)
	if setting == inItalics {
		odds += inCodeShift
	}
	f.Sure = odds >= fixOdds && share >= fixShare && setting <= inItalics && r.mayMend(s, &candidates[0]) &&
		!looksLikeCode(r.text[max(place.start, start-nearby):min(place.end, end+nearby)])
	return f, true
}

// mayMend keeps from rewriting code, real words and names.
func (r *reader) mayMend(s suspect, c *rank.Candidate) bool {
	switch {
	case s.kind != syntax.Prose || !s.alone, s.listing >= rank.OtherCase, !c.Sure():
		return false
	case s.token.named && !r.readsAsProse(s, c):
		return false
	case s.capitals == lexicon.Title && r.Lexicons[0].English:
		return c.Form.Case() == lexicon.Lower && !isInName(r.text, s.offset+s.start, s.offset+s.end)
	}
	return c.Form.Case() == lexicon.Lower || s.letters > 6 || s.listing == rank.OtherMarks
}

// readsAsProse tells a comment that uses a misspelled word from one that
// mentions an identifier so spelled: the correction goes with a neighbour.
func (r *reader) readsAsProse(s suspect, c *rank.Candidate) bool {
	left, right := r.neighbours(s)
	return r.fit(left, c.First) > 0 || r.fit(c.Last, right) > 0
}

// neighbours returns the ids of the words on both sides of a suspect, or -1.
func (r *reader) neighbours(s suspect) (left, right int) {
	return r.keyID(wordBefore(r.text[:s.offset+s.start])), r.keyID(wordAfter(r.text[s.offset+s.end:]))
}

// shift is what the rest of the text says about a suspect.
func (r *reader) shift(s suspect) (nats float32) {
	if !s.alone || s.kind == syntax.Code || s.token.inCode {
		nats += inCodeShift
		if s.letters < 5 {
			nats += inCodeShift
		}
	}
	if s.letters == 3 {
		nats += shortShift
	}
	if s.capitals == lexicon.Upper && s.alone {
		nats += capitalsShift * (1 + float32(max(0, 6-s.letters)))
	}
	return nats + repeatShift*min(3, float32(math.Log2(float64(s.token.count))))
}

// inContext reorders the candidates by how they suit the text and the words on
// both sides. It returns the chance that the first is the right one of them,
// and how far the context speaks for a slip.
func (r *reader) inContext(s suspect) (candidates []rank.Candidate, share, support float32) {
	if len(s.candidates) == 0 {
		return nil, 0, 0
	}
	left, right := r.neighbours(s)
	candidates = append(r.scratch[:0], s.candidates...)
	r.scratch = candidates
	var without, with float64
	best := candidates[0].Score
	for i := range candidates {
		c := &candidates[i]
		without += math.Exp(float64(best - c.Score))
		if left >= 0 {
			c.Score -= contextWeight * r.fit(left, c.First)
		}
		if right >= 0 {
			c.Score -= contextWeight * r.fit(c.Last, right)
		}
		if r.occurs(c.Key) > 0 && c.Edits > 0 && c.Words == 1 {
			c.Score -= rightAlsoShift
		}
		with += math.Exp(float64(best - c.Score))
	}
	rank.Sort(candidates)
	return candidates, float32(math.Exp(float64(best-candidates[0].Score)) / with), min(float32(math.Log(with/without)), reportOdds-hopelessOdds+1)
}

// fit is mild with pairs that were not counted, as most good ones were not.
func (r *reader) fit(first, second int) float32 {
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

// suggest looks further than the candidates at hand if they are poor.
func (r *reader) suggest(d *doubt, candidates []rank.Candidate, odds float32) []string {
	suggestions := texts(candidates, d.stem, mostSuggestions)
	if odds < reportOdds {
		if d.broad == nil {
			d.broad = append([]string{}, texts(r.Rank(d.stem, rank.Thorough()), d.stem, mostSuggestions)...)
		}
		suggestions = slices.Clone(d.broad)
	}
	for i, text := range suggestions {
		suggestions[i] = d.around[0] + text + d.around[1]
	}
	return suggestions
}
