package setsieve

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
)

// scatter spreads members that are not already hashes over the high bits.
const scatter = 0x9E3779B97F4A7C15

// A slotTable is a hash table of members' numbers. A slot holds a number plus
// one in its low bits, and in the others more bits of the hash, so that a probe
// seldom looks at the wrong member.
type slotTable []uint32

func newSlotTable(slotBits int) slotTable { return pages.Make[uint32](1 << slotBits) }

// locate returns where the search for a member starts, and its tag: the bits of
// the hash after those that chose the slot, which would tell no neighbours apart.
func (s slotTable) locate(member uint64) (slot, tag uint32) {
	mask := uint32(len(s) - 1)
	rotated := bits.RotateLeft64(member*scatter, bits.Len32(mask))
	return uint32(rotated) & mask, uint32(rotated>>32) &^ mask
}

// find returns the number of a member plus one, or 0 and the slot for it.
func (s slotTable) find(member uint64, memberAt func(uint32) uint64) (numberPlusOne, slot, tag uint32) {
	mask := uint32(len(s) - 1)
	for slot, tag = s.locate(member); s[slot] != 0; slot = (slot + 1) & mask {
		if n := s[slot] ^ tag; n <= mask && memberAt(n-1) == member {
			return n, slot, tag
		}
	}
	return 0, slot, tag
}

// insert adds a member that is not there.
func (s slotTable) insert(member uint64, number uint32) {
	slot, tag := s.locate(member)
	for s[slot] != 0 {
		slot = (slot + 1) & uint32(len(s)-1)
	}
	s[slot] = tag | (number + 1)
}

// fetchLen is how many members' slots are loaded together. A large table is
// in no cache, and one probe at a time would wait for memory at each.
const fetchLen = 32

// fetch starts loading the slots of the first few members, and returns how many.
func (s slotTable) fetch(members []uint64) int {
	var slots [fetchLen]uint32
	members = members[:min(len(members), len(slots))]
	for i, member := range members {
		slots[i], _ = s.locate(member)
	}
	prefetch.Each(s, 1, slots[:len(members)])
	return len(members)
}

// insertAll adds members that are not there, with consecutive numbers.
func (s slotTable) insertAll(members []uint64, first uint32) {
	fetched := 0
	for i, member := range members {
		if fetched < min(i+fetchLen, len(members)) {
			fetched += s.fetch(members[fetched:])
		}
		s.insert(member, first+uint32(i))
	}
}
