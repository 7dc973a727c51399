// Package textscan tells at one look whether text needs any cleaning.
package textscan

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels"
)

// Facts are a set of things that a text holds.
type Facts uint32

// The facts.
const (
	Zero     Facts = 1 << iota // a zero byte
	CR                         // a carriage return
	LoneCR                     // one with no line feed after it
	NonASCII                   // a byte above 127
	Invalid                    // bytes that are not UTF-8
	// Unsettled is a character that NFC may not leave alone. It always does up to
	// U+02FF, from U+0400 to U+047F and from U+4000 to U+9FFF, and that is most
	// Latin, Cyrillic and Chinese text.
	Unsettled
)

// Survey returns the facts of s.
func Survey(s string) Facts { return survey(kernels.Active(), s) }

const (
	vectorBytes = 32
	before      = 3 // bytes that the kernel takes for context, ahead of whole vectors
	stepBytes   = 16 << 10
)

func survey(tier kernels.Tier, s string) Facts {
	if tier < kernels.AVX2 || len(s) < vectorBytes {
		return surveyPortable(s)
	}
	whole := len(s) &^ (vectorBytes - 1)
	facts := padded(before, s[:vectorBytes]) | padded(0, s[whole-before:])
	for at := vectorBytes; at < whole; at += stepBytes {
		facts |= surveyAVX2(s[at-before:min(at+stepBytes, whole)], &tables)
	}
	return Facts(facts)
}

// padded surveys an end of the text, among spaces.
func padded(at int, end string) uint32 {
	spaces := [before + vectorBytes]byte([]byte("                                   "))
	copy(spaces[at:], end)
	return surveyAVX2(unsafe.String(&spaces[0], len(spaces)), &tables)
}

// The ways in which two bytes in a row can be wrong.
const (
	short     = 1 << iota // a lead with no continuation
	long                  // a continuation with no lead
	overlong3             // a needless third byte
	large                 // beyond U+10FFFF
	surrogate
	overlong2
	edge4     // a needless fourth byte, or beyond U+10FFFF by the lead alone
	continued // two continuations

	always = short | long | continued
	beyond = always | large | edge4
	follow = long | overlong2 | continued
)

// tables are indexed by four bits of a byte. A pair of bytes is wrong in the ways
// that the first three share, and its first is unsettled if the last two share a bit.
var tables = [5][16]byte{
	{ // the first byte's high bits
		long, long, long, long, long, long, long, long, continued, continued, continued, continued,
		short | overlong2, short, short | overlong3 | surrogate, short | large | edge4,
	},
	{ // its low bits
		always | overlong2 | overlong3 | edge4, always | overlong2, always, always, always | large,
		beyond, beyond, beyond, beyond, beyond, beyond, beyond, beyond, beyond | surrogate, beyond, beyond,
	},
	{ // the second byte's high bits
		short, short, short, short, short, short, short, short,
		follow | overlong3 | edge4, follow | overlong3 | large, follow | surrogate | large, follow | surrogate | large,
		short, short, short, short,
	},
	{0xC: 1, 2, 4, 8},
	{12, 12, 14, 14, 10, 10, 10, 10, 10, 10, 14, 14, 15, 15, 15, 15},
}

func surveyPortable(s string) (facts Facts) {
	if strings.IndexByte(s, 0) >= 0 {
		facts |= Zero
	}
	if strings.IndexByte(s, '\r') >= 0 {
		facts |= CR
		if hasLoneCR(s) {
			facts |= LoneCR
		}
	}
	if s = s[ASCIIPrefix(s):]; s == "" {
		return facts
	}
	if facts |= NonASCII; !utf8.ValidString(s) {
		facts |= Invalid
	}
	if SettledPrefix(s) < len(s) {
		facts |= Unsettled
	}
	return facts
}

// SettledPrefix returns how many bytes precede the first [Unsettled] character.
func SettledPrefix(s string) int {
	rest := s
	for ; len(rest) >= 8; rest = rest[8:] {
		x := word(rest)
		if leads := (atLeast(x, 0xCC)&^atLeast(x, 0xD0) | atLeast(x, 0xD2)&^atLeast(x, 0xE4) | atLeast(x, 0xEA)) & x & highBits; leads != 0 {
			return len(s) - len(rest) + bits.TrailingZeros64(leads)/8
		}
	}
	for rest != "" && tables[3][rest[0]>>4]&tables[4][rest[0]&15] == 0 {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}

const (
	each     = 0x0101010101010101
	highBits = 0x80 * each
	lowBits  = 0x7F * each
)

func word(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// atLeast sets the top bit of each byte above 127 that is least or more.
func atLeast(x, least uint64) uint64 { return x&lowBits + (0x100-least)*each }

// equal sets only the top bit of each byte that is c.
func equal(x, c uint64) uint64 {
	x ^= c * each
	return ^(x&lowBits + lowBits | x | lowBits)
}

func hasLoneCR(s string) bool {
	for ; len(s) > 8; s = s[8:] {
		if equal(word(s), '\r')&^equal(word(s[1:]), '\n') != 0 {
			return true
		}
	}
	return strings.Count(s, "\r") > strings.Count(s, "\r\n")
}

// ASCIIPrefix returns how many bytes of ASCII s starts with.
func ASCIIPrefix(s string) int {
	rest := s
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&highBits == 0 {
		rest = rest[32:]
	}
	for rest != "" && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}
