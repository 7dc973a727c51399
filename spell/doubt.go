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
	odds       float32 // of a slip, in nats
	listing    rank.Listing
	capitals   lexicon.Case
	letters    int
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
	case listing == rank.ListedRare && r.Accepts(stem):
		return nil
	case !r.all && (listing == rank.OtherCase && letters > 3 || use == asIdentifier && listing != rank.Unlisted || r.isHarmless(stem, listing)):
		return nil
	}
	// Short slips often spell an abbreviation, as "th" does, but for its capitals.
	key, ownCost, capitals := lexicon.Key(stem), form.Cost(), lexicon.CaseOf(stem)
	var found []rank.Candidate
	if use == asIdentifier {
		found = slices.DeleteFunc(r.Rank(stem, rank.Peek()), func(c rank.Candidate) bool { return isRespelling(key, &c) })
	} else {
		reach := rank.Glance(letters, ownCost)
		if listing < rank.OtherCase {
			reach = rank.Glance(letters, r.Novelty(key, ""))
		}
		if capitals != lexicon.Lower && r.Lexicons[0].English {
			reach = rank.Glance(letters, 0) // most are names, so a near look will do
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
		return nil
	}
	return &doubt{
		odds: odds, listing: listing, capitals: capitals, letters: letters, stem: stem,
		habitual: letters > 5 && len(found) > 0 && found[0].Slip < cheapSlip && found[0].Key[0] == key[0] && listing == rank.Unlisted,
		around:   [2]string{before, after}, candidates: slices.Clone(found[:min(len(found), mostSuggestions+1)]),
	}
}

// isRespelling reports whether an identifier may differ from a word on purpose:
// by a tag or a cut at either end, as "errorf" does, or by no usual slip.
func isRespelling(key string, c *rank.Candidate) bool {
	const dearestSlip = 7
	short, long := key, c.Key
	if len(short) > len(long) {
		short, long = long, short
	}
	doubled := long[len(long)-1] == short[len(short)-1]
	return c.Slip > dearestSlip || len(c.Key) < 5 || strings.HasSuffix(long, short) || strings.HasPrefix(long, short) && !doubled
}

// isHarmless knows that English takes "cafe" for "café", and that "OR'd" is a
// way to inflect a term.
func (r *reader) isHarmless(word string, listing rank.Listing) bool {
	if !r.Lexicons[0].English {
		return false
	}
	if stem, ending, ok := strings.Cut(word, "'"); ok {
		_, known := r.Lexicons[0].Find(lexicon.Key(stem))
		return known && listing == rank.Unlisted || slices.Contains([]string{"", "d", "ed", "ped", "ing", "th"}, ending)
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
