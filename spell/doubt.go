package spell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
)

// A doubt is what is known against a word, wherever it stands.
type doubt struct {
	stem, key string    // the word, normalized and without clitics
	around    [2]string // the clitics
	form      lexicon.Form
	listing   rank.Listing
	capitals  lexicon.Case
	letters   int

	// Ranking is most of the cost of a word, so the rest waits until it matters.
	judged, dismissed bool
	spared            uint8 // how often the word has been met till then
	habitual          bool  // it is the kind of slip that a writer makes every time
	attestation       lexicon.Attestation
	odds              float32  // of a slip, by the noisy channel alone
	own, most         float32  // by all that the word shows, and at most in any text
	options           []option // the best few candidates
	broad             []string // every suggestion, once asked for
}

// The odds of a slip, by the noisy channel alone, that matter.
const (
	hopelessOdds = -5 // hardly any surroundings make up for less
	plainOdds    = -1 // it looks like a slip by itself
	certainOdds  = 4.5
)

const mostSuggestions = 5

// smallWord is more than the cost of such words as "the" and "with".
const smallWord = 7

// shortest is the length of the shortest word worth a look.
func (r *reader) shortest(use usage) int {
	if r.all {
		return 2
	}
	return [...]int{asWord: 2, asIdentifier: 5}[use]
}

// doubtOf returns nil if the word is never to be reported.
func (r *reader) doubtOf(word string, use usage) *doubt {
	if len(word) < r.shortest(use) {
		return nil
	}
	key := hashOf(word) | uint64(use)
	number := r.words.get(key)
	d := r.doubts[number]
	if number == 0 {
		if d = r.newDoubt(lexicon.Normalize(word), use); d != nil {
			r.words.set(key, uint32(len(r.doubts)))
			r.doubts = append(r.doubts, d)
		}
	}
	if number != cleared && (d == nil || d.dismissed) {
		r.words.set(key, cleared)
		return nil
	}
	return d
}

func (r *reader) newDoubt(word string, use usage) *doubt {
	listing, form := r.Lookup(word)
	if listing == rank.Listed {
		return nil
	}
	before, stem, after := r.Clitics(word)
	if stem != word {
		listing, form = r.Lookup(stem)
	}
	letters := utf8.RuneCountInString(stem)
	switch {
	case listing == rank.Listed, letters < r.shortest(use), listing == rank.Unlisted && lexicon.ScriptOf(stem) != r.Lexicons[0].Script:
		return nil
	case !r.all && isAbbreviation(stem, letters, use):
		return nil
	case listing == rank.ListedRare && r.Accepts(stem):
		return nil
	case !r.all && (listing == rank.OtherCase && letters > 3 || use == asIdentifier && listing != rank.Unlisted || r.isHarmless(stem, listing)):
		return nil
	}
	// The word lies in a text that will not last.
	d := doubt{stem: strings.Clone(stem), listing: listing, form: form, capitals: lexicon.CaseOf(stem), letters: letters}
	if use == asIdentifier && !r.judge(&d, use) {
		return nil
	}
	d.around = [2]string{strings.Clone(before), strings.Clone(after)}
	return new(d)
}

// isAbbreviation knows acronyms, and the kinds of identifier that a slip seldom makes.
func isAbbreviation(word string, letters int, use usage) bool {
	if use == asWord {
		return letters < 5 && lexicon.CaseOf(word) == lexicon.Upper
	}
	return letters < 6 && lexicon.CaseOf(word) == lexicon.Upper || lacksVowels(word)
}

func lacksVowels(word string) bool {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf || lexicon.IsVowel(word[i]|0x20) {
			return false
		}
	}
	return true
}

// judge completes a doubt, and reports whether the word may ever be reported.
func (r *reader) judge(d *doubt, use usage) bool {
	if !d.judged {
		d.judged, d.key = true, lexicon.Key(d.stem)
		found := r.candidatesOf(d, use)
		d.odds = r.channelOdds(d, found)
		if d.dismissed = !r.all && (d.odds < hopelessOdds || use == asIdentifier && d.odds < plainOdds); !d.dismissed {
			r.keepOptions(d, found)
		}
	}
	return !d.dismissed
}

// candidatesOf looks no further than may matter.
func (r *reader) candidatesOf(d *doubt, use usage) []rank.Candidate {
	if use == asIdentifier {
		return slices.DeleteFunc(r.Rank(d.stem, rank.Peek()), func(c rank.Candidate) bool { return isRespelling(d.key, d.capitals, &c) })
	}
	reach := rank.Glance(d.letters, d.form.Cost())
	switch {
	case d.listing == rank.Unlisted && d.letters > 4 && r.Lexicons[0].Attests(d.key) > lexicon.Arcane:
		reach = rank.Peek() // nothing farther would outweigh that
	case d.listing < rank.OtherCase:
		reach = rank.Glance(d.letters, r.Novelty(d.key, ""))
	}
	if d.capitals != lexicon.Lower && r.Lexicons[0].English {
		reach = reach.Near() // most are names, so a near look will do
	}
	// Short slips often spell an abbreviation, as "th" does, but for its capitals.
	return slices.DeleteFunc(r.Rank(d.stem, reach), func(c rank.Candidate) bool { return c.Slip == 0 && (!r.all || d.listing != rank.OtherCase) })
}

