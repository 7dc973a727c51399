package scan

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/search"
)

// A shortlist has a key's bits and a position for each point. Once full, it is
// a heap with the greatest first.
type shortlist []uint64

// shortlist lists the wanted number of least keys within bound, among some panels.
// It returns the greatest of them, or the bound if they are fewer.
func (e *engine[F]) shortlist(list *shortlist, f *sketch.Filter[F], panels []int32, bound float32, wanted int, c *search.Collector) float32 {
	*list = (*list)[:0]
	f.Each(&e.sketch, panels, bound, func(position int32, key float32) float32 {
		if c.Admits(position) {
			if list.consider(uint64(math.Float32bits(key))<<32|uint64(position), wanted); len(*list) == wanted {
				bound = math.Float32frombits(uint32((*list)[0] >> 32))
			}
		}
		return bound
	})
	return bound
}

// consider keeps a candidate if it is among the least so many.
func (s *shortlist) consider(candidate uint64, wanted int) {
	if len(*s) < wanted {
		if *s = append(*s, candidate); len(*s) == wanted {
			slices.Sort(*s)
			slices.Reverse(*s)
		}
		return
	}
	heap, at := *s, 0
	if candidate > heap[0] {
		return
	}
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) {
			child += int((heap[child] - heap[child+1]) >> 63)
		}
		if heap[child] < candidate {
			break
		}
		heap[at] = heap[child]
	}
	heap[at] = candidate
}
