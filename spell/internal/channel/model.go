// Package channel says how unlikely it is that someone who meant one word
// typed another.
//
// A misspelling is a few slips. A slip replaces up to three intended letters
// by up to three typed ones, and its cost, in nats, depends on the letters
// around it. The cost of a misspelling is that of its cheapest explanation.
//
// Brill and Moore, "An improved error model for noisy channel spelling
// correction", 2000. Here the cost of a slip is a sum of weights, one for each
// view of its surroundings, so that what was seen seldom borrows from what was
// seen often.
package channel

import (
	"github.com/fuzzy/fuzzy/search"
)

// A Model holds the learned costs of slips in English. It never changes.
type Model struct {
	weights []int8
	rules   []rule   // in order of ending
	endings []uint16 // where the rules with each ending start
}

// Sections implements [search.Flat].
func (m *Model) Sections(s *search.Sections) {
	search.Section(s, &m.weights)
	search.Section(s, &m.rules)
	search.Section(s, &m.endings)
}

// weightUnit is the number of steps of a weight in one nat.
const weightUnit = 10

// A letter is a to z as 1 to 26, or one of the constants below.
type letter = uint8

const (
	nothing letter = 0 // no letter, as beyond the edge of a word
	foreign letter = 27
	swapped letter = 28 // in place of an intended letter: the typed one and the next, reversed
	letters        = 29
)

func appendLetters(dst []letter, key string) []letter {
	for _, r := range key {
		if 'a' <= r && r <= 'z' {
			dst = append(dst, letter(r-'a'+1))
		} else {
			dst = append(dst, foreign)
		}
	}
	return dst
}

func letterAt(word []letter, i int) letter {
	if uint(i) < uint(len(word)) {
		return word[i]
	}
	return nothing
}

// classes counts the classes of letters: nothing, vowel, consonant and swapped.
const classes = 4

func class(l letter) int32 {
	const ofLetter = "0" + "12221222122222122222122212" + "2" + "3" + "000"
	return int32(ofLetter[l&31] - '0')
}

// nearKeys reports whether two letters touch on a QWERTY keyboard.
func nearKeys(a, b letter) bool {
	// Rows, and columns in half keys, of a to z. The rest lie far off.
	const rows, columns = "x12210111011122000010020202mt", "xbkgfehjlonpromqsagdimicekcxx"
	row, column := int(rows[a])-int(rows[b]), int(columns[a])-int(columns[b])
	return a != b && row*row <= 1 && column*column <= 4
}

// A site is a place in a typed word where a slip of one letter may have
// happened: a letter, or the gap before one.
type site struct {
	around [4]letter // two letters before, two after
	typed  letter    // nothing in a gap
	rows   [rowViews]int32
	shape  int32
	echo   int32
}

// The views of a slip, from the broadest to the narrowest. Each has its own
// region of the weights. Most choose a row by the site, and a place in the row
// by the intended letter.
const (
	rowViews = 7
	views    = rowViews + 2

	hashedRegion = 1 << 16

	shapeAt   = 1 // weight 0 stays 0, for slips with fewer views
	echoAt    = shapeAt + classes*classes*classes*classes*classes*classes
	aloneAt   = echoAt + classes*32*classes*32
	beforeAt  = aloneAt + letters*letters
	afterAt   = beforeAt + letters*letters*letters
	classesAt = afterAt + letters*letters*letters
	hashedAt  = classesAt + hashedRegion + letters
	rulesAt   = hashedAt + 3*(hashedRegion+letters)
)

func newSite(around [4]letter, typed letter) site {
	ll, l, r, rr, t := int32(around[0]), int32(around[1]), int32(around[2]), int32(around[3]), int32(typed)
	var shape int32
	for _, neighbour := range around {
		shape = shape*classes + class(neighbour)
	}
	hashed := func(a, b, c int32) int32 {
		return int32(uint32(a<<10|b<<5|c+1) * 0x9e3779b1 >> 16)
	}
	const region = hashedRegion + letters
	s := site{around: around, typed: typed, shape: shapeAt + (shape*classes+class(typed))*classes}
	s.echo = echoAt + (class(typed)*32+s.echoes(typed, nearKeys(typed, around[1]) || nearKeys(typed, around[2])))*classes*32
	s.rows = [rowViews]int32{
		aloneAt + t*letters,
		beforeAt + (l*letters+t)*letters,
		afterAt + (t*letters+r)*letters,
		classesAt + hashed(shape>>5, shape&31, t),
		hashedAt + hashed(l, t, r),
		hashedAt + region + hashed(ll, l, t),
		hashedAt + 2*region + hashed(t, r, rr),
	}
	return s
}

// echoes has a bit for each neighbour that is the letter l, and one for near.
// Fingers double, drop and anticipate letters whichever they are.
func (s *site) echoes(l letter, near bool) int32 {
	if l == nothing {
		return 0
	}
	return bit(l == s.around[0]) | bit(l == s.around[1])<<1 | bit(l == s.around[2])<<2 | bit(l == s.around[3])<<3 | bit(near)<<4
}

func bit(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// A slip lists the weights that add up to its cost.
type slip [views]int32

// slip describes typing the site's letter in place of the intended one.
func (s *site) slip(intended letter) slip {
	kind, at := class(intended), int32(intended)
	return slip{
		s.shape + kind,
		s.echo + kind*32 + s.echoes(intended, nearKeys(intended, s.typed)),
		s.rows[0] + at, s.rows[1] + at, s.rows[2] + at, s.rows[3] + at, s.rows[4] + at, s.rows[5] + at, s.rows[6] + at,
	}
}

func (m *Model) cost(s *slip) int32 {
	var total int32
	for _, at := range s {
		total += int32(m.weights[at])
	}
	return max(total, weightUnit/2)
}

// A rule is a slip of several letters, such as "f" for "ph". Both sides end at
// the end of their arrays.
type rule struct {
	intended, typed             [3]letter
	intendedLength, typedLength uint8
}

func ending(secondLast, last letter) int { return int(secondLast)*letters + int(last) }

func (r *rule) ending() int { return ending(r.intended[1], r.intended[2]) }

// ruleWeights is the number of weights of a rule: its own, and one for each
// letter before it and after it.
const ruleWeights = 1 + 2*letters

func ruleSlip(number int, before, after letter) slip {
	at := int32(rulesAt + number*ruleWeights)
	return slip{at, at + 1 + int32(before), at + 1 + letters + int32(after)}
}
