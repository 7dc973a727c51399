package lexicon

import (
	"encoding/binary"
	"strings"
	"sync/atomic"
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
	var all uint32
	for ; len(s) >= 4; s = s[4:] {
		all |= binary.LittleEndian.Uint32([]byte(s[:4]))
	}
	if s != "" {
		all |= uint32(s[0] | s[len(s)/2] | s[len(s)-1])
	}
	return all&0x80808080 == 0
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
		case int(r) < len(folded):
			if folded[r].Load() == nil {
				folded[r].Store(new(foldLetter(r)))
			}
			dst = append(dst, *folded[r].Load()...)
		default:
			dst = append(dst, foldLetter(r)...)
		}
	}
	return dst
}

// folded holds the keys of the Latin, Greek and Cyrillic letters met so far.
var folded [0x500]atomic.Pointer[string]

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
	var capitals, small uint32
	var all byte
	for i := range len(word) {
		c := word[i]
		capitals, small, all = capitals+(uint32(c-'A')-26)>>31, small+(uint32(c-'a')-26)>>31, all|c
	}
	startsCapital := word != "" && word[0]-'A' < 26
	if all >= utf8.RuneSelf {
		for i, r := range word {
			switch {
			case r < utf8.RuneSelf:
			case unicode.IsUpper(r):
				capitals++
				startsCapital = startsCapital || i == 0
			case r != 'ß' && unicode.IsLower(r):
				small++
			}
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
