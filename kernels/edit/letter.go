package edit

import "unicode/utf8"

// Letter returns the first code point of s, which must not be empty, and its
// size in bytes. A byte b that is not valid UTF-8 is the letter 0x110000+b, so
// that different invalid bytes stay different.
func Letter(s string) (r rune, size int) {
	if s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	return wideLetter(s)
}

func wideLetter(s string) (r rune, size int) {
	if r, size = utf8.DecodeRuneInString(s); size == 1 {
		r = utf8.MaxRune + 1 + rune(s[0])
	}
	return r, size
}

// AppendLetters appends the letters of s, as [Letter] reads them, to dst.
func AppendLetters(dst []rune, s string) []rune {
	for len(s) > 0 {
		r, size := Letter(s)
		dst, s = append(dst, r), s[size:]
	}
	return dst
}
