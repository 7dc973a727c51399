// Package disks finds the points of a block of a grid that lie near a place, for
// Poisson-disk sampling.
package disks

import "github.com/fuzzy/fuzzy/kernels"

// A Point is what a cell holds. In an empty one it is infinite.
type Point struct{ X, Y float64 }

// Side is the number of rows and of columns in a block.
const Side = 5

// Within sets bit 8·row + column for each point whose squared distance from the
// centre is below limit. The block's rows start stride cells apart.
func Within(block []Point, stride int, centre Point, limit float64) uint64 {
	return within(kernels.Active(), block, stride, centre, limit)
}

func within(tier kernels.Tier, block []Point, stride int, centre Point, limit float64) (set uint64) {
	if _ = block[(Side-1)*stride:][Side-1]; tier >= kernels.AVX2 {
		return withinAVX2(&block[0].X, stride, centre.X, centre.Y, limit)
	}
	for row := range Side {
		for column, p := range block[row*stride:][:Side] {
			var near uint64
			if dx, dy := p.X-centre.X, p.Y-centre.Y; float64(dx*dx)+float64(dy*dy) < limit {
				near = 1
			}
			set |= near << (8*row + column)
		}
	}
	return set
}
