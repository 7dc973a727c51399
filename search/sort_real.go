package search

import "slices"

// sortReal sorts by any distances, and drops repeated items. It deals them into
// buckets of equal width, which mostly leaves each item a step from its place.
func (s *sorter) sortReal(found []Neighbor) []Neighbor {
	const crowded = 16
	if len(found) <= crowded {
		return insertUnique(found)
	}
	least, greatest := found[0].Distance, found[0].Distance
	for _, n := range found {
		if n.Distance < least {
			least = n.Distance
		}
		if n.Distance > greatest {
			greatest = n.Distance
		}
	}
	buckets := min(4*len(found), 1<<18)
	scale := float64(buckets-1) / (greatest - least)
	if !(scale > 0 && scale < 0x1p1000) {
		return slices.Compact(sortByComparing(found))
	}
	s.dealt, s.starts = append(s.dealt[:0], found...), append(s.starts[:0], make([]int32, buckets)...)
	starts := s.starts
	for _, n := range found {
		starts[int((n.Distance-least)*scale)]++
	}
	var sum, most int32
	for bucket, count := range starts {
		starts[bucket], sum, most = sum, sum+count, max(most, count)
	}
	for _, n := range s.dealt {
		at := &starts[int((n.Distance-least)*scale)]
		found[*at] = n
		*at++
	}
	for bucket, start := 0, int32(0); most > crowded && bucket < buckets; bucket++ {
		if starts[bucket]-start > crowded {
			sortByComparing(found[start:starts[bucket]])
		}
		start = starts[bucket]
	}
	return insertUnique(found)
}

func sortByComparing(found []Neighbor) []Neighbor {
	slices.SortFunc(found, func(a, b Neighbor) int {
		switch {
		case a.before(b):
			return -1
		case a.ID == b.ID:
			return 0
		}
		return 1
	})
	return found
}
