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
	// Most are ASCII: a letter and then small ones, or capitals, or no letter.
	switch first := text[0]; {
	case first >= utf8.RuneSelf:
	case (first|0x20)-'a' >= 26:
		return 1, false
	case len(text) == 1:
		return 1, true
	case text[1]-'a' < 26 || first >= 'a':
		for length = 1; length < len(text) && text[length]-'a' < 26; {
			length++
		}
		if length == len(text) || text[length] < utf8.RuneSelf && text[length] != '\'' {
			return length, true
		}
	default:
		for length = 1; length < len(text) && text[length]-'A' < 26; {
			length++
		}
		if length < len(text) && text[length]-'a' < 26 {
			return length - 1, true
		} else if length == len(text) || text[length] < utf8.RuneSelf && text[length] != '\'' {
			return length, true
		}
	}
	return nextPartOfAny(text)
}

func nextPartOfAny(text string) (length int, isWord bool) {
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
	var changes, digitRuns, notHex, wasDigit, wasCapital, wasSmall uint32
	for i := range len(text) {
		c := text[i]
		digit, capital := (uint32(c-'0')-10)>>31, (uint32(c-'A')-26)>>31
		small := 1 - digit - capital
		notHex |= (1 - digit) &^ ((uint32((c|0x20)-'a') - 6) >> 31)
		digitRuns += digit &^ wasDigit
		changes += digit&^wasDigit + capital&^wasCapital + small&^(wasSmall|wasCapital)
		wasDigit, wasCapital, wasSmall = digit, capital, small
	}
	return notHex == 0 && digitRuns > 0 || digitRuns > 2 || changes > 3 && len(text) < 4*int(changes)-2
}
