package fst

import (
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A key is an entry in UTF-8, where the letter that [edit.Letter] makes of an
// invalid byte is spelled like any other of four bytes. So the first byte of
// each letter gives its size, and the byte 0xff never occurs.

const firstInvalid = utf8.MaxRune + 1

func keyOf(entry string) string {
	if utf8.ValidString(entry) {
		return entry
	}
	var key []byte
	for _, r := range edit.AppendLetters(nil, entry) {
		if r < firstInvalid {
			key = utf8.AppendRune(key, r)
		} else {
			key = append(key, 0xf0|byte(r>>18), 0x80|byte(r>>12)&0x3f, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		}
	}
	return string(key)
}

// appendEntry appends the text that has these letters.
func appendEntry(text []byte, letters []rune) []byte {
	for _, r := range letters {
		if r < firstInvalid {
			text = utf8.AppendRune(text, r)
		} else {
			text = append(text, byte(r-firstInvalid))
		}
	}
	return text
}
