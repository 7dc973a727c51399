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
	// Ranking is most of the cost of a word, so it waits until it matters.
	judged, dismissed bool
	spared            uint8 // how often its setting made that needless

	odds       float32 // of a slip, in nats
	form       lexicon.Form
	listing    rank.Listing
	capitals   lexicon.Case
	letters    int
	respelled  bool   // in code it would be no slip
	habitual   bool   // it is the kind of slip that a writer makes every time
	stem       string // the word, normalized and without clitics
	around     [2]string
	candidates []rank.Candidate // the best few
	broad      []string         // every suggestion, once asked for
}

const mostSuggestions = 5

// shortest is the length of the shortest word worth a look.
func (r *reader) shortest(use usage) int {
	if r.all {
		return 2
	}
	return [usages]int{asWord: 2, asIdentifier: 5}[use]
}

// doubtOf returns nil if the word is never to be reported.
func (r *reader) doubtOf(word string, use usage) *doubt {
	if len(word) < r.shortest(use) {
		return nil
	}
	listing, form := r.Lookup(lexicon.Normalize(word))
	if listing == rank.Listed {
		return nil
	}
	d, met := r.doubts[use][word]
	if !met {
		word = strings.Clone(word)
		d = r.newDoubt(lexicon.Normalize(word), listing, form, use)
		r.doubts[use][word] = d
	}
	if d == nil || d.dismissed {
		return nil
	}
	return d
}

func (r *reader) newDoubt(word string, listing rank.Listing, form lexicon.Form, use usage) *doubt {
	before, stem, after := r.Clitics(word)
	if stem != word {
		listing, form = r.Lookup(stem)
	}
	letters := utf8.RuneCountInString(stem)
	switch {
	case listing == rank.Listed, letters < r.shortest(use), listing == rank.Unlisted && lexicon.ScriptOf(stem) != r.Lexicons[0].Script:
		return nil
	case !r.all && letters < 5 && lexicon.CaseOf(stem) == lexicon.Upper:
		return nil // an acronym
	case listing == rank.ListedRare && r.Accepts(stem):
		return nil
	case !r.all && (listing == rank.OtherCase && letters > 3 || use == asIdentifier && listing != rank.Unlisted || r.isHarmless(stem, listing)):
		return nil
	}
	d := doubt{
		listing: listing, form: form, capitals: lexicon.CaseOf(stem), letters: letters, stem: stem,
		respelled: letters < r.shortest(asIdentifier), around: [2]string{before, after},
	}
	if use == asIdentifier && !r.judge(&d, use) {
		return nil
	}
	return new(d)
}

// judge completes a doubt, and reports whether the word may ever be reported.
func (r *reader) judge(d *doubt, use usage) bool {
	if d.judged {
		return !d.dismissed
	}
	d.judged = true
	stem, listing, letters, capitals := d.stem, d.listing, d.letters, d.capitals
	// Short slips often spell an abbreviation, as "th" does, but for its capitals.
	key, ownCost := lexicon.Key(stem), d.form.Cost()
	var found []rank.Candidate
	if use == asIdentifier {
		found = slices.DeleteFunc(r.Rank(stem, rank.Peek()), func(c rank.Candidate) bool { return isRespelling(key, capitals, &c) })
	} else {
		reach := rank.Glance(letters, ownCost)
		if listing < rank.OtherCase {
			reach = rank.Glance(letters, r.Novelty(key, ""))
		}
		if capitals != lexicon.Lower && r.Lexicons[0].English {
			reach = reach.Near() // most are names, so a near look will do
		}
		found = slices.DeleteFunc(r.Rank(stem, reach), func(c rank.Candidate) bool { return c.Slip == 0 && (!r.all || listing != rank.OtherCase) })
	}
	if listing < rank.OtherCase && len(found) > 0 {
		ownCost = r.Novelty(key, found[0].Key)
	}
	odds := rank.Odds(found, ownCost)
	if listing == rank.OtherMarks && !r.isHarmless(stem, listing) {
		odds = max(odds, fixOdds+2)
	}
	if !r.all && (odds < hopelessOdds || use == asIdentifier && odds+inCodeShift < reportOdds-rightAlsoShift) {
		d.dismissed = true
		return false
	}
	d.odds, d.candidates = odds, slices.Clone(found[:min(len(found), mostSuggestions+1)])
	d.respelled = d.respelled || len(found) == 0 || isRespelling(key, capitals, &found[0])
	d.habitual = letters > 5 && len(found) > 0 && found[0].Slip < cheapSlip && found[0].Key[0] == key[0] && listing == rank.Unlisted
	return true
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
