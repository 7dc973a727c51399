package rank

import (
	"math"
	"strings"

	"github.com/fuzzy/fuzzy/internal/lexicon"
)

// Lexicons are the main lexicon, and then those that extend it.
type Lexicons []*lexicon.Lexicon

// addedCost is the most that an added word costs: whoever adds a word uses it.
const addedCost = 12

// cost puts the counts of every lexicon on the scale of the main one.
func (l Lexicons) cost(layer int, form lexicon.Form) float32 {
	if layer == 0 {
		return form.Cost()
	}
	return min(form.Cost()+float32(math.Log(l[0].Total/l[layer].Total)), addedCost)
}

// A Listing says how a word appears in the lexicons, from worst to best.
type Listing uint8

// The listings.
const (
	Unlisted   Listing = iota
	OtherMarks         // with other accents or apostrophes
	OtherCase          // with other capitals
	ListedRare
	Listed
)

// Lookup returns the best listing of a normalized word, with the form listed.
func (l Lexicons) Lookup(word string) (best Listing, form lexicon.Form) {
	var keyBuffer [64]byte
	key, capitals := word, lexicon.CaseOf(word)
	bare := !strings.Contains(word, "'") && lexicon.IsASCII(word)
	if !bare || capitals != lexicon.Lower {
		key = lexicon.View(lexicon.AppendKey(keyBuffer[:0], word))
	}
	for layer, x := range l {
		id, ok := x.Find(key)
		if !ok {
			continue
		}
		// Most words are spelled just as their key is, but for a usual use of capitals.
		if f := x.Commonest(id); layer == 0 && (key == word || bare && capitals != lexicon.Mixed) && f.Plain() && f.Case() == lexicon.Lower && !f.Is(lexicon.Rare) {
			return Listed, f
		}
		var formBuffer [4]lexicon.Form
		for _, f := range x.AppendForms(formBuffer[:0], id) {
			if listing := match(word, capitals, key, f); listing > best {
				best, form = listing, f
			}
		}
		if best == Listed {
			break
		}
	}
	return best, form
}

func match(word string, capitals lexicon.Case, key string, form lexicon.Form) Listing {
	text := key
	if !form.Plain() {
		text = form.Text(key)
	}
	switch {
	case !strings.EqualFold(word, text) && (capitals != lexicon.Upper || word != lexicon.Upper.Apply(text)):
		return OtherMarks
	case capitals == lexicon.Mixed && word != text && (form.Plain() || word != lexicon.Title.Apply(text)),
		capitals != lexicon.Mixed && !fitsCase(form.Case(), capitals):
		return OtherCase
	case form.Is(lexicon.Rare):
		return ListedRare
	}
	return Listed
}
