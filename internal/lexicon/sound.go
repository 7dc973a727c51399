// An English word's sound is its consonants as they are spoken, with like ones
// merged, after a mark if it opens with a vowel:
//
//	phonetic, funetik → FNTK     knowledge, nolij → NLJ     enough, enuf → ANF
//
// The idea is that of Philips, "Hanging on the Metaphone", 1990.

package lexicon

import "strings"

const vowelMark = 'A'

// AppendSyllables appends the sounds of an English key to dst, with a mark for
// every spoken run of vowels.
func AppendSyllables(dst []byte, key string) []byte {
	var last byte
	for i := silentStart(key); i < len(key); {
		sounds, letters := speak(key, i)
		i += letters
		for j := range len(sounds) {
			if sounds[j] != last {
				last = sounds[j]
				dst = append(dst, last)
			}
		}
	}
	return dst
}

// AppendSound appends to dst the sound of the word with the given syllables.
func AppendSound(dst, syllables []byte) []byte {
	for i, s := range syllables {
		if s != vowelMark || i == 0 {
			dst = append(dst, s)
		}
	}
	return dst
}

func silentStart(key string) int {
	if len(key) > 2 {
		switch key[:2] {
		case "kn", "gn", "pn", "ps", "pt", "wr", "mn":
			return 1
		}
	}
	return 0
}

// IsVowel reports whether c is one of a, e, i, o, u and y.
func IsVowel(c byte) bool {
	const vowels = 1 | 1<<('e'-'a') | 1<<('i'-'a') | 1<<('o'-'a') | 1<<('u'-'a') | 1<<('y'-'a')
	return c-'a' < 26 && vowels>>(c-'a')&1 != 0
}

func softens(c byte) bool { return c == 'e' || c == 'i' || c == 'y' }

// speak returns the sounds that start at letter i, and how many letters spell
// them. X is the sound of "sh" and "ch", and 0 that of "th".
func speak(key string, i int) (sounds string, letters int) {
	at := func(offset int) byte {
		if uint(i+offset) < uint(len(key)) {
			return key[i+offset]
		}
		return 0
	}
	next := at(1)
	// The "ti" of nation, the "ci" of special, the "si" of vision.
	hushed := i > 0 && next == 'i' && (at(2) == 'a' || at(2) == 'o' || at(2) == 'e' && at(3) == 'n')
	switch c := key[i]; c {
	case 'e':
		if i > 2 && !IsVowel(at(-1)) && (next == 0 || at(2) == 0 && (next == 's' || next == 'd')) {
			return "", 1
		}
		return "A", 1
	case 'a', 'i', 'o', 'u':
		return "A", 1
	case 'y':
		if i == 0 && IsVowel(next) {
			return "Y", 1
		}
		return "A", 1
	case 'w':
		if (IsVowel(next) || next == 'h') && (i == 0 || !IsVowel(at(-1))) {
			return "W", 1
		}
		return "", 1
	case 'h':
		if i == 0 {
			return "H", 1
		}
		return "", 1
	case 'b':
		if at(-1) == 'm' && next == 0 || next == 't' {
			return "", 1
		}
		return "B", 1
	case 'c':
		switch {
		case next == 'h' && (at(2) == 'r' || at(2) == 'n' || at(2) == 'l' || at(-1) == 's'):
			return "K", 2
		case next == 'h', hushed:
			return "X", 2
		case softens(next):
			return "S", 1
		}
		return "K", 1
	case 'd':
		if next == 'g' || next == 'j' {
			return "J", 2
		}
		return "D", 1
	case 'g':
		return speakG(key, i)
	case 'n':
		if at(-1) == 'm' && next == 0 {
			return "", 1
		}
		return "N", 1
	case 'p':
		if next == 'h' {
			return "F", 2
		}
		return "P", 1
	case 'q':
		return "K", 1
	case 's':
		switch {
		case next == 'h', hushed:
			return "X", 2
		case next == 's' && at(2) == 'i' && (at(3) == 'o' || at(3) == 'a'):
			return "X", 3
		}
		return "S", 1
	case 't':
		switch {
		case next == 'h':
			return "0", 2
		case next == 'c' && at(2) == 'h':
			return "X", 3
		case hushed:
			return "X", 2
		}
		return "T", 1
	case 'x':
		if i == 0 {
			return "S", 1
		}
		return "KS", 1
	case 'z':
		return "S", 1
	case 'f', 'j', 'k', 'l', 'm', 'r', 'v':
		const capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		return capitals[c-'a' : c-'a'+1], 1
	}
	return "", 1
}

func speakG(key string, i int) (sounds string, letters int) {
	before, after := key[:i], key[i+1:]
	switch {
	case after == "":
	case after[0] == 'g':
		return "G", 2
	case after[0] == 'h' && i > 0 && IsVowel(key[i-1]):
		for _, stem := range [...]string{"enou", "rou", "tou", "cou", "lau"} {
			if strings.HasSuffix(before, stem) && !strings.HasSuffix(before, "hrou") && !strings.HasPrefix(after, "ht") {
				return "F", 2
			}
		}
		return "", 2
	case after == "n" || after == "ns" || after == "ned":
		return "", 1
	case softens(after[0]) && !strings.HasPrefix(after, "ing"):
		return "J", 1
	}
	return "G", 1
}
