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

func (c jaroCount) score() float64 {
	if c.pairs == 0 {
		return share(0, c.a+c.b).value()
	}
	a, b, m, inOrder := float64(c.a), float64(c.b), float64(c.pairs), float64(c.pairs-c.disorder/2)
	// The conversions keep processors that fuse a product and a sum in step.
	num, den := float64(m*m*(a+b))+float64(inOrder*a*b), 3*a*b*m
	// At exactly 0.7, other libraries give the bonus if their sum rounds up.
	if c.prefix > 0 && (10*num > 7*den || 10*num == 7*den && (m/a+m/b+inOrder/m)/3 > 0.7) {
		prefix := float64(c.prefix)
		num, den = float64(num*(10-prefix))+float64(den*prefix), 10*den
	}
	return num / den
}

// jaroReach returns how far apart paired letters may lie.
func jaroReach(a, b int) int { return max(max(a, b)/2-1, 0) }

// jaro holds the buffers of the Jaro scores.
type jaro struct {
	letters []rune   // of the text; then those of them that found a partner
	taken   []uint64 // the query's letters that did
}

// score is exact from least upwards, and otherwise some lower score.
func (j *jaro) score(query *edit.Pattern, text string, winkler bool, least float64) float64 {
	j.letters = edit.AppendLetters(j.letters[:0], text)
	ours := query.Letters()
	c := jaroCount{a: len(ours), b: len(j.letters), pairs: min(len(ours), len(j.letters))}
	for winkler && c.prefix < min(c.pairs, winklerPrefix) && ours[c.prefix] == j.letters[c.prefix] {
		c.prefix++
	}
	if c.pairs == 0 || least > 0 && c.score() < least {
		return c.score()
	}
	paired := j.pair(query)
	c.pairs = len(paired)
	for word, taken := range j.taken {
		for ; taken != 0; taken &= taken - 1 {
			if ours[64*word+bits.TrailingZeros64(taken)] != paired[0] {
				c.disorder++
			}
			paired = paired[1:]
		}
	}
	return c.score()
}

// pair sets taken, and returns the text's letters that found a partner.
func (j *jaro) pair(query *edit.Pattern) []rune {
	length := query.Len()
	reach := jaroReach(length, len(j.letters))
	letters, pairs := j.letters[:min(len(j.letters), length+reach)], 0
	if length <= 64 {
		var taken uint64
		for at, letter := range letters {
			free := query.Mask(letter) &^ taken & (1<<uint(at+reach+1) - 1) & (^uint64(0) << uint(max(at-reach, 0)))
			taken |= free & -free
			letters[pairs] = letter
			pairs += int((free | -free) >> 63)
		}
		j.taken = append(j.taken[:0], taken)
		return letters[:pairs]
	}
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
