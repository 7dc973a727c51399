package seqsieve

import (
	"cmp"
	"slices"
)

// A census describes the targets of one table.
type census struct {
	Targets, Letters int
	Key              int // letters in a key, or 0 if there is no table
	Bits             int // in a letter's code
	// Codes may give several letters one code: equal seeds still have equal keys.
	Codes [256]uint8
}

// chooseCodes gives letters codes of two bits if four of them make up most of
// the text, and else of five bits, so that each code is about as common.
func chooseCodes(text []byte) (codes [256]uint8, width int) {
	var counts [256]int
	for at := 0; at < len(text); at += 1 + len(text)>>12 {
		counts[text[at]]++
	}
	var letters []byte
	total, common := 0, 0
	for letter, count := range &counts {
		if count > 0 && letter != 'N' { // gaps in a genome say nothing of its alphabet
			letters, total = append(letters, byte(letter)), total+count
		}
	}
	slices.SortStableFunc(letters, func(a, b byte) int { return cmp.Compare(counts[b], counts[a]) })
	for _, letter := range letters[:min(4, len(letters))] {
		common += counts[letter]
	}
	if width = 5; 10*common >= 8*total {
		width = 2
	}
	loads := make([]int, 1<<width)
	for _, letter := range append(letters, 'N') {
		lightest := slices.Index(loads, slices.Min(loads))
		codes[letter] = uint8(lightest)
		loads[lightest] += counts[letter]
	}
	return codes, width
}

func (c *census) keys() int { return 1 << (c.Key * c.Bits) }

// keyRange returns the keys that start with a seed of at most Key letters.
func (c *census) keyRange(seed string) extent {
	var first uint32
	for _, letter := range []byte(seed) {
		first = first<<(c.Bits&7) | uint32(c.Codes[letter])
	}
	rest := (c.Key - len(seed)) * c.Bits
	return extent{first << rest, (first + 1) << rest}
}

// fillKeys sets keys[i] to the key at letters[i:], padded at the end with zeros.
func (c *census) fillKeys(keys []uint32, letters string) {
	shift, mask := c.Bits&7, uint32(c.keys()-1)
	var key uint32
	for i := range c.Key - 1 {
		if key <<= shift; i < len(letters) {
			key |= uint32(c.Codes[letters[i]])
		}
	}
	ahead := letters[min(c.Key-1, len(letters)):]
	whole := keys[:min(len(keys), len(ahead))]
	for i, letter := range []byte(ahead[:len(whole)]) {
		key = key<<shift | uint32(c.Codes[letter])
		whole[i] = key & mask
	}
	for i := len(whole); i < len(keys); i++ {
		key <<= shift
		keys[i] = key & mask
	}
}
