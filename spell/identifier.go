package spell

import (
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
)

func isOneWord(text string) bool {
	small := true // after the first letter
	for i := range len(text) {
		c := text[i]
		if c-'a' < 26 {
			continue
		}
		if c == '_' || c-'0' < 10 || i > 0 && c-'A' < 26 && text[i-1]-'a' < 26 {
			return false
		}
		small = small && i == 0
	}
	return small || lexicon.CaseOf(text) != lexicon.Mixed
}

func isWrapping(r rune) bool { return r == '_' || r == '\'' || r == '’' }

// nextPart measures the first part of an identifier: "HTTP" in "HTTPServer".
func nextPart(text string) (length int, isWord bool) {
	// Most are a letter and then small ones, up to a capital or other ASCII.
	if (text[0]|0x20)-'a' < 26 {
		for length = 1; length < len(text) && text[length]-'a' < 26; {
			length++
		}
		if length == len(text) || length > 1 && text[length] < utf8.RuneSelf && text[length] != '\'' {
			return length, true
		}
	}
	capitals, previous := 0, 0
	for at, letter := range text {
		switch {
		case 'a' <= letter && letter <= 'z' && capitals <= 1:
			capitals = -1
		case !isLetter(letter) && (at == 0 || letter != '\'' && letter != '’'):
			if at == 0 {
				return utf8.RuneLen(letter), false
			}
			return at, true
		case unicode.IsUpper(letter):
			if capitals < 0 {
				return at, true
			}
			capitals++
		case capitals > 1 && unicode.IsLetter(letter):
			return previous, true
		default:
			capitals = -1
		}
		previous = at
	}
	return len(text), true
}

// looksRandom reports whether a token changes too often between small letters,
// capitals and digits to be made of words, or is a hexadecimal number.
func looksRandom(text string) bool {
	changes, digitRuns, hex, last := 0, 0, true, byte(0)
	for i := range len(text) {
		c, kind := text[i], byte('a')
		if c-'0' < 10 {
			kind = '0'
		} else if c-'A' < 26 {
			kind = 'A'
		}
		hex = hex && (kind == '0' || (c|0x20)-'a' < 6)
		if kind != last && (kind != 'a' || last != 'A') {
			changes++
			if kind == '0' {
				digitRuns++
			}
		}
		last = kind
	}
	return hex && digitRuns > 0 || digitRuns > 2 || changes > 3 && len(text) < 4*changes-2
}
