package bounds

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
)

// Candidates are the items that a search has neither measured nor ruled out,
// for searches that pick each pivot by what the earlier ones told. An item's
// score is the sum of the squares of the bounds that the pivots gave it: the
// lower, the nearer it is likely to be.
type Candidates[C Cell] struct {
	size   int
	bounds []C
	scores []uint32 // a whole number for bytes, else the bits of a float32; or gone
	blocks []int32  // those that may hold a candidate
	least  []uint32 // the least score in each of blocks
	tier   kernels.Tier
}

const gone = math.MaxUint32

// NewCandidates makes room for so many items. Call Reset before each search.
func NewCandidates[C Cell](items int) *Candidates[C] {
	blocks := Blocks(items)
	return &Candidates[C]{
		size: items, bounds: make([]C, blocks*Block), scores: make([]uint32, blocks*Block),
		blocks: make([]int32, blocks), least: make([]uint32, blocks), tier: kernels.Active(),
	}
}

// Reset makes every item a candidate.
func (c *Candidates[C]) Reset() {
	clear(c.bounds)
	clear(c.scores)
	for item := c.size; item < len(c.scores); item++ {
		c.scores[item] = gone
	}
	c.blocks = c.blocks[:cap(c.blocks)]
	for i := range c.blocks {
		c.blocks[i] = int32(i)
	}
}

// Remove drops one item.
func (c *Candidates[C]) Remove(item int32) { c.scores[item] = gone }

// Eliminate drops the candidates that one more pivot puts beyond limit. row has
// the pivot's distances, padded to whole blocks. It returns how many remain
// and, if any do, the first with the lowest score.
func (c *Candidates[C]) Eliminate(row []C, w Window[C], limit C) (remain int, best int32) {
	if len(c.blocks) == 0 {
		return 0, 0
	}
	row, remain = row[:len(c.bounds)], len(c.blocks)*Block
	if c.tier >= kernels.AVX2 {
		remain -= c.eliminateAVX2(row, w, limit)
	} else {
		remain -= c.eliminatePortable(row, w, limit)
	}
	kept, lowest := 0, uint32(gone)
	for i, least := range c.least[:len(c.blocks)] {
		block := c.blocks[i]
		c.blocks[kept] = block
		if least != gone {
			kept++
		}
		if least < lowest {
			lowest, best = least, block*Block
		}
	}
	c.blocks = c.blocks[:kept]
	return remain, best + int32(max(slices.Index(c.scores[best:best+Block], lowest), 0))
}

func (c *Candidates[C]) eliminatePortable(row []C, w Window[C], limit C) (out int) {
	for i, block := range c.blocks {
		least := uint32(gone)
		for item := int(block) * Block; item < int(block+1)*Block; item++ {
			score := c.scores[item]
			if score == gone {
				out++
				continue
			}
			gap := Gap(row[item], row[item], w)
			switch c.bounds[item] = max(c.bounds[item], gap); {
			case c.bounds[item] > limit:
				score = gone
			case IsByte[C]():
				score = max(score, score+uint32(gap)*uint32(gap))
			default:
				score = math.Float32bits(math.Float32frombits(score) + float32(gap*gap))
			}
			if score == gone {
				out++
			}
			c.scores[item], least = score, min(least, score)
		}
		c.least[i] = least
	}
	return out
}

// All yields each candidate and its bound.
func (c *Candidates[C]) All(yield func(item int32, bound C) bool) {
	for _, block := range c.blocks {
		for item := block * Block; item < (block+1)*Block; item++ {
			if c.scores[item] != gone && !yield(item, c.bounds[item]) {
				return
			}
		}
	}
}
