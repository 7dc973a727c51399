package distributed

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/internal/setsieve"
)

// A candidate is a document as one task of the join knows it.
type candidate struct {
	document
	roles
	set setsieve.Sparse
}

type roles uint8

const (
	// guest is compared only with the residents. Guests meet each other elsewhere.
	guest roles = 1 << iota
	// travelled is sent to other tasks too.
	travelled
	// meetsAllEarlier has no earlier similar document but in this task.
	meetsAllEarlier
	// hasCopies stands for later rows too, which may be duplicates of documents
	// that come after it.
	hasCopies
	// kept is sure to be no duplicate.
	kept
)

func (r roles) is(role roles) bool { return r&role != 0 }

func (r *roles) set(role roles, holds bool) {
	if holds {
		*r |= role
	}
}

// A task holds its residents, and the few guests that are sure to be kept, which
// settle their near-copies at once. The other guests come after, and stream by.
const (
	heldKey = iota
	streamedKey
)

func (c *candidate) key() int64 {
	if c.is(guest) && !c.is(meetsAllEarlier) {
		return streamedKey
	}
	return heldKey
}

func (e entry) candidate(c candidate) entry {
	e = e.document(c.document).number(uint64(c.roles)).number(uint64(c.set.Size)).number(uint64(len(c.set.Blocks)))
	last := uint64(0)
	for i, block := range c.set.Blocks {
		e, last = e.number(block-last).word(c.set.Masks[i]), block
	}
	return e
}

func (c *cursor) candidate() candidate {
	d := candidate{c.document(), roles(c.number()), setsieve.Sparse{Size: c.upTo(mostInPiece)}}
	n := c.upTo(len(c.rest))
	d.set.Blocks, d.set.Masks = make([]uint64, n), make([]uint64, n)
	last, members := uint64(0), 0
	for i := range n {
		last += c.number()
		d.set.Blocks[i], d.set.Masks[i] = last, c.word()
		members += bits.OnesCount64(d.set.Masks[i])
	}
	if members == 0 || members > d.set.Size {
		c.fail()
	}
	return d
}
