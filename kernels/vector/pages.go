// A page holds the boxes of an R-tree's node: for each dimension, PageSize low
// sides and then PageSize high sides. Unused lanes are NaN. A single box is its
// least corner followed by its greatest.

package vector

import "math/bits"

// PageSize is the number of boxes in a page.
const PageSize = 16

// Overlapping writes to out the references of the boxes that meet or touch box
// in the listed pages, and returns how many. Every page has PageSize refs, list
// names only pages that exist, and out has room for all their references.
func Overlapping[F Float](pages []F, refs, list []int32, box []F, out []int32) (count int) {
	out = out[:PageSize*len(list)]
	if useAVX2 && len(list) > 0 {
		return overlappingAVX2(pages, refs, list, box, out)
	}
	dims := len(box) / 2
	for _, page := range list {
		sides := pages[int(page)*PageSize*len(box):]
	lanes:
		for lane, ref := range refs[int(page)*PageSize:][:PageSize] {
			for dim := range dims {
				if at := 2*PageSize*dim + lane; !(sides[at] <= box[dims+dim] && sides[at+PageSize] >= box[dim]) {
					continue lanes
				}
			}
			out[count] = ref
			count++
		}
	}
	return count
}

// LeastGrowth writes how much the volume of each box in page grows to cover
// box, and returns the lane that grows least, the smallest on a tie. Every side
// counts as pad longer, so that flat boxes differ in volume too. If no growth
// is a number, it returns lane 0.
func LeastGrowth[F Float](page, box []F, pad F, growths *[PageSize]F) int {
	page = page[:PageSize*len(box)]
	if useAVX2 {
		return bits.TrailingZeros(uint(leastGrowthAVX2(page, box, pad, growths))) % PageSize
	}
	best, bestVolume, dims := -1, F(0), len(box)/2
	for lane := range growths {
		volume, grown := F(1), F(1)
		for dim := range dims {
			low, high := page[2*PageSize*dim+lane], page[2*PageSize*dim+PageSize+lane]
			volume *= high - low + pad
			grown *= max(high, box[dims+dim]) - min(low, box[dim]) + pad
		}
		growth := grown - volume
		growths[lane] = growth
		if best < 0 && growth >= 0 || best >= 0 && (growth < growths[best] || growth == growths[best] && volume < bestVolume) {
			best, bestVolume = lane, volume
		}
	}
	return max(best, 0)
}

// OverlapGrowth returns how much more volume the box in one lane of page shares
// with the others once it has grown to cover box.
func OverlapGrowth[F Float](page, box []F, lane int) (growth F) {
	page, dims := page[:PageSize*len(box)], len(box)/2
	if useAVX2 {
		return overlapGrowthAVX2(page, box, lane%PageSize)
	}
	for other := range PageSize {
		before, after := F(1), F(1)
		for dim := range dims {
			lows, highs := page[2*PageSize*dim:], page[2*PageSize*dim+PageSize:]
			before *= max(0, min(highs[lane], highs[other])-max(lows[lane], lows[other]))
			after *= max(0, min(max(highs[lane], box[dims+dim]), highs[other])-max(min(lows[lane], box[dim]), lows[other]))
		}
		if after > before {
			growth += after - before
		}
	}
	return growth
}

// PageExtent writes the least box around a page whose first lane is in use.
func PageExtent[F Float](page, box []F) {
	page, dims := page[:PageSize*len(box)], len(box)/2
	if useAVX2 {
		pageExtentAVX2(page, box)
		return
	}
	for dim := range dims {
		lows, highs := page[2*PageSize*dim:][:PageSize], page[2*PageSize*dim+PageSize:][:PageSize]
		low, high := lows[0], highs[0]
		for lane := 1; lane < PageSize && lows[lane] <= highs[lane]; lane++ {
			low, high = min(low, lows[lane]), max(high, highs[lane])
		}
		box[dim], box[dims+dim] = low, high
	}
}

// MaxLevel is the greatest level that [SortPage] takes.
const MaxLevel = 1<<26 - 1

// SortPage returns the places of a page's worth of levels and one more, by level
// and then by place. It counts the lower ones of each, which takes no branch.
func SortPage(levels *[PageSize + 1]int32) (order [PageSize + 1]int32) {
	var distinct [PageSize + 1]int32
	for i, level := range levels {
		distinct[i] = level&MaxLevel<<5 | int32(i)
	}
	if useAVX2 {
		sortPageAVX2(&distinct, &order)
		return order
	}
	for i, key := range distinct {
		var lower uint32
		for _, other := range &distinct {
			lower += uint32(other-key) >> 31
		}
		order[lower] = int32(i)
	}
	return order
}
