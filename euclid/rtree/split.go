// An R* split sorts the entries by each side, and considers each cut of each
// order that leaves both halves enough. It takes the axis whose cuts have the
// least margins, and on it the cut with the least overlap, then the least volume.

package rtree

import (
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/kernels/vector"
)

// An order is the entries of a node that overflows, by their places.
type order = [capacity + 1]int32

// sorted orders entries by their keys, to one part in millions of their range.
func sorted(keys *[capacity + 1]float64) order {
	least, greatest := keys[0], keys[0]
	for _, key := range keys {
		least, greatest = min(least, key), max(greatest, key)
	}
	var levels [capacity + 1]int32
	scale := (vector.MaxLevel - 1) / (greatest - least)
	for i, key := range keys {
		levels[i] = int32((key-least)*scale) & vector.MaxLevel
	}
	return vector.SortPage(&levels)
}

type cut struct {
	order           order
	at              int
	overlap, volume float64
}

// bestSplit returns the entries in order, and how many go to the first half.
func bestSplit[F euclid.Float](boxes euclid.Boxes[F], pad F) (order, int) {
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
			margin += tryCuts(boxes, sorted(&keys), float64(pad), &onAxis)
		}
		if axis == 0 || margin < leastMargin {
			best, leastMargin = onAxis, margin
		}
	}
	return best.order, best.at
}

// tryCuts improves best by the cuts of one order, and returns their margins.
func tryCuts[F euclid.Float](boxes euclid.Boxes[F], o order, pad float64, best *cut) (margin float64) {
	const cuts = capacity + 2 - 2*minimum
	var sizes [cuts]struct{ front, back, shared float64 }
	for k := range sizes {
		sizes[k].front, sizes[k].back, sizes[k].shared = 1, 1, 1
	}
	width := 2 * boxes.Dims
	for dim := range boxes.Dims {
		// These are the sides around the first k+1 entries, and around the last k+1.
		var fronts, backs [minimum + cuts - 1]struct{ low, high F }
		lows, highs := boxes.Coords[dim:], boxes.Coords[boxes.Dims+dim:]
		front, back := fronts[0], backs[0]
		for k := range fronts {
			a, b := int(o[k])*width, int(o[capacity-k])*width
			if k == 0 {
				front.low, front.high, back.low, back.high = lows[a], highs[a], lows[b], highs[b]
			}
			front.low, front.high = min(front.low, lows[a]), max(front.high, highs[a])
			back.low, back.high = min(back.low, lows[b]), max(back.high, highs[b])
			fronts[k], backs[k] = front, back
		}
		for k := range sizes {
			a, b, size := fronts[minimum+k-1], backs[capacity-minimum-k], &sizes[k]
			margin += float64(a.high-a.low) + float64(b.high-b.low)
			size.front *= float64(a.high-a.low) + pad
			size.back *= float64(b.high-b.low) + pad
			size.shared *= max(0, float64(min(a.high, b.high)-max(a.low, b.low))+pad)
		}
	}
	for k, size := range sizes {
		if volume := size.front + size.back; best.at == 0 || size.shared < best.overlap || size.shared == best.overlap && volume < best.volume {
			*best = cut{o, minimum + k, size.shared, volume}
		}
	}
	return margin
}
