// Sets are coded as sparse bit sets. Members are numbered from the rarest to
// the commonest and, among those about equally common, in the order in which
// they were first met. What similar sets share was first met together, so it
// fills a few 64-bit blocks, and one AND counts 64 members of an intersection.

package setsieve

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/search"
)

// mostMembers is the most distinct members that a dictionary numbers.
const mostMembers = 3 << 30

var errTooLarge = errors.New("the sets have more than 3 billion members in common; split them")

// A codedSet has the members masks[i] of each block blocks[i], in ascending
// order. It may have others, which no other set has.
type codedSet struct {
	size, coded int
	blocks      []uint32
	masks       []uint64
}

// A table holds coded sets end to end.
type table struct {
	universe int64  // every block is below it
	heads    []head // one more than there are sets
	blocks   []uint32
	masks    []uint64
}

type head struct {
	start       int64
	size, coded uint32
}

func (t *table) Sections(s *search.Sections) {
	search.Value(s, &t.universe)
	search.Section(s, &t.heads)
	search.Section(s, &t.blocks)
	search.Section(s, &t.masks)
}

func (t *table) set(i int) codedSet {
	head, end := t.heads[i], t.heads[i+1].start
	return codedSet{int(head.size), int(head.coded), t.blocks[head.start:end], t.masks[head.start:end]}
}

// A coder numbers the members of sets as they come, and then codes the sets.
type coder struct {
	members tape // by first meeting
	counts  []uint16
	numbers slotTable
	runs    tape // of consecutive numbers: the first in the high half, the length in the low
	heads   []head
}

func newCoder(chunks *stock, sets, likelyMembers int) *coder {
	c := &coder{members: tape{stock: chunks}, runs: tape{stock: chunks}, heads: make([]head, 1, sets+1)}
	c.resize(likelyMembers)
	return c
}

// resize makes room for so many members, at most three quarters full.
func (c *coder) resize(members int) {
	c.numbers = newSlotTable(min(bits.Len(uint(members+members/3+4)), 32))
	c.counts = append(make([]uint16, 0, len(c.numbers)/4*3), c.counts...)
	var number uint32
	for piece := range c.members.pieces(c.members.end) {
		c.numbers.insertAll(piece, number)
		number += uint32(len(piece))
	}
}

// add gives some more members of the current set.
func (c *coder) add(members []uint64) error {
	if needed := len(c.counts) + len(members); needed > mostMembers {
		return errTooLarge
	} else if needed > cap(c.counts) {
		c.resize(needed)
	}
	var first, next uint32
	fetched := 0
	for i, member := range members {
		// After a new member, more are likely, and each needs its slot.
		afterNew := int(next) >= len(c.counts)
		if afterNew && fetched < min(i+fetchLen, len(members)) {
			fetched = max(fetched, i)
			fetched += c.numbers.fetch(members[fetched:])
		}
		// In a near-copy, the next member is mostly the next number.
		if afterNew || c.members.at(next) != member {
			if number := c.number(member); number != next {
				c.endRun(first, next)
				first, next = number, number
			}
		}
		if c.counts[next] < math.MaxUint16 {
			c.counts[next]++
		}
		next++
	}
	c.endRun(first, next)
	return nil
}

func (c *coder) endRun(first, end uint32) {
	if end > first {
		c.runs.push(uint64(first)<<32 | uint64(end-first))
	}
}

func (c *coder) number(member uint64) uint32 {
	n, slot, tag := c.numbers.find(member, func(number uint32) uint64 { return c.members.at(number) })
	if n == 0 {
		c.members.push(member)
		c.counts = append(c.counts, 0)
		n = uint32(len(c.counts))
		c.numbers[slot] = tag | n
	}
	return n - 1
}

// endSet closes the current set, which has size members, given or not.
func (c *coder) endSet(size int) {
	c.heads[len(c.heads)-1].size = uint32(size)
	c.heads = append(c.heads, head{start: int64(c.runs.end)})
}

// unranked is the rank of a member that is left out of the code.
const unranked = math.MaxUint32

// rank renumbers the members that occur at least so often, the rarest first. It
// returns each number's rank in place of the hash table, and how many have one.
func (c *coder) rank(fewest uint16) (ranks []uint32, ranked int) {
	var starts [18]uint32
	for _, count := range c.counts {
		if count >= fewest {
			starts[bits.Len16(count-1)+1]++
		}
	}
	for class := range len(starts) - 1 {
		starts[class+1] += starts[class]
	}
	ranks, c.numbers = c.numbers[:len(c.counts)], nil
	for number, count := range c.counts {
		ranks[number] = unranked
		if count >= fewest {
			start := &starts[bits.Len16(count-1)]
			ranks[number] = *start
			*start++
		}
	}
	return ranks, int(starts[len(starts)-1])
}

// table codes every set by the ranks of its members.
func (c *coder) table(ranks []uint32, ranked int) (table, error) {
	t := table{universe: int64(ranked+63) / 64, heads: c.heads}
	scratch := scratch{dense: make([]uint64, t.universe)}
	coded := tape{stock: c.runs.stock}
	c.members.drop(c.members.end)
	for i := range len(t.heads) - 1 {
		runs := int(t.heads[i+1].start) - c.runs.start
		for piece := range c.runs.pieces(runs) {
			for _, run := range piece {
				scratch.mark(ranks[run>>32:][:uint32(run)])
			}
		}
		c.runs.drop(runs)
		set := scratch.gather(0)
		t.heads[i].start, t.heads[i].coded = int64(coded.end/2), uint32(set.coded)
		for j, block := range set.blocks {
			coded.push(uint64(block))
			coded.push(set.masks[j])
		}
		scratch.erase(set)
	}
	if coded.end/2 > mostMembers {
		return t, errTooLarge
	}
	t.heads[len(t.heads)-1].start = int64(coded.end / 2)
	t.blocks, t.masks = make([]uint32, 0, coded.end/2), make([]uint64, 0, coded.end/2)
	for piece := range coded.pieces(coded.end) {
		for j := 0; j < len(piece); j += 2 {
			t.blocks, t.masks = append(t.blocks, uint32(piece[j])), append(t.masks, piece[j+1])
		}
	}
	return t, nil
}

// A scratch holds one set as a plain bit set. Between uses it is all zeros.
type scratch struct {
	dense  []uint64
	blocks []uint32
	masks  []uint64
}

// mark adds members to the set.
func (s *scratch) mark(ranks []uint32) {
	for _, rank := range ranks {
		if rank == unranked {
			continue
		}
		word := &s.dense[rank/64]
		if *word == 0 {
			s.blocks = append(s.blocks, rank/64)
		}
		*word |= 1 << (rank % 64)
	}
}

// gather returns the marked members as a set of the given size, which is valid
// until the next mark.
func (s *scratch) gather(size int) codedSet {
	slices.Sort(s.blocks)
	set := codedSet{size: size, blocks: s.blocks, masks: s.masks[:0]}
	for _, block := range set.blocks {
		set.masks = append(set.masks, s.dense[block])
		set.coded += bits.OnesCount64(s.dense[block])
	}
	s.blocks, s.masks = s.blocks[:0], set.masks
	return set
}

func (s *scratch) spread(set codedSet) {
	for i, block := range set.blocks {
		s.dense[block] = set.masks[i]
	}
}

func (s *scratch) erase(set codedSet) {
	for _, block := range set.blocks {
		s.dense[block] = 0
	}
}
