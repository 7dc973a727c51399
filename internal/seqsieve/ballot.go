package seqsieve

import (
	"math/bits"
	"slices"
)

// A cell is what seeds vote for: a short target, or two neighbouring bands of
// diagonals in the text.
type cell struct {
	id          uint32
	votes       int32
	voter       int32 // the last one, since a seed has one vote in a cell
	least, most int32 // of the voters' diagonals, from the cell's first
}

// A ballot counts votes in a hash table, so its cost does not grow with the
// number of cells.
type ballot struct {
	cells  []cell
	slots  []int32 // a place in cells, plus 1
	ranked []cell
	starts []int32
	// A slot is the top bits of id*factor, or the id itself if all ids fit.
	factor uint32
	shift  int
}

// reset prepares for so many votes, for cells with ids below the given one.
func (b *ballot) reset(votes, ids int) {
	width := bits.Len(uint(3 * votes))
	size := 1 << width
	if b.factor, b.shift = 0x9e3779b1, 32-width; ids <= size {
		size, b.factor, b.shift = ids, 1, 0
	}
	b.cells, b.slots = b.cells[:0], slices.Grow(b.slots[:0], size)[:size]
	clear(b.slots)
}

func (b *ballot) vote(id uint32, voter, diagonal int32) {
	slot := id * b.factor >> (b.shift & 31)
	for ; b.slots[slot] != 0; slot = (slot + 1) & uint32(len(b.slots)-1) {
		if c := &b.cells[b.slots[slot]-1]; c.id == id {
			if c.voter != voter {
				c.votes, c.voter = c.votes+1, voter
			}
			c.least, c.most = min(c.least, diagonal), max(c.most, diagonal)
			return
		}
	}
	b.cells = append(b.cells, cell{id, 1, voter, diagonal, diagonal})
	b.slots[slot] = int32(len(b.cells))
}

// rank returns the cells that lack at most limit of the voters, those with the
// most votes first.
func (b *ballot) rank(voters, limit int) []cell {
	limit = min(limit, voters)
	b.starts = slices.Grow(b.starts[:0], limit+2)[:limit+2]
	clear(b.starts)
	b.cells = slices.DeleteFunc(b.cells, func(c cell) bool { return voters-int(c.votes) > limit })
	for _, c := range b.cells {
		b.starts[voters-int(c.votes)+1]++
	}
	for i := 1; i < len(b.starts); i++ {
		b.starts[i] += b.starts[i-1]
	}
	b.ranked = slices.Grow(b.ranked[:0], len(b.cells))[:len(b.cells)]
	for _, c := range b.cells {
		next := &b.starts[voters-int(c.votes)]
		b.ranked[*next] = c
		*next++
	}
	return b.ranked
}
