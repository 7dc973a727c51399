// A ray that crosses a box also crosses one inside it with a chance in proportion
// to their surfaces. So the best cut has the least sum, over its two sides, of
// surface times work. Only cuts between a few bins on each axis are tried.
//
// Wald, "On fast construction of SAH-based bounding volume hierarchies", 2007.

package bvh

import (
	"context"
	"math"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/kernels/rays"
)

type divider struct {
	*grouping
	ctx  context.Context
	used atomic.Int32
}

const (
	// patience is the depth past which groups are halved, whatever it costs.
	patience = 64
	// sharedWork is the fewest triangles that are worth a goroutine.
	sharedWork = 4096
)

func divide(ctx context.Context, boxes []rays.Box, threads int) *grouping {
	d := &divider{grouping: &grouping{groups: make([]group, 2*len(boxes)), boxes: boxes}, ctx: ctx}
	d.used.Store(1)
	d.grow(new(rays.Bins), &d.groups[0], 0, len(boxes), 0, threads)
	d.groups = d.groups[:d.used.Load()]
	return d.grouping
}

func (d *divider) grow(bins *rays.Bins, g *group, start, end, depth, threads int) {
	boxes := d.boxes[start:end]
	var extent rays.Extent
	extent.Measure(boxes)
	*g = group{area: float32(extent.Around.Area()), first: int32(start), count: int32(len(boxes))}
	if len(boxes) <= rays.LeafSize || len(boxes) >= sharedWork && d.ctx.Err() != nil {
		return
	}
	count := min(rays.MaxBins, 6+len(boxes)/8)
	bins.Fill(boxes, &extent, count)
	middle := start + (leavesFor(len(boxes))/2)*rays.LeafSize
	if axis, bin := bestCut(bins, count); bin > 0 && depth < patience {
		middle = start + partition(boxes, bins, axis, bin)
	}
	g.first, g.count = d.used.Add(2)-2, 0
	left, right := &d.groups[g.first], &d.groups[g.first+1]
	if threads == 1 || len(boxes) < sharedWork {
		d.grow(bins, left, start, middle, depth+1, 1)
		d.grow(bins, right, middle, end, depth+1, 1)
		return
	}
	var other sync.WaitGroup
	share := min(max(1, threads*(middle-start)/len(boxes)), threads-1)
	other.Go(func() { d.grow(new(rays.Bins), left, start, middle, depth+1, share) })
	d.grow(bins, right, middle, end, depth+1, threads-share)
	other.Wait()
}

func leavesFor(triangles int) int { return int(uint(triangles+rays.LeafSize-1) / rays.LeafSize) }

// bestCut returns the first bin of the high side, or 0 if all centres are equal.
func bestCut(bins *rays.Bins, count int) (bestAxis, bestBin int) {
	var below, above [rays.MaxBins]float32
	best := uint64(math.MaxUint32) << 32 // a cost, then its cut
	for axis := range bins.Boxes {
		if boxes := bins.Boxes[axis][:count]; boxes[count-1][7] != 0 {
			sweep(&below, boxes, 0, 1)
			sweep(&above, boxes, count-1, -1)
			for bin := 1; bin < count; bin++ {
				best = min(best, uint64(math.Float32bits(below[bin-1]+above[bin]))<<32|uint64(axis<<8|bin))
			}
		}
	}
	return int(best >> 8 & 3), int(best & 0xff)
}

// sweep writes the cost of each run of bins that starts at one end.
func sweep(costs *[rays.MaxBins]float32, bins []rays.Box, at, step int) {
	const far = math.MaxInt32
	var x0, y0, z0, x1, y1, z1, count int32 = far, far, far, far, far, far, 0
	for ; uint(at) < uint(len(bins)); at += step {
		b := &bins[at]
		x0, y0, z0, x1, y1, z1 = min(x0, b[0]), min(y0, b[1]), min(z0, b[2]), min(x1, b[4]), min(y1, b[5]), min(z1, b[6])
		count -= b[7]
		x, y, z := int64(x0+x1), int64(y0+y1), int64(z0+z1)
		costs[at%rays.MaxBins] = float32(x*(y+z)+y*z) * float32(leavesFor(int(count)))
	}
}

// partition moves the boxes below a bin to the front, and returns their number.
func partition(boxes []rays.Box, bins *rays.Bins, axis, bin int) int {
	low := 0
	for i := range boxes {
		below := int(uint(bins.Of(&boxes[i], axis)-bin) >> (bits.UintSize - 1))
		boxes[i], boxes[low] = boxes[low], boxes[i]
		low += below
	}
	return low
}
