package seqsieve

import (
	"context"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/tally"
)

// presence says which short targets have each key: in a list, or in a bitmap
// if the key is common. Keys are in order, so a shorter seed is a run of them.
type presence struct {
	census
	heads   []head // one for each key, and one more
	lists   []uint32
	bitmaps []uint64
}

// A head counts what the earlier keys have.
type head struct{ Holders, Listed, Bitmaps uint32 }

// denseShare is the share of the targets, inverted, at which a key gets a bitmap.
const denseShare = 64

func (p *presence) build(ctx context.Context, targets *Set) error {
	words := tally.Words(targets.Len())
	p.heads = make([]head, p.keys()+1)
	group := keyGroup{holders: make([]uint64, p.keys())}
	err := group.each(ctx, p, targets, func(_ int, keys []uint32) {
		for _, key := range keys {
			p.heads[key].Holders += uint32(bits.OnesCount64(group.holders[key]))
			group.holders[key] = 0
		}
	})
	if err != nil {
		return err
	}
	// While filling, a key has the next free place in its list, or the
	// complement of its bitmap's first word.
	next := make([]int, p.keys())
	var total head
	for key := range next {
		holders := p.heads[key].Holders
		p.heads[key] = total
		if total.Holders += holders; int(holders)*denseShare >= 64*words {
			next[key] = ^(int(total.Bitmaps) * words)
			total.Bitmaps++
		} else {
			next[key] = int(total.Listed)
			total.Listed += holders
		}
	}
	p.heads[len(next)] = total
	p.lists, p.bitmaps = pages.Make[uint32](int(total.Listed)), pages.Make[uint64](int(total.Bitmaps)*words)
	return group.each(ctx, p, targets, func(word int, keys []uint32) {
		for _, key := range keys {
			holders, at := group.holders[key], next[key]
			if group.holders[key] = 0; at < 0 {
				p.bitmaps[^at+word] = holders
				continue
			}
			for ; holders != 0; holders &= holders - 1 {
				p.lists[at] = uint32(64*word + bits.TrailingZeros64(holders))
				at++
			}
			next[key] = at
		}
	})
}

// A keyGroup gathers the keys of 64 targets, which in related ones mostly repeat.
type keyGroup struct {
	holders []uint64 // by key
	keys    []uint32 // those with holders
}

// each calls use for each group in turn, which must clear the keys' holders.
func (g *keyGroup) each(ctx context.Context, p *presence, targets *Set, use func(word int, keys []uint32)) error {
	for first := 0; first < targets.Len() && ctx.Err() == nil; first += 64 {
		g.keys = g.keys[:0]
		for i := first; i < min(first+64, targets.Len()); i++ {
			if letters := targets.At(i); len(letters) < longTarget {
				g.add(&p.census, letters, 1<<(i-first))
			}
		}
		use(first/64, g.keys)
	}
	return ctx.Err()
}

func (g *keyGroup) add(c *census, letters string, bit uint64) {
	known := len(g.keys)
	g.keys = slices.Grow(g.keys, len(letters))
	keys, holders, fresh := g.keys[known:][:len(letters)], g.holders, 0
	c.fillKeys(keys, letters)
	for _, key := range keys {
		before := holders[key]
		holders[key], keys[fresh] = before|bit, key
		if before == 0 {
			fresh++
		}
	}
	g.keys = g.keys[:known+fresh]
}

// holders returns the list and the bitmaps of the targets that have a seed.
func (p *presence) holders(e seed, words int) (list []uint32, bitmaps []uint64) {
	from, to := p.heads[e.keys.first], p.heads[e.keys.end]
	return p.lists[from.Listed:to.Listed], p.bitmaps[int(from.Bitmaps)*words : int(to.Bitmaps)*words]
}

// bitmap returns the targets that have a seed, made in room if need be.
func (p *presence) bitmap(e seed, room []uint64) []uint64 {
	list, bitmaps := p.holders(e, len(room))
	if len(list) == 0 && len(bitmaps) == len(room) {
		return bitmaps
	}
	clear(room)
	for ; len(bitmaps) > 0; bitmaps = bitmaps[len(room):] {
		for i, word := range bitmaps[:len(room)] {
			room[i] |= word
		}
	}
	for _, target := range list {
		room[target/64] |= 1 << (target % 64)
	}
	return room
}
