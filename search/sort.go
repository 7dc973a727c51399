package search

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/ranks"
)

func (n Neighbor) before(other Neighbor) bool {
	return n.Distance < other.Distance || n.Distance == other.Distance && n.ID < other.ID
}

// A sorter orders neighbours by distance, then id. With hundreds of matches a
// query, a comparison sort would cost more than the search, so whole distances
// are packed with their ids and ranked in vectors, or sorted by radix.
type sorter struct {
	dealt              []Neighbor
	starts             []int32
	keys, spare        []uint64
	few, ranks, sorted [ranks.Most]int32
}

const tinySort = 3

// sortUnique sorts found in place and drops repeated items.
func (s *sorter) sortUnique(found []Neighbor) []Neighbor {
	if len(found) <= tinySort {
		return insertUnique(found)
	}
	if len(found) <= ranks.Worth(kernels.Active()) && s.packFew(found) {
		return s.unpackFew(found)
	}
	if idBits, keyBits, ok := s.pack(found); ok {
		return s.unpack(found[:0], idBits, keyBits)
	}
	return s.sortReal(found)
}

func insertUnique(found []Neighbor) []Neighbor {
	for i, n := range found {
		for ; i > 0 && n.before(found[i-1]); i-- {
			found[i] = found[i-1]
		}
		found[i] = n
	}
	return slices.Compact(found)
}

// A few neighbours are packed in 31 bits, of which so many are the id's.
const fewIDBits = 25

func (s *sorter) packFew(found []Neighbor) (ok bool) {
	overflow := 0
	for i, n := range found {
		whole := int(int32(n.Distance))
		if float64(whole) != n.Distance {
			return false
		}
		overflow |= n.ID>>fewIDBits | whole>>(31-fewIDBits)
		s.few[uint8(i)] = int32(whole<<fewIDBits | n.ID)
	}
	return overflow == 0
}

// unpackFew puts each key at its rank, where repeats fall together and leave gaps.
func (s *sorter) unpackFew(found []Neighbor) []Neighbor {
	ranks.Count(kernels.Active(), &s.ranks, &s.few, len(found))
	sorted := s.sorted[:len(found)]
	clear(sorted)
	for i, key := range s.few[:len(found)] {
		s.sorted[uint8(s.ranks[i])] = ^key
	}
	n := 0
	for _, key := range sorted {
		found[n] = Neighbor{int(^key & (1<<fewIDBits - 1)), float64(^key >> fewIDBits)}
		n += int(uint32(key) >> 31)
	}
	return found[:n]
}

func (s *sorter) pack(found []Neighbor) (idBits, keyBits int, ok bool) {
	var ids, distances uint64
	for _, n := range found {
		whole := uint32(int32(n.Distance))
		if float64(whole) != n.Distance {
			return 0, 0, false
		}
		ids |= uint64(n.ID)
		distances |= uint64(whole)
	}
	idBits = bits.Len64(ids)
	keys := slices.Grow(s.keys[:0], len(found))[:len(found)]
	for i, n := range found {
		keys[i] = uint64(int64(n.Distance))<<(idBits&63) | uint64(n.ID)
	}
	s.keys = keys
	return idBits, idBits + bits.Len64(distances), true
}

func (s *sorter) unpack(dst []Neighbor, idBits, keyBits int) []Neighbor {
	s.radixSort(keyBits)
	previous := ^uint64(0)
	for _, key := range s.keys {
		if key != previous {
			dst = append(dst, Neighbor{int(key & (1<<(idBits&63) - 1)), float64(int64(key >> (idBits & 63)))})
		}
		previous = key
	}
	return dst
}

// radixSort sorts by the least digit first, with digits no wider than the
// number of keys pays for.
func (s *sorter) radixSort(keyBits int) {
	widest := min(bits.Len(uint(len(s.keys)))+1, 8)
	passes := max(1, (keyBits+widest-1)/widest)
	width := (keyBits + passes - 1) / passes
	from, to := s.keys, slices.Grow(s.spare[:0], len(s.keys))[:len(s.keys)]
	for shift := 0; shift < keyBits; shift += width {
		distribute(to, from, uint8(shift), uint8(1<<width-1))
		from, to = to, from
	}
	s.keys, s.spare = from, to
}

// distribute copies keys in the order of one digit, and keeps their order within it.
func distribute(to, from []uint64, shift, mask uint8) {
	var starts [256]uint32
	for _, key := range from {
		starts[uint8(key>>(shift&63))&mask]++
	}
	sum := uint32(0)
	for digit, count := range starts[:int(mask)+1] {
		starts[digit] = sum
		sum += count
	}
	for _, key := range from {
		digit := uint8(key>>(shift&63)) & mask
		to[starts[digit]] = key
		starts[digit]++
	}
}
