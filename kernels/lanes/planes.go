package lanes

// Bit planes serve the jobs that want every distance, not only the small ones.
// A block holds 512 words, a bit each. Its letters are numbered, and a number is
// written as two digits. For each digit and column, a row of 512 bits marks the
// words that have that digit there, so the words with a given letter are the
// AND of two rows, and an alphabet of n letters takes 2√n rows a column.

import (
	"math"
	"sync"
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
	// A letter's digits are at its low byte in near or, if another letter took
	// that place first, in far.
	near [256]struct {
		letter rune
		digits
	}
	far map[rune]digits
}

// digits say where in data the two planes of a letter start. They are 0 for a
// letter that no word has.
type digits struct{ low, high int32 }

var letterBuffers = sync.Pool{New: func() any { return new([]rune) }}

// NewPlanes lays out at most [PlaneWidth] words. Those of more than
// [MaxLength] letters are left out, and their results mean nothing.
func NewPlanes(words []string) *Planes {
	p := &Planes{shortest: MaxLength, far: map[rune]digits{}}
	buffer := letterBuffers.Get().(*[]rune)
	letters := (*buffer)[:0]
	var starts [PlaneWidth + 1]int
	for lane, word := range words {
		if len(word) <= utf8.UTFMax*MaxLength {
			letters = edit.AppendLetters(letters, word)
			if length := len(letters) - starts[lane]; length <= MaxLength {
				p.shortest, p.columns = min(p.shortest, length), max(p.columns, length)
			} else {
				letters = letters[:starts[lane]]
			}
		}
		starts[lane+1] = len(letters)
	}
	alphabet := p.learn(letters)
	base, size := max(2, int(math.Ceil(math.Sqrt(float64(len(alphabet)))))), p.columns*rowSize
	for number, letter := range alphabet {
		p.setDigits(letter, digits{int32((1 + number%base) * size), int32((1 + base + number/base) * size)})
	}
	p.data = make([]byte, (2+base+len(alphabet)/base)*size)
	for lane := range words {
		p.put(lane, letters[starts[lane]:starts[lane+1]])
	}
	*buffer = letters
	letterBuffers.Put(buffer)
	// Every letter has one low digit.
	for digit := range base {
		orInto(p.data[:size], p.data[(1+digit)*size:])
	}
	return p
}

// learn returns the distinct letters.
func (p *Planes) learn(letters []rune) (alphabet []rune) {
	for _, letter := range letters {
		if p.digits(letter).low == 0 {
			p.setDigits(letter, digits{low: 1})
			alphabet = append(alphabet, letter)
		}
	}
	return alphabet
}

func (p *Planes) put(lane int, letters []rune) {
	data, place, bit := p.data, int32(lane%rowSize), byte(0x80)>>(lane/rowSize)
	for _, letter := range letters {
		d := p.digits(letter)
		data[d.low+place] |= bit
		data[d.high+place] |= bit
		place += rowSize
	}
}

func (p *Planes) digits(letter rune) digits {
	if near := &p.near[byte(letter)]; near.letter == letter || near.low == 0 {
		return near.digits
	}
	return p.far[letter]
}

func (p *Planes) setDigits(letter rune, d digits) {
	if near := &p.near[byte(letter)]; near.letter == letter || near.low == 0 {
		near.letter, near.digits = letter, d
	} else {
		p.far[letter] = d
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
