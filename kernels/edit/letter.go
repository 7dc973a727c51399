package edit

import (
	"math/bits"
	"unicode/utf8"
)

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
	if isPair(s, 0) {
		return pairAt(s, 0), 2
	}
	if r, size = utf8.DecodeRuneInString(s); size == 1 {
		r = utf8.MaxRune + 1 + rune(s[0])
	}
	return r, size
}

// isPair reports whether a letter of two bytes starts at s[i].
func isPair(s string, i int) bool { return s[i]-0xC2 <= 0xDF-0xC2 && continues(s, i+1) }

func pairAt(s string, i int) rune { return rune(s[i]&0x1F)<<6 | rune(s[i+1]&0x3F) }

// continues reports whether s[i] may lie inside a letter. Any other byte starts one.
func continues(s string, i int) bool { return i < len(s) && !utf8.RuneStart(s[i]) }

// AppendLetters appends the letters of s, as [Letter] reads them, to dst.
func AppendLetters(dst []rune, s string) []rune {
	for i := 0; i < len(s); {
		r, size := rune(s[i]), 1
		switch {
		case r < utf8.RuneSelf:
		case isPair(s, i):
			r, size = pairAt(s, i), 2
		default:
			r, size = wideLetter(s[i:])
		}
		dst, i = append(dst, r), i+size
	}
	return dst
}

// decodeBlock is how many bytes decodePairs takes at a time.
const decodeBlock = 32

// decode is [AppendLetters], but may overwrite all of dst's spare capacity.
func decode(dst []rune, s string) []rune {
	for vectors && len(s) > 0 && !continues(s, 0) {
		safe := s
		if !pageHolds(bytesOf(s), 0, decodeBlock+1) {
			safe = s[:max(0, len(s)-decodeBlock-1)]
		}
		read, written := decodePairs(dst[len(dst):cap(dst)], safe)
		if dst, s = dst[:len(dst)+written], s[read:]; s == "" {
			return dst
		}
		// A longer letter stopped it, and those come in crowds.
		end := min(len(s), decodeBlock)
		if read == 0 {
			end = min(len(s), 4*decodeBlock)
		}
		for continues(s, end) {
			end++
		}
		dst, s = AppendLetters(dst, s[:end]), s[end:]
	}
	return AppendLetters(dst, s)
}

const highBits = 0x8080808080808080

// IsASCII reports whether every letter of s is one byte below 128.
func IsASCII(s string) bool {
	var seen uint64
	if len(s) < 8 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen < utf8.RuneSelf
	}
	seen = load(s, len(s)-8)
	for ; len(s) >= 32 && seen&highBits == 0; s = s[32:] {
		seen |= load(s, 0) | load(s, 8) | load(s, 16) | load(s, 24)
	}
	for ; len(s) >= 8 && seen&highBits == 0; s = s[8:] {
		seen |= load(s, 0)
	}
	return seen&highBits == 0
}

// fitsWord reports whether at most wordSize bytes of s start a letter.
func fitsWord(s string) bool {
	starts := len(s)
	if starts > wordSize*utf8.UTFMax {
		return false
	}
	for ; len(s) >= 8 && starts > wordSize; s = s[8:] {
		x := load(s, 0)
		starts -= bits.OnesCount64(x &^ (x << 1) & highBits)
	}
	for i := 0; i < len(s) && starts > wordSize; i++ {
		if continues(s, i) {
			starts--
		}
	}
	return starts <= wordSize
}
