package metrics

// Jaro pairs each letter of one string with the first free equal letter of the
// other that lies within half the longer length, less one. With m pairs, of
// which 2t are out of order, the score of strings of lengths a and b is
//
//	(m/a + m/b + (m-t)/m) / 3.
//
// Winkler, "String comparator metrics and enhanced decision rules in the
// Fellegi-Sunter model of record linkage", 1990.

import (
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// winklerPrefix is the most leading letters that earn Winkler's bonus.
const winklerPrefix = 4

// A jaroCount is all that the Jaro scores need to know of two strings.
type jaroCount struct {
	a, b     int // their lengths
	pairs    int
	disorder int // the pairs that are out of order
	prefix   int // the leading letters that earn the bonus
}

// jaroFraction is the score without a bonus, for lengths that are not 0.
func jaroFraction(a, b float64, pairs, disorder int) fraction {
	// The conversions keep processors that fuse a product and a sum in step.
	num := float64(float64(pairs*pairs)*(a+b)) + float64(float64(pairs-disorder>>1)*(a*b))
	return fraction{num, 3 * a * b * float64(max(pairs, 1))}
}

func (c *jaroCount) score() float64 {
	if c.pairs == 0 {
		return share(0, c.a+c.b).value()
	}
	a, b, m := float64(c.a), float64(c.b), float64(c.pairs)
	f := jaroFraction(a, b, c.pairs, c.disorder)
	// At exactly 0.7, rapidfuzz gives the bonus if this sum rounds up.
	if c.prefix > 0 && (10*f.num > 7*f.den || 10*f.num == 7*f.den && (m/a+m/b+float64(c.pairs-c.disorder/2)/m)/3 > 0.7) {
		prefix := float64(c.prefix)
		f = fraction{float64(f.num*(10-prefix)) + float64(f.den*prefix), 10 * f.den}
	}
	return f.value()
}

// fallsShortOf reports that the score is certainly below least, whatever the
// order of the pairs. It takes no division.
func (c *jaroCount) fallsShortOf(least float64) bool {
	whole, sum := float64(30*c.a*c.b), c.pairs*(c.a+c.b)+c.a*c.b
	return float64(sum*(10-c.prefix)+3*c.a*c.b*c.prefix) < (least-1e-9)*whole
}

// jaroReach returns how far apart paired letters may lie.
func jaroReach(a, b int) int { return max(max(a, b)/2-1, 0) }

// jaro holds the buffers of the Jaro scores.
type jaro struct {
	letters []rune   // those of the text that found a partner
	taken   []uint64 // the query's letters that did

	// A short query in ASCII has its masks in a plain table.
	short bool
	masks [utf8.RuneSelf]uint64
}

func (j *jaro) reset(query string) {
	if j.short = len(query) <= 64 && edit.IsASCII(query); j.short {
		clear(j.masks[:])
		for i := range len(query) {
			j.masks[query[i]%utf8.RuneSelf] |= 1 << i
		}
	}
}

// score is exact from least upwards, and otherwise some lower score.
func (j *jaro) score(query *needle, text string, winkler bool, least float64) float64 {
	if j.short && edit.IsASCII(text) {
		return j.scoreASCII(query.text, text, winkler, least)
	}
	ours, length := query.pattern().Letters(), edit.CountLetters(text)
	c := jaroCount{a: len(ours), b: length, pairs: min(len(ours), length)}
	for rest := text; winkler && c.prefix < min(c.pairs, winklerPrefix); c.prefix++ {
		letter, size := edit.Letter(rest)
		if rest = rest[size:]; letter != ours[c.prefix] {
			break
		}
	}
	if c.pairs == 0 {
		return c.score()
	}
	if c.fallsShortOf(least) {
		return 0
	}
	paired := j.pair(query.pattern(), text, length)
	if c.pairs = len(paired); c.fallsShortOf(least) {
		return 0
	}
	for word, taken := range j.taken {
		for ; taken != 0; taken &= taken - 1 {
			c.disorder += differ(ours[64*word+bits.TrailingZeros64(taken)], paired[0])
			paired = paired[1:]
		}
	}
	return c.score()
}

func (j *jaro) scoreASCII(query, text string, winkler bool, least float64) float64 {
	c := jaroCount{a: len(query), b: len(text), pairs: min(len(query), len(text))}
	for winkler && c.prefix < min(c.pairs, winklerPrefix) && query[c.prefix] == text[c.prefix] {
		c.prefix++
	}
	if c.fallsShortOf(least) {
		return 0
	}
	var paired [128]byte
	taken := pairASCII(&paired, &j.masks, text, jaroReach(c.a, c.b))
	if c.pairs = bits.OnesCount64(taken); c.fallsShortOf(least) {
		return 0
	}
	disorder := 0
	for _, letter := range paired[:c.pairs] {
		disorder += differ(rune(query[bits.TrailingZeros64(taken)]), rune(letter))
		taken &= taken - 1
	}
	c.disorder = disorder
	return c.score()
}

// pairASCII is [jaro.pair] by a plain table.
func pairASCII(paired *[128]byte, masks *[utf8.RuneSelf]uint64, text string, reach int) (taken uint64) {
	free, window, pairs := ^uint64(0), uint64(1)<<uint(reach+1)-1, uint64(0)
	take := func(letter byte) {
		open := masks[letter%utf8.RuneSelf] & window & free
		free ^= open & -open
		paired[pairs%128] = letter
		pairs += (open | -open) >> 63
	}
	growing := min(reach, len(text))
	for _, letter := range []byte(text[:growing]) {
		take(letter)
		window = window<<1 | 1
	}
	for _, letter := range []byte(text[growing:]) {
		take(letter)
		window <<= 1
	}
	return ^free
}

// pair sets taken, and returns the text's letters that found a partner.
func (j *jaro) pair(query *edit.Pattern, text string, textLength int) []rune {
	length, pairs := query.Len(), 0
	reach := jaroReach(length, textLength)
	letters := slices.Grow(j.letters[:0], textLength)[:textLength]
	j.letters = letters
	if length <= 64 {
		taken, window := uint64(0), uint64(1)<<uint(reach+1)-1
		for at, i := 0, 0; i < len(text); at++ {
			letter, size := rune(text[i]), 1
			if letter >= utf8.RuneSelf {
				letter, size = edit.Letter(text[i:])
			}
			free := query.Mask(letter) & window &^ taken
			taken |= free & -free
			letters[pairs] = letter
			pairs += int((free | -free) >> 63)
			window, i = window<<1|uint64(at-reach)>>63, i+size
		}
		j.taken = append(j.taken[:0], taken)
		return letters[:pairs]
	}
	letters = edit.AppendLetters(letters[:0], text)[:min(textLength, length+reach)]
	j.taken = slices.Grow(j.taken[:0], (length+63)/64)[:(length+63)/64]
	clear(j.taken)
	for at, letter := range letters {
		masks, first, last := query.Masks(letter), max(at-reach, 0), min(at+reach, length-1)
		for word, window := first/64, ^uint64(0)<<(first%64); word <= last/64; word, window = word+1, ^uint64(0) {
			if free := masks[word] &^ j.taken[word] & window; free != 0 {
				if 64*word+bits.TrailingZeros64(free) <= last {
					j.taken[word] |= free & -free
					letters[pairs] = letter
					pairs++
				}
				break
			}
		}
	}
	return letters[:pairs]
}
