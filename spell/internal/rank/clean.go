package rank

import (
	"math"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/spell/internal/channel"
)

// clean returns the keys of the pairs that are fit to learn from. Lists of
// misspellings are largely collected by programs, which pair "understnad" with
// "understands" and take foreign words for slips.
func clean(x *lexicon.Lexicon, pairs []Pair) (fit []Pair) {
	for _, p := range pairs {
		p = Pair{Typed: lexicon.Key(lexicon.Normalize(p.Typed)), Intended: lexicon.Key(lexicon.Normalize(p.Intended))}
		_, known := x.Find(p.Intended)
		_, correct := x.Find(p.Typed)
		if known && !correct && p.Typed != "" && len(p.Typed) <= channel.MaxLetters && isCredible(x, p) {
			fit = append(fit, p)
		}
	}
	balance(fit)
	return fit
}

// isCredible doubts a pair whose words sound different if another word is
// nearer, or if they part ways near the end, where inflections differ.
func isCredible(x *lexicon.Lexicon, p Pair) bool {
	const longestMistake = 4
	edits := edit.OSA(p.Typed, p.Intended, math.MaxInt)
	var typed, intended voice
	typed.set(p.Typed)
	intended.set(p.Intended)
	if edits == 1 || edits > longestMistake || string(typed.sound) == string(intended.sound) && !hasOtherEnding(p) {
		return edits <= longestMistake
	}
	nearer, _ := x.Common.Search(nil, p.Typed, search.Within(float64(edits-1)))
	nearer, _ = x.Uncommon.Search(nearer, p.Typed, search.Within(float64(edits-1)))
	return len(nearer) == 0 && !hasOtherEnding(p)
}

// hasOtherEnding reports whether the words differ in their last letter, and
// only in their last few.
func hasOtherEnding(p Pair) bool {
	prefix, _ := sharedEnds(p.Typed, p.Intended)
	return p.Typed[len(p.Typed)-1] != p.Intended[len(p.Intended)-1] && prefix >= len(p.Intended)-3
}

// The kinds of misspelling.
const (
	omission = iota
	insertion
	substitution
	transposition
	shuffle // several edits that keep the letters
	severalEdits
	kinds
)

// kindOf also returns 1 if the pair sounds alike, and else 0.
func kindOf(p Pair) (kind, alike int) {
	var typed, intended voice
	typed.set(p.Typed)
	intended.set(p.Intended)
	alike = int(flag(string(typed.syllables) == string(intended.syllables)))
	several, sameLetters := edit.OSA(p.Typed, p.Intended, 1) > 1, strays(p.Typed, p.Intended) == 0
	switch {
	case several && sameLetters:
		return shuffle, alike
	case several:
		return severalEdits, alike
	case sameLetters:
		return transposition, alike
	case len(p.Typed) < len(p.Intended):
		return omission, alike
	case len(p.Typed) > len(p.Intended):
		return insertion, alike
	}
	return substitution, alike
}

// balance weights the pairs towards a usual mix of kinds. A list holds what its
// collector found easy to recognise, which is above all shuffled letters.
func balance(pairs []Pair) {
	// Percentages, for those that sound different and those that sound alike.
	usual := [kinds][2]float64{
		omission: {15, 13}, insertion: {9, 9}, substitution: {7, 15}, transposition: {9, 3}, shuffle: {2, 1}, severalEdits: {9, 8},
	}
	var found [kinds][2]float64
	for _, p := range pairs {
		kind, alike := kindOf(p)
		found[kind][alike] += 100 / float64(len(pairs))
	}
	for i, p := range pairs {
		kind, alike := kindOf(p)
		pairs[i].Weight = min(max(usual[kind][alike]/found[kind][alike], 0.25), 5)
	}
}

// compound makes a poor speller's misspellings, which lists lack, by putting
// two or three slips that keep the sound into the one word that they were made in.
func compound(pairs []Pair) (made []Pair) {
	type slip struct {
		start, end int // in the intended word
		typed      string
	}
	slips := map[string][]slip{}
	for _, p := range pairs {
		if kind, alike := kindOf(p); alike == 0 || kind == transposition || kind == shuffle {
			continue
		}
		start, shared := sharedEnds(p.Typed, p.Intended)
		s := slip{start, len(p.Intended) - shared, p.Typed[start : len(p.Typed)-shared]}
		typed, first, end := p.Typed, s.start, s.end
		for _, other := range slips[p.Intended] {
			switch {
			case other.end < first:
				typed, first = typed[:other.start]+other.typed+typed[other.end:], other.start
			case other.start > end:
				at := len(typed) - len(p.Intended)
				typed, end = typed[:at+other.start]+other.typed+typed[at+other.end:], other.end
			default:
				continue
			}
			if edit.OSA(typed, p.Intended, 4) <= 4 {
				made = append(made, Pair{Typed: typed, Intended: p.Intended, Weight: 1})
			}
		}
		slips[p.Intended] = append(slips[p.Intended], s)
	}
	return made
}

// sharedEnds returns the lengths of the common prefix, and of the common suffix
// of what is left.
func sharedEnds(a, b string) (prefix, suffix int) {
	for prefix < min(len(a), len(b)) && a[prefix] == b[prefix] {
		prefix++
	}
	for suffix < min(len(a), len(b))-prefix && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}
