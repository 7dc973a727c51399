package edit

import "slices"

// A Pattern is a query prepared for comparison with many texts. The zero value
// is the empty query. A Pattern belongs to one goroutine.
type Pattern struct {
	head    word // the first wordSize letters
	letters []rune
	query   string // unless it came as letters
	ascii   bool

	text  []rune
	slots []byte

	alphabet alphabet
	masks    []uint64 // of a long query, made when first asked for
}

// Reset makes query the pattern, reusing its buffers.
func (p *Pattern) Reset(query string) {
	p.letters = decode(slices.Grow(p.letters[:0], len(query)+decodeBlock), query)
	p.prepare()
	p.query, p.ascii = query, IsASCII(query)
}

// ResetLetters is [Pattern.Reset] for a query of code points or other codes.
func (p *Pattern) ResetLetters(query []rune) {
	p.letters = append(p.letters[:0], query...)
	p.prepare()
}

func (p *Pattern) prepare() {
	p.head.masks, p.query, p.ascii, p.masks = wordMasks{}, "", false, p.masks[:0]
	for i, r := range p.letters[:min(len(p.letters), wordSize)] {
		p.head.add(i, r)
	}
}

// Len returns the number of letters in the query.
func (p *Pattern) Len() int { return len(p.letters) }

// Letters returns the query's letters, valid until the next Reset.
func (p *Pattern) Letters() []rune { return p.letters }

// Mask has bit i set if letter i of the query is r, for i below 64.
func (p *Pattern) Mask(r rune) uint64 { return p.head.masks[p.head.slot(r)%wordSlots] }

// Masks is [Pattern.Mask] for a query of any length: (Len+63)/64 words, letter
// i at bit i%64 of word i/64. They are valid until the next Reset.
func (p *Pattern) Masks(r rune) []uint64 {
	words := (len(p.letters) + wordSize - 1) / wordSize
	if words <= 1 {
		return p.head.masks[p.head.slot(r):][:words]
	}
	if len(p.masks) == 0 {
		p.alphabet.learn(p.letters)
		p.masks = resize(p.masks, (int(p.alphabet.size)+1)*words)
		clear(p.masks)
		for i, letter := range p.letters {
			p.masks[int(p.alphabet.number(letter))*words+i/wordSize] |= 1 << (i % wordSize)
		}
	}
	return p.masks[int(p.alphabet.number(r))*words:][:words]
}

// Levenshtein is [Levenshtein] from the query to text.
func (p *Pattern) Levenshtein(text string, limit int) int {
	return p.distance(ByLevenshtein, text, limit)
}

// OSA is [OSA] from the query to text.
func (p *Pattern) OSA(text string, limit int) int { return p.distance(ByOSA, text, limit) }

// Indel is [Indel] from the query to text.
func (p *Pattern) Indel(text string, limit int) int { return p.distance(ByIndel, text, limit) }

func (p *Pattern) distance(m Metric, text string, limit int) int {
	n := len(p.letters)
	switch {
	case n-len(text) > limit:
		return n - len(text)
	case n > wordSize && p.query != "":
		return ofStrings(m, p.query, text, limit)
	case p.ascii && IsASCII(text):
		if len(text)-n > limit {
			return len(text) - n
		}
		return p.head.masks.distance(m, n, bytesOf(text), limit)
	}
	p.text = decode(slices.Grow(p.text[:0], len(text)+decodeBlock), text)
	if gap := max(n-len(p.text), len(p.text)-n); gap > limit {
		return gap
	}
	if n > wordSize {
		return ofCodes(m, p.letters, p.text, limit)
	}
	p.slots = resize(p.slots, len(p.text))
	for j, r := range p.text {
		p.slots[j] = p.head.slot(r)
	}
	return p.head.masks.distance(m, n, p.slots, limit)
}