func (r *reader) channelOdds(d *doubt, found []rank.Candidate) float32 {
	ownCost := d.form.Cost()
	if d.listing < rank.OtherCase && len(found) > 0 {
		ownCost = r.Novelty(d.key, found[0].Key)
	}
	odds := rank.Odds(found, ownCost)
	if d.listing == rank.OtherMarks && !r.isHarmless(d.stem, d.listing) {
		return max(odds, certainOdds)
	}
	return odds
}

// keepOptions weighs a word with its best candidates, which may yet dismiss it.
func (r *reader) keepOptions(d *doubt, found []rank.Candidate) {
	d.options = r.options[:min(len(found), len(r.options))]
	for i := range d.options {
		d.options[i] = r.newOption(d.key, &found[i])
	}
	if d.listing == rank.Unlisted {
		d.attestation = r.Lexicons[0].Attests(d.key)
	}
	if len(found) > 0 && d.listing <= rank.OtherMarks {
		best := &found[0]
		if d.attestation != lexicon.Obscure && d.letters > 5 && best.Slip < usualSlip {
			d.attestation = lexicon.Unattested // the careless lists hold the commonest misspellings too
		}
		d.habitual = d.letters > 5 && best.Slip < cheapSlip && best.Key[0] == d.key[0] && d.attestation == lexicon.Unattested ||
			d.isSwap() && best.Cost < smallWord || d.listing == rank.OtherMarks
	}
	d.own = ownOdds(d)
	d.most = mostOdds(d)
	if d.dismissed = r.clears(d.most); d.dismissed {
		d.options = nil
	}
	d.options = slices.Clone(d.options)
}

// isRespelling reports whether an identifier may differ from a word on purpose:
// by a tag or a cut at either end, as "errorf" does, by the cuts that constants
// get, or by no usual slip.
func isRespelling(key string, capitals lexicon.Case, c *rank.Candidate) bool {
	const dearestSlip = 6.5
	if c.Slip > dearestSlip || len(c.Key) < 5 || c.Words > 1 {
		return true
	}
	short, long := key, c.Key
	if len(short) > len(long) {
		short, long = long, short
	}
	last := len(short) - 1
	switch {
	case len(short) == len(long):
		return short[:last] == long[:last] && short != long
	case strings.HasPrefix(long, short):
		return long[last+1] != short[last]
	}
	doubled := false
	for i := 1; i <= last && !doubled; i++ {
		doubled = long[i] == long[i-1] && long[:i] == short[:i] && long[i+1:] == short[i:]
	}
	// The "f" of "statfs" is a tag too.
	return !doubled && (strings.HasSuffix(long, short) || capitals == lexicon.Upper || long == key && strings.HasPrefix(long, short[:last]))
}

// isHarmless knows that English takes "cafe" for "café", and that "OR'd" is a
// way to inflect a term.
func (r *reader) isHarmless(word string, listing rank.Listing) bool {
	if !r.Lexicons[0].English {
		return false
	}
	if stem, ending, ok := strings.Cut(word, "'"); ok {
		_, known := r.Lexicons[0].Find(lexicon.Key(stem))
		return known && listing == rank.Unlisted || slices.Contains([]string{"", "d", "ed", "ped", "ing", "th"}, ending) || ending[0] == '\''
	}
	if listing != rank.OtherMarks {
		return false
	}
	_, form := r.Lookup(word)
	text := form.Text(lexicon.Key(word))
	return !strings.Contains(text, "'") || form.Level() > 3
}

// suggest looks further than the choices at hand if they are poor.
func (r *reader) suggest(h *hearing) []string {
	d := h.doubt
	var suggestions []string
	if h.odds >= reportOdds {
		for i := range h.choices {
			suggestions = appendText(suggestions, &h.choices[i].Candidate, d.stem)
		}
		suggestions = suggestions[:min(len(suggestions), mostSuggestions)]
	} else {
		if d.broad == nil {
			d.broad = append([]string{}, texts(r.Rank(d.stem, rank.Thorough().For(mostSuggestions)), d.stem, mostSuggestions)...)
		}
		suggestions = slices.Clone(d.broad)
	}
	for i, text := range suggestions {
		suggestions[i] = d.around[0] + text + d.around[1]
	}
	return suggestions
}
