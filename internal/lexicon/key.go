package lexicon

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/metrics"
	"golang.org/x/text/unicode/norm"
)

// Normalize returns word in NFC, with plain apostrophes.
func Normalize(word string) string {
	if IsASCII(word) {
		return word
	}
	return strings.ReplaceAll(strings.ReplaceAll(norm.NFC.String(word), "’", "'"), "ʼ", "'")
}

// IsASCII reports whether every byte of s is below 128.
func IsASCII(s string) bool {
	var all byte
	for i := range len(s) {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}

// Key returns a normalized word without its capitals, accents and apostrophes,
// so that none of them costs an edit when candidates are looked up.
func Key(word string) string {
	for i := range len(word) {
		if c := word[i]; c < 'a' || c > 'z' {
			var buffer [64]byte
			return string(AppendKey(buffer[:0], word))
		}
	}
	return word
}

// AppendKey appends the [Key] of word to dst.
func AppendKey(dst []byte, word string) []byte {
	for _, r := range word {
		switch {
		case r == '\'':
		case 'A' <= r && r <= 'Z':
			dst = append(dst, byte(r)+'a'-'A')
		case r < utf8.RuneSelf:
			dst = append(dst, byte(r))
		case r < tabledLetters:
			dst = append(dst, foldedLetters()[r]...)
		default:
			dst = append(dst, foldLetter(r)...)
		}
	}
	return dst
}

// tabledLetters takes in Latin, Greek and Cyrillic.
const tabledLetters = 0x500

var (
	foldOnce  sync.Once
	foldTable *[tabledLetters]string
)

func foldedLetters() *[tabledLetters]string {
	foldOnce.Do(func() {
		foldTable = new([tabledLetters]string)
		for r := rune(utf8.RuneSelf); r < tabledLetters; r++ {
			foldTable[r] = foldLetter(r)
		}
	})
	return foldTable
}

func foldLetter(r rune) string {
	switch r {
	case 'œ', 'Œ':
		return "oe"
	case 'æ', 'Æ':
		return "ae"
	}
	return metrics.Fold{Case: true, Accents: true}.Apply(string(r))
}

// A Case is a way to use capitals in a word.
type Case uint8

// The cases. A lone capital is Title.
const (
	Lower Case = iota
	Title
	Upper
	Mixed
)

// CaseOf returns the case of word.
func CaseOf(word string) Case {
	capitals, small, startsCapital := 0, 0, false
	for i, r := range word {
		switch {
		case 'a' <= r && r <= 'z':
			small++
		case 'A' <= r && r <= 'Z', r >= utf8.RuneSelf && unicode.IsUpper(r):
			capitals++
			startsCapital = startsCapital || i == 0
		case r != 'ß' && unicode.IsLower(r):
			small++
		}
	}
	switch {
	case capitals == 0:
		return Lower
	case capitals == 1 && startsCapital:
		return Title
	case small == 0:
		return Upper
	}
	return Mixed
}

// Apply gives word the capitals that the case calls for, and takes none away.
func (c Case) Apply(word string) string {
	switch c {
	case Title:
		first, size := utf8.DecodeRuneInString(word)
		if capital := unicode.ToTitle(first); capital != first {
			return string(capital) + word[size:]
		}
	case Upper:
		return strings.ToUpper(strings.ReplaceAll(word, "ß", "SS"))
	}
	return word
}

// A Script tells alphabets apart, roughly. The zero value is Latin.
type Script uint8

// ScriptOf returns the script of the first letter of word.
func ScriptOf(word string) Script {
	switch r, _ := utf8.DecodeRuneInString(word); {
	case r < 0x370, 0x1e00 <= r && r < 0x1f00:
		return 0
	case 0x400 <= r && r < 0x530:
		return 1 // Cyrillic
	case r < 0x3000:
		return Script(r >> 7)
	}
	return 2 // East Asian
}
