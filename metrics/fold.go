package metrics

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A Fold says which differences between strings to ignore. Fold the entries and
// the query alike, and then measure. The zero value ignores none.
type Fold struct {
	// Case applies Unicode's full case folding: "Straße" becomes "strasse".
	Case bool
	// Accents drops accents and strokes, and the optional vowel points of
	// Hebrew and Arabic: "Łódź" becomes "Lodz". Marks that spell a sound of
	// their own, as in Devanagari, Thai or kana, stay.
	Accents bool
}

// Apply returns s folded, and then in NFC; the zero Fold returns s as it is.
// Bytes that are not valid UTF-8 stay.
func (f Fold) Apply(s string) string {
	switch {
	case f == Fold{}:
		return s
	case edit.IsASCII(s):
		if f.Case {
			return strings.ToLower(s)
		}
		return s
	}
	if folded, ok := f.byLetter(s); ok {
		return folded
	}
	return f.inContext(s)
}

func (f Fold) inContext(s string) string {
	s = norm.NFD.String(s)
	if f.Case {
		s = cases.Fold().String(s)
	}
	if f.Accents {
		s = dropAccents(s)
	}
	return norm.NFC.String(s)
}

// foldedLetters remembers, for each Fold but the zero one, what the letters met
// so far become. Normalising costs twenty times as much as looking one up.
var foldedLetters [3][1 << 16]atomic.Int32

// needsContext marks a letter that becomes several, or that its neighbours affect.
const needsContext = -1

// byLetter folds s if it can take each letter alone.
func (f Fold) byLetter(s string) (folded string, ok bool) {
	known := &foldedLetters[0]
	if f.Accents {
		if known = &foldedLetters[1]; f.Case {
			known = &foldedLetters[2]
		}
	}
	var short [128]byte
	out := short[:0]
	for _, letter := range s {
		if int(letter) >= len(known) {
			return "", false
		}
		to := known[letter].Load()
		if to == 0 {
			to = f.alone(letter)
			known[letter].Store(to)
		}
		if to == needsContext {
			return "", false
		}
		out = utf8.AppendRune(out, to)
	}
	if string(out) == s {
		return s, true
	}
	return string(out), true
}

func (f Fold) alone(letter rune) rune {
	startsAfresh := func(s string) bool { return norm.NFC.PropertiesString(norm.NFD.String(s)).BoundaryBefore() }
	folded := f.inContext(string(letter))
	to, size := utf8.DecodeRuneInString(folded)
	if to == 0 || to == utf8.RuneError || size < len(folded) || unicode.IsMark(letter) || !startsAfresh(string(letter)) || !startsAfresh(folded) {
		return needsContext
	}
	return to
}

// ApplyAll returns the folded strings in a new slice; the zero Fold returns
// list itself.
func (f Fold) ApplyAll(list []string) []string {
	if f == (Fold{}) {
		return list
	}
	folded := make([]string, len(list))
	for i, s := range list {
		folded[i] = f.Apply(s)
	}
	return folded
}

// dropAccents takes s in NFD. A mark on anything but a letter stays, or ≠
// would become =.
func dropAccents(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for onLetter := false; s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		mark := r >= 0x300 && unicode.Is(unicode.Mn, r)
		if !mark {
			onLetter = unicode.IsLetter(r)
		}
		if plain := withoutStroke(r); plain != 0 {
			out.WriteByte(plain)
		} else if !mark || !onLetter || !isAccent(r) {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// isAccent reports whether a mark is in one of the blocks of diacritics that
// scripts share, or in those of Hebrew and Arabic.
func isAccent(mark rune) bool {
	return mark <= 0x36f || 0x590 <= mark && mark <= 0x6ff ||
		0x1ab0 <= mark && mark <= 0x1aff || 0x1dc0 <= mark && mark <= 0x1dff || 0xfe20 <= mark && mark <= 0xfe2f
}

// withoutStroke returns the plain form of a Latin letter that Unicode does not
// decompose, or 0.
func withoutStroke(r rune) byte {
	const marked, plain = "ØøĐđĦħŁłŦŧı", "OoDdHhLlTti"
	if 'Ø' <= r && r <= 'ŧ' {
		if at := strings.IndexRune(marked, r); at >= 0 {
			return plain[at/2] // each takes two bytes
		}
	}
	return 0
}
