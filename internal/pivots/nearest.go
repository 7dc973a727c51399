package pivots

import (
	"math"
	"slices"
)

// Nearest finds the nearest of several centres for each member. Ties are spread
// evenly, or equidistant items would all fall to one centre.
type Nearest struct {
	Part     []int32
	Distance []float32
	ties     []uint32
	centres  int32
}

// NewNearest starts with no centre.
func NewNearest(members int) *Nearest {
	return &Nearest{Part: make([]int32, members), Distance: slices.Repeat([]float32{math.MaxFloat32}, members), ties: make([]uint32, members)}
}

// Add takes the distances from one more centre.
func (n *Nearest) Add(row []float32) {
	for member, distance := range row {
		switch {
		case distance > n.Distance[member]:
		case distance < n.Distance[member]:
			n.Part[member], n.Distance[member], n.ties[member] = n.centres, distance, 1
		default:
			n.ties[member]++
			if Scramble(uint64(member)<<32|uint64(n.centres))>>32*uint64(n.ties[member])>>32 == 0 {
				n.Part[member] = n.centres
			}
		}
	}
	n.centres++
}

// Scramble is the output function of SplitMix64.
func Scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Members returns the members of each part, in order.
func Members(part []int32, parts int) [][]int32 {
	members := make([][]int32, parts)
	for member, p := range part {
		members[p] = append(members[p], int32(member))
	}
	return members
}
