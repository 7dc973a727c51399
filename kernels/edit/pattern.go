package edit

import (
	"math/bits"
	"slices"
)

// A Pattern is a query prepared for comparison with many texts. The zero value
// is the empty query. A Pattern belongs to one goroutine.
type Pattern struct {
	letters, text []rune
	low           [256]int32
	high          map[rune]int32
	masks         []uint64
	columns       []column
}

type column struct{ vp, vn, d0, eq uint64 }

// Reset makes query the pattern, reusing its buffers.
func (p *Pattern) Reset(query string) {
	p.forget()
	p.letters = AppendLetters(p.letters, query)
	p.prepare()
}

func (p *Pattern) forget() {
	for _, r := range p.letters {
		p.low[byte(r)] = 0
	}
	clear(p.high)
	p.letters = p.letters[:0]
}

func (p *Pattern) prepare() {
	words := p.words()
	p.masks = append(p.masks[:0], make([]uint64, words)...)
	for i, r := range p.letters {
		if p.row(r) == 0 {
			if r < 256 {
				p.low[r] = int32(len(p.masks))
			} else {
				if p.high == nil {
					p.high = map[rune]int32{}
				}
				p.high[r] = int32(len(p.masks))
			}
			p.masks = append(p.masks, make([]uint64, words)...)
		}
		p.masks[p.row(r)+i/64] |= 1 << (i % 64)
	}
}

func (p *Pattern) words() int { return (len(p.letters) + 63) / 64 }

func (p *Pattern) row(r rune) int {
	if r < 256 {
		return int(p.low[r])
	}
	return int(p.high[r])
}

// Len returns the number of letters in the query.
func (p *Pattern) Len() int { return len(p.letters) }

// Letters returns the query's letters, valid until the next Reset.
func (p *Pattern) Letters() []rune { return p.letters }

// Mask has bit i set if letter i of the query is r, for i below 64.
func (p *Pattern) Mask(r rune) uint64 {
	if len(p.letters) == 0 {
		return 0
	}
	return p.masks[p.row(r)]
}

// Masks is [Pattern.Mask] for a query of any length: (Len+63)/64 words, letter
// i at bit i%64 of word i/64. They are valid until the next call on p.
func (p *Pattern) Masks(r rune) []uint64 { return p.masks[p.row(r):][:p.words()] }

// Levenshtein is [Levenshtein] from the query to text.
func (p *Pattern) Levenshtein(text string, limit int) int {
	return p.distance(levenshtein, text, limit)
}

// OSA is [OSA] from the query to text.
func (p *Pattern) OSA(text string, limit int) int { return p.distance(osa, text, limit) }

// Indel is [Indel] from the query to text.
func (p *Pattern) Indel(text string, limit int) int { return p.distance(indel, text, limit) }

func (p *Pattern) distance(m metric, text string, limit int) int {
	p.text = AppendLetters(p.text[:0], text)
	return p.measure(m, limit)
}

func (p *Pattern) measure(m metric, limit int) int {
	if gap := max(len(p.letters)-len(p.text), len(p.text)-len(p.letters)); gap > limit {
		return gap
	}
	p.columns = slices.Grow(p.columns[:0], p.words())[:p.words()]
	for w := range p.columns {
		p.columns[w] = column{vp: ^uint64(0)}
	}
	for _, r := range p.text {
		hpIn, hnIn, swapIn := uint64(1), uint64(0), uint64(0)
		for w, eq := range p.Masks(r) {
			c := &p.columns[w]
			if m == indel {
				var sum uint64
				sum, hnIn = bits.Add64(c.vp, c.vp&eq, hnIn)
				c.vp = sum | c.vp&^eq
				c.vn = ^c.vp
				continue
			}
			x := eq | hnIn
			d0 := (x&c.vp + c.vp) ^ c.vp | x | c.vn
			if m == osa {
				swap := eq &^ c.d0
				d0 |= (swap<<1 | swapIn) & c.eq
				c.d0, c.eq, swapIn = d0, eq, swap>>63
			}
			hp, hn := c.vn|^(d0|c.vp), d0&c.vp
			hp, hpIn = hp<<1|hpIn, hp>>63
			hn, hnIn = hn<<1|hnIn, hn>>63
			c.vp, c.vn = hn|^(d0|hp), hp&d0
		}
	}
	d := len(p.text)
	for w, c := range p.columns {
		used := ^uint64(0) >> max(0, 64*(w+1)-len(p.letters))
		d += bits.OnesCount64(c.vp&used) - bits.OnesCount64(c.vn&used)
	}
	return d
}
