package spell

import (
	"strings"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

const (
	fixShare  = 0.95 // the least chance that a fix is the right one of the choices
	cheapSlip = 5.5
	usualSlip = 3
)

// isSure keeps from rewriting code, real words and names, whatever the odds.
func (r *reader) isSure(h *hearing) bool {
	if h.kind() != syntax.Prose || !h.alone || h.setting > inItalics || h.codeLine || h.listing >= rank.OtherCase || h.share < fixShare {
		return false
	}
	x, c := r.Lexicons[0], &h.choices[0]
	// A word that someone has listed needs more against it.
	const attestedMargin, italicsMargin = 2, 2
	least := fixOdds + shiftIf(h.attestation != lexicon.Unattested && (c.shape != rank.Swap || h.letters > 3 && h.attestation != lexicon.Arcane), attestedMargin) +
		shiftIf(h.setting == inItalics, italicsMargin)
	switch {
	case h.odds < least, h.doubt.odds < hopelessOdds, !c.Sure(), h.inCode && !c.suits:
		return false
	case !isVeryUsual(h, c) && (h.around[1] != "" && !h.habitual || r.names.has(h.key)):
		return false
	case !x.HasPairs() && !isSureByList(h, c):
		return false
	case c.Words > 1 && (h.around[1] != "" || h.capitals != lexicon.Lower):
		return false
	case !x.English:
		return h.capitals != lexicon.Upper || c.Slip < cheapSlip && h.letters > 5
	}
	return isSureInEnglish(h, c, h.capitals == lexicon.Title && isInName(r.text, h.from, h.to))
}

// isSureByList allows for a user's list, which says nothing of context and lacks
// many inflections, compounds and words borrowed from English.
func isSureByList(h *hearing, c *choice) bool {
	switch {
	case h.doubt.odds < 1, englishListing(h.stem) == rank.Listed, strings.HasSuffix(c.Text(), "'s") && !strings.Contains(h.stem, "'"):
		return false
	case c.shape == rank.Swap, c.shape == rank.Doubling:
		return true
	case c.Key == h.key:
		typed, meant := strings.ToLower(h.stem), strings.ToLower(c.Text())
		addsMarks := len(meant) > len(typed) || lexicon.IsASCII(typed)
		return addsMarks && (h.letters <= 5 || rank.LettersAfterPrefix(typed, meant) > 2)
	}
	return c.shape == rank.Inner && utf8.RuneCountInString(c.Key) != utf8.RuneCountInString(h.key) && rank.LettersAfterPrefix(h.key, c.Key) > 3
}

// isVeryUsual knows the misspellings that find their way into names too.
func isVeryUsual(h *hearing, c *choice) bool {
	return h.habitual && (c.Slip < usualSlip && h.letters > 5 || c.shape == rank.Swap || h.listing == rank.OtherMarks)
}

// mayBeDerived reports whether a word may be made from the stem of its correction,
// as "matchers", "inlinee" and "configurator" are.
func mayBeDerived(h *hearing, c *choice) bool {
	typed, meant := strings.TrimSuffix(h.key, "s"), strings.TrimSuffix(c.Key, "s")
	switch {
	case strings.HasSuffix(h.key, "ers") && c.Key == h.key[:len(h.key)-2]+"s":
		return true
	case h.letters <= 5 || c.shape == rank.Swap:
		return false
	case strings.HasSuffix(typed, "ee"):
		return !strings.Contains(meant, "ee")
	}
	return c.shape == rank.Far && c.Slip > cheapSlip && !strings.HasSuffix(meant, typed[len(typed)-1:])
}

func isSureInEnglish(h *hearing, c *choice, inName bool) bool {
	switch {
	case !lexicon.IsASCII(h.stem), strings.Contains(h.stem, "'") && !strings.Contains(c.Text(), "'"):
		return false // accents and elisions take an effort
	case mayBeDerived(h, c):
		return false
	case h.capitals == lexicon.Upper:
		return c.Slip < usualSlip && h.letters > 5
	case h.capitals == lexicon.Title && c.Form.Case() != lexicon.Lower:
		const everyday = 2 // the level of months and countries, not of surnames
		return c.Form.Level() <= everyday && h.letters > 5
	case inName:
		return h.habitual && h.letters > 6
	}
	return c.Form.Case() == lexicon.Lower || h.letters > 6 || h.listing == rank.OtherMarks
}
