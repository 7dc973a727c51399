package rays

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

// chain returns a tree whose every box is the whole scene, so that a ray fills
// the stack. Its corners are on a coarse grid, so that hits tie.
func chain(random *rand.Rand, depth int) *Tree {
	t := &Tree{Nodes: make([]Node, depth), Depth: depth, Scale: 1}
	for i := range t.Nodes {
		node := &t.Nodes[i]
		for lane := range Width {
			leaf := Leaf{Count: LeafSize}
			for k := range 9 * LeafSize {
				leaf.Corners[k%3][k/3%3][k/9], leaf.IDs[k/9] = float64(random.IntN(5)-2)/2, random.Int32()
			}
			node.Children[lane], t.Leaves = LeafLink(len(t.Leaves)), append(t.Leaves, leaf)
			for axis := range 3 {
				node.Sides[axis][0][lane], node.Sides[axis][1][lane] = -1, 1
			}
		}
		if i+1 < depth {
			node.Children[0] = NodeLink(i + 1)
		}
	}
	return t
}

func TestTracingAgreesOnAllTiers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, depth := range []int{1, 2, maxDepth, maxDepth + 1} {
		tree, hits := chain(random, depth), 0
		for i := range 300 {
			var origin, direction [3]float64
			for axis := range origin {
				if origin[axis], direction[axis] = random.NormFloat64(), random.NormFloat64(); i%2 == 0 {
					origin[axis], direction[axis] = math.Round(origin[axis]), math.Round(direction[axis])
				}
			}
			limit := []float64{math.Inf(1), 1, 0}[i%3]
			want, wantT := tree.trace(kernels.Portable, &origin, &direction, limit, true)
			hits += min(1, want+1)
			for _, tier := range kernels.Supported() {
				got, gotT := tree.trace(tier, &origin, &direction, limit, true)
				some, _ := tree.trace(tier, &origin, &direction, limit, false)
				if got != want || gotT != wantT || (some >= 0) != (want >= 0) {
					t.Fatalf("%v: from %v along %v: got %d at %v and %d, want %d at %v", tier, origin, direction, got, gotT, some, want, wantT)
				}
			}
		}
		if hits < 20 {
			t.Errorf("only %d rays hit", hits)
		}
	}
}

func TestBinsAgreeOnAllTiers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	boxes := make([]Box, 500)
	for i := range boxes {
		for axis := range 2 {
			a, b := random.Int32N(2*Grid)-Grid, random.Int32N(2*Grid)-Grid
			boxes[i][axis], boxes[i][4+axis] = min(a, b), -max(a, b)
		}
	}
	var extents []Extent
	var bins []Bins
	for i, tier := range kernels.Supported() {
		extents, bins = append(extents, Extent{}), append(bins, Bins{})
		extents[i].measure(tier, boxes)
		bins[i].fill(tier, boxes, &extents[i], MaxBins)
	}
	if len(slices.Compact(extents)) != 1 || len(slices.Compact(bins)) != 1 || bins[0].Boxes[2][0][7] != -500 {
		t.Error("the tiers differ")
	}
}
