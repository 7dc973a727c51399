package lanes

// Setting a word's bits one by one would cost ten times as much as a sweep. So
// the letters are numbered into rows of bytes, and transposed eight by eight into
// a plane for each bit of those numbers. The digits' planes follow from them.

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A planeMaker holds the buffers of [NewPlanes].
type planeMaker struct {
	planes   *Planes
	alphabet []rune              // by their numbers, from 1; 0 is past a word's end
	ascii    [utf8.RuneSelf]byte // numbers, or 0 if there is none yet that fits
	// numbers has a layer for each byte of the numbers, and a layer has stride
	// bytes for each word.
	numbers []byte
	stride  int
	bits    []byte // a plane for each bit of the numbers
}

var planeMakers = sync.Pool{New: func() any { return new(planeMaker) }}

// NewPlanes lays out at most [PlaneWidth] words. Those of more than
// [MaxLength] letters are left out, and their results mean nothing.
func NewPlanes(words []string) *Planes {
	p, m := &Planes{shortest: MaxLength}, planeMakers.Get().(*planeMaker)
	m.planes, m.alphabet, m.ascii, m.stride = p, m.alphabet[:0], [utf8.RuneSelf]byte{}, 0
	for _, word := range words {
		m.stride = max(m.stride, (min(len(word), MaxLength)+7)&^7)
	}
	m.numbers = append(m.numbers[:0], make([]byte, PlaneWidth*m.stride)...)
	for lane, word := range words {
		if len(word) <= MaxLength || len(word) <= utf8.UTFMax*MaxLength && edit.CountLetters(word) <= MaxLength {
			length := m.number(lane*m.stride, word)
			p.shortest, p.columns = min(p.shortest, length), max(p.columns, length)
		}
	}
	width := max(bits.Len(uint(len(m.alphabet))), 1)
	m.slice(width)
	m.writeDigits(width)
	m.planes = nil
	planeMakers.Put(m)
	return p
}

// number writes the numbers of a word's letters at start, and returns how many.
func (m *planeMaker) number(start int, word string) (length int) {
	for {
		run := numberASCII(m.numbers[start+length:], word, &m.ascii)
		if length, word = length+run, word[run:]; word == "" {
			return length
		}
		letter, size := edit.Letter(word)
		for at, number := start+length, m.numberOf(letter); number != 0; at, number = at+PlaneWidth*m.stride, number>>8 {
			if at >= len(m.numbers) {
				m.numbers = append(m.numbers, make([]byte, PlaneWidth*m.stride)...)
			}
			m.numbers[at] = byte(number)
		}
		length, word = length+1, word[size:]
	}
}

// numberASCII stops at the first letter that the table lacks.
func numberASCII(numbers []byte, word string, table *[utf8.RuneSelf]byte) int {
	numbers = numbers[:min(len(numbers), len(word))]
	for i := range numbers {
		letter := word[i]
		if letter >= utf8.RuneSelf || table[letter] == 0 {
			return i
		}
		numbers[i] = table[letter]
	}
	return len(numbers)
}

// numberOf keeps a letter's number in place of its digits, until those are known.
func (m *planeMaker) numberOf(letter rune) int32 {
	number := m.planes.digits(letter).low
	if number == 0 {
		m.alphabet = append(m.alphabet, letter)
		number = int32(len(m.alphabet))
		m.planes.setDigits(letter, digits{low: number})
		if letter < utf8.RuneSelf && number < 256 {
			m.ascii[letter] = byte(number)
		}
	}
	return number
}

// slice fills a plane for each of so many bits. Each has stride columns.
func (m *planeMaker) slice(width int) {
	stride, size := m.stride, m.stride*rowSize
	rows(&m.bits, width*stride)
	var cube [8][8]uint64
	for bit := 0; bit < width; bit += 8 {
		layer := m.numbers[bit/8*PlaneWidth*stride:]
		for place := 0; place < rowSize; place += 8 {
			for column := 0; column < m.planes.columns; column += 8 {
				for i := range 8 {
					gatherBits(&cube, i, layer[(place+i)*stride+column:], rowSize*stride)
				}
				for b := range min(8, width-bit) {
					scatterBytes((*[7*rowSize + 8]byte)(m.bits[(bit+b)*size+column*rowSize+place:]), &cube[b])
				}
			}
		}
	}
}

