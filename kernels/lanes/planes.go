package lanes

// Bit planes serve the jobs that want every distance, not only the small ones.
// A block holds 512 words, a bit each. Its letters are numbered, and a number is
// written as two digits. For each digit and column, a row of 512 bits marks the
// words that have that digit there, so the words with a given letter are the
// AND of two rows, and an alphabet of n letters takes about 2√n rows a column.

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

func (p *Planes) digits(letter rune) digits {
	if near := &p.near[byte(letter)]; near.letter == letter || near.low == 0 {
		return near.digits
	}
	return p.far[letter]
}

func (p *Planes) setDigits(letter rune, d digits) {
	if near := &p.near[byte(letter)]; near.letter == letter || near.low == 0 {
		near.letter, near.digits = letter, d
	} else if p.far == nil {
		p.far = map[rune]digits{letter: d}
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
