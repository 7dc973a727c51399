// Package tally counts how many of some bit sets hold each item, 256 items at
// a time. The counts are kept as planes: one bit set for each binary digit.
// Eight sets pass through a tree of carry-save adders before a carry ripples on.
//
// Muła, Kurz and Lemire, "Faster population counts using AVX2 instructions", 2018.
package tally

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
)

// Batch is how many sets are added at a time.
const Batch = 8

const blockWords = 4

// Words returns the length of a bit set for so many items.
func Words(items int) int { return max(1, (items+255)/256) * blockWords }

// Counts holds a count for each item. It belongs to one goroutine.
type Counts struct {
	counts        []uint64 // by block, then by plane
	taken, fresh  []uint64
	blocks        []int32
	items, planes int
	vectors       bool
}

// Reset sets the counts of so many items to 0. None may grow beyond most.
func (c *Counts) Reset(items, most int) {
	words := Words(items)
	c.items, c.planes, c.vectors = items, max(4, bits.Len(uint(most))), kernels.Active() >= kernels.AVX2
	c.counts, c.taken = zeros(c.counts, words*c.planes), zeros(c.taken, words)
	if len(c.fresh) != words {
		c.fresh, c.blocks = make([]uint64, words), make([]int32, words/blockWords)
	}
}

func zeros(words []uint64, n int) []uint64 {
	words = slices.Grow(words[:0], n)[:n]
	clear(words)
	return words
}

// Add counts the items of each set, which is [Words] long.
func (c *Counts) Add(sets *[Batch][]uint64) {
	words := len(c.taken)
	for _, set := range sets {
		_ = set[words-1]
	}
	if c.vectors {
		addAVX2(&c.counts[0], c.planes, words, sets)
		return
	}
	for w := range words {
		digits := c.digits(w)
		ones, twos, fours := digits[0], digits[blockWords], digits[2*blockWords]
		var carries [4]uint64
		for i := range carries {
			ones, carries[i] = sum(ones, sets[2*i][w], sets[2*i+1][w])
		}
		twos, first := sum(twos, carries[0], carries[1])
		twos, second := sum(twos, carries[2], carries[3])
		fours, carry := sum(fours, first, second)
		digits[0], digits[blockWords], digits[2*blockWords] = ones, twos, fours
		for at := 3 * blockWords; at < len(digits); at += blockWords {
			digits[at], carry = digits[at]^carry, digits[at]&carry
		}
	}
}

// digits returns a slice that has the planes of one word blockWords apart.
func (c *Counts) digits(word int) []uint64 {
	return c.counts[word/blockWords*blockWords*c.planes+word%blockWords:][:(c.planes-1)*blockWords+1]
}

func sum(a, b, c uint64) (low, carry uint64) { return a ^ b ^ c, a&b | (a^b)&c }

// Take appends, in order, the items whose count is at least least and that no
// Take since Reset has returned. least is from 0 to the most given to Reset.
func (c *Counts) Take(items []int32, least int) []int32 {
	for _, block := range c.blocks[:c.markFresh(least)] {
		for w := block; w < block+blockWords; w++ {
			for word := c.fresh[w]; word != 0; word &= word - 1 {
				items = append(items, w*64+int32(bits.TrailingZeros64(word)))
			}
		}
	}
	for len(items) > 0 && int(items[len(items)-1]) >= c.items {
		items = items[:len(items)-1]
	}
	return items
}

// markFresh lists the first word of each block that has fresh items.
func (c *Counts) markFresh(least int) (blocks int) {
	var clearBits [32]int64
	for plane := range c.planes {
		clearBits[plane] = int64(least>>plane&1) - 1
	}
	if c.vectors {
		return reachedAVX2(&c.blocks[0], c.fresh, c.taken, &c.counts[0], c.planes, &clearBits)
	}
	for w := range c.taken {
		enough, digits := ^uint64(0), c.digits(w)
		for plane, clearBit := range clearBits[:c.planes] {
			_, enough = sum(digits[plane*blockWords], uint64(clearBit), enough)
		}
		c.fresh[w], c.taken[w] = enough&^c.taken[w], enough|c.taken[w]
		if block := int32(w &^ (blockWords - 1)); c.fresh[w] != 0 && (blocks == 0 || c.blocks[blocks-1] != block) {
			c.blocks[blocks] = block
			blocks++
		}
	}
	return blocks
}