// gatherBits takes eight letters of each of the eight words that share a byte of
// the planes, and sets cube[b][i] to bit b of them all.
func gatherBits(cube *[8][8]uint64, i int, numbers []byte, step int) {
	word := func(k int) uint64 { return binary.LittleEndian.Uint64(numbers[k*step:]) }
	const ones, twos, fours = 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f
	a, b := swap(word(7), word(6), ones, 1)
	c, d := swap(word(5), word(4), ones, 1)
	a, c = swap(a, c, twos, 2)
	b, d = swap(b, d, twos, 2)
	e, f := swap(word(3), word(2), ones, 1)
	g, h := swap(word(1), word(0), ones, 1)
	e, g = swap(e, g, twos, 2)
	f, h = swap(f, h, twos, 2)
	cube[0][i], cube[4][i] = swap(a, e, fours, 4)
	cube[1][i], cube[5][i] = swap(b, f, fours, 4)
	cube[2][i], cube[6][i] = swap(c, g, fours, 4)
	cube[3][i], cube[7][i] = swap(d, h, fours, 4)
}

// scatterBytes writes byte j of each of eight numbers to row j.
func scatterBytes(to *[7*rowSize + 8]byte, x *[8]uint64) {
	transposeBytes(x)
	for j, row := range x {
		storeEight((*[8]byte)(to[j*rowSize:]), row)
	}
}

// writeDigits makes the planes' data from those of so many bits.
func (m *planeMaker) writeDigits(width int) {
	p, lowBits := m.planes, (width+1)/2
	lows, highs, size := 1<<lowBits, len(m.alphabet)>>lowBits+1, p.columns*rowSize
	p.data = make([]byte, (1+lows+highs)*size)
	plane := func(i int) []byte { return p.data[i*size:][:size] }
	bit := func(b int) []byte { return m.bits[b*m.stride*rowSize:][:size] }
	for b := range width {
		orInto(p.present(), bit(b))
	}
	// Each bit divides the planes so far in two.
	divide := func(first, count, firstBit int) {
		copy(plane(first), p.present())
		for b, made := firstBit, 1; made < count; b, made = b+1, 2*made {
			for i := range min(made, count-made) {
				moveBits(plane(first+made+i), plane(first+i), bit(b))
			}
		}
	}
	divide(1, lows, 0)
	divide(1+lows, highs, lowBits)
	for i, letter := range m.alphabet {
		p.setDigits(letter, digits{int32((1 + (i+1)%lows) * size), int32((1 + lows + (i+1)/lows) * size)})
	}
}

func orInto(dst, src []byte) {
	for at := 0; at < len(dst); at += rowSize {
		to, from := (*[rowSize]byte)(dst[at:]), (*[rowSize]byte)(src[at:])
		for i := 0; i <= rowSize-8; i += 8 {
			storeEight((*[8]byte)(to[i:]), loadEight((*[8]byte)(to[i:]))|loadEight((*[8]byte)(from[i:])))
		}
	}
}

// moveBits moves the bits that mask selects from src to dst.
func moveBits(dst, src, mask []byte) {
	for at := 0; at < len(dst); at += rowSize {
		to, from, which := (*[rowSize]byte)(dst[at:]), (*[rowSize]byte)(src[at:]), (*[rowSize]byte)(mask[at:])
		for i := 0; i <= rowSize-8; i += 8 {
			all, selected := loadEight((*[8]byte)(from[i:])), loadEight((*[8]byte)(which[i:]))
			storeEight((*[8]byte)(to[i:]), all&selected)
			storeEight((*[8]byte)(from[i:]), all&^selected)
		}
	}
}
