// An R* split sorts the entries by each side, and considers each cut of each
// order that leaves both halves enough. It takes the axis whose cuts have the
// least margins, and on it the cut with the least overlap, then the least volume.

package rtree

import (
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
)

// An order is the entries of a node that overflows, by their places.
type order = [capacity + 1]uint8

// sorted orders entries by their keys. It counts the lower keys of each, which
// takes no branch that could be mispredicted.
func sorted(keys *[capacity + 1]float64) (o order) {
	var distinct [capacity + 1]uint64
	for i, key := range keys {
		distinct[i] = columns.Ordinal(key)>>6<<5 | uint64(i)
	}
	for i, key := range distinct {
		var place uint64
		for _, other := range &distinct {
			place += (other - key) >> 63
		}
		o[place] = uint8(i)
	}
	return o
}

// A splitter holds the boxes around each prefix and each suffix of an order.
type splitter[F euclid.Float] struct{ prefixes, suffixes euclid.Boxes[F] }

func newSplitter[F euclid.Float](dims int) splitter[F] {
	return splitter[F]{newEntries[F](dims).boxes, newEntries[F](dims).boxes}
}

type cut struct {
	order           order
	at              int
	overlap, volume float64
}

// bestSplit returns the entries in order, and how many go to the first half.
func (s *splitter[F]) bestSplit(boxes euclid.Boxes[F], pad F) (order, int) {
	var best cut
	var leastMargin float64
	for axis := range boxes.Dims {
		var onAxis cut
		margin := 0.0
		for side := axis; side < 2*boxes.Dims; side += boxes.Dims {
			var keys [capacity + 1]float64
			for i := range keys {
				keys[i] = float64(boxes.Coords[2*boxes.Dims*i+side])
			}
			margin += s.tryCuts(boxes, sorted(&keys), float64(pad), &onAxis)
		}
		if axis == 0 || margin < leastMargin {
			best, leastMargin = onAxis, margin
		}
	}
	return best.order, best.at
}

// tryCuts improves best by the cuts of one order, and returns their margins.
func (s *splitter[F]) tryCuts(boxes euclid.Boxes[F], o order, pad float64, best *cut) (margin float64) {
	const last = capacity + 1 - minimum
	for k := range last {
		front, back := s.prefixes.At(k), s.suffixes.At(k)
		copy(front, boxes.At(int(o[k])))
		copy(back, boxes.At(int(o[capacity-k])))
		if k > 0 {
			front.Cover(s.prefixes.At(k - 1))
			back.Cover(s.suffixes.At(k - 1))
		}
	}
	for at := minimum; at <= last; at++ {
		a, b := s.prefixes.At(at-1), s.suffixes.At(capacity-at)
		overlap, volumeA, volumeB := 1.0, 1.0, 1.0
		for dim := range boxes.Dims {
			margin += a.Side(dim) + b.Side(dim)
			volumeA, volumeB = volumeA*(a.Side(dim)+pad), volumeB*(b.Side(dim)+pad)
			overlap *= max(0, float64(min(a.Max()[dim], b.Max()[dim])-max(a[dim], b[dim]))+pad)
		}
		if volume := volumeA + volumeB; best.at == 0 || overlap < best.overlap || overlap == best.overlap && volume < best.volume {
			*best = cut{o, at, overlap, volume}
		}
	}
	return margin
}
