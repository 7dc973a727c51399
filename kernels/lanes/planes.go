package lanes

// Bit planes serve the jobs that want every distance, not only the small ones.
// A block holds 512 words, a bit each. Its letters are numbered, and a number is
// written as two digits. For each digit and column, a row of 512 bits marks the
// words that have that digit there, so the words with a given letter are the
// AND of two rows, and an alphabet of n letters takes 2√n rows a column.

import (
	"math"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

const (
	// PlaneWidth is the most words in [Planes].
	PlaneWidth = 512
	rowSize    = PlaneWidth / 8
)

// Planes are words laid out for a [Sweeper]. They never change.
type Planes struct {
	shortest, columns int    // the least and the greatest length
	data              []byte // planes of so many rows; the first marks where words have a letter
	ascii             [utf8.RuneSelf]digits
	others            map[rune]digits
}

// digits say where in data the two planes of a letter start. They are 0 for a
// letter that no word has.
type digits struct{ low, high int32 }

// NewPlanes lays out at most [PlaneWidth] words. Those of more than
// [MaxLength] letters are left out, and their results mean nothing.
func NewPlanes(words []string) *Planes {
	p := &Planes{shortest: MaxLength, others: map[rune]digits{}}
	var fits [PlaneWidth]bool
	var alphabet []rune
	for lane, word := range words {
		if length := utf8.RuneCountInString(word); length <= MaxLength {
			fits[lane], p.shortest, p.columns = true, min(p.shortest, length), max(p.columns, length)
			alphabet = p.learn(alphabet, word)
		}
	}
	base, size := max(2, int(math.Ceil(math.Sqrt(float64(len(alphabet)))))), p.columns*rowSize
	for number, letter := range alphabet {
		p.setDigits(letter, digits{int32((1 + number%base) * size), int32((1 + base + number/base) * size)})
	}
	p.data = make([]byte, (2+base+len(alphabet)/base)*size)
	for lane, word := range words {
		if fits[lane] {
			p.put(lane, word)
		}
	}
	// Every letter has one low digit.
	for digit := range base {
		orInto(p.data[:size], p.data[(1+digit)*size:])
	}
	return p
}

// learn appends the letters of word that are new.
func (p *Planes) learn(alphabet []rune, word string) []rune {
	for at := 0; at < len(word); {
		if c := word[at]; c < utf8.RuneSelf && p.ascii[c].low != 0 {
			at++
			continue
		}
		letter, size := edit.Letter(word[at:])
		if p.digits(letter).low == 0 {
			p.setDigits(letter, digits{low: 1})
			alphabet = append(alphabet, letter)
		}
		at += size
	}
	return alphabet
}

func (p *Planes) put(lane int, word string) {
	data, place, bit := p.data, int32(lane%rowSize), byte(0x80)>>(lane/rowSize)
	for at := 0; at < len(word); place += rowSize {
		var d digits
		if c := word[at]; c < utf8.RuneSelf {
			d, at = p.ascii[c], at+1
		} else {
			letter, size := edit.Letter(word[at:])
			d, at = p.others[letter], at+size
		}
		data[d.low+place] |= bit
		data[d.high+place] |= bit
	}
}

func (p *Planes) digits(letter rune) digits {
	if uint32(letter) < utf8.RuneSelf {
		return p.ascii[letter]
	}
	return p.others[letter]
}

func (p *Planes) setDigits(letter rune, d digits) {
	if letter < utf8.RuneSelf {
		p.ascii[letter] = d
	} else {
		p.others[letter] = d
	}
}

// noLetter is in no word.
const noLetter = 0x7fffffff

// planesOf returns some columns of two planes, whose AND marks the letter.
func (p *Planes) planesOf(letter rune, first, end int) (low, high []byte) {
	d, size := p.digits(letter), p.columns*rowSize
	if d.low == 0 {
		d = digits{int32(size), int32(2 * size)} // two low digits, which no letter has both of
	}
	return p.data[int(d.low)+first*rowSize : int(d.low)+end*rowSize], p.data[int(d.high)+first*rowSize : int(d.high)+end*rowSize]
}

// present marks the words that have a letter in each column.
func (p *Planes) present() []byte { return p.data[:p.columns*rowSize] }

func orInto(dst, src []byte) {
	for at := 0; at < len(dst); at += 8 {
		to := (*[8]byte)(dst[at:])
		storeEight(to, loadEight(to)|loadEight((*[8]byte)(src[at:])))
	}
}
