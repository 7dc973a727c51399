// Package covertree is the cover tree, an exact index for any metric. Pass
// [Cover] to [search.Using] to build it in one batch, or to
// [search.NewMutable] to insert and delete.
//
// Every node is an item, and covers all beneath it within a radius that is a
// power of the base: one step less than it takes to reach its parent. No child
// is within the cover of an earlier one, so the children form an even net at
// each scale. This is the simplified form, with one node for each item and the
// true radius of each subtree. An item goes to the nearest child that covers it.
//
// Beygelzimer, Kakade and Langford, "Cover trees for nearest neighbor", 2006.
// Izbicki and Shelton, "Faster cover trees", 2015.
package covertree

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/internal/ringtree"
	"github.com/fuzzy/fuzzy/search"
)

// Cover is the cover tree.
type Cover struct {
	search.TreeOptions
	Base float64 // the ratio of one scale to the next, from 1.1 to 4; 0 means 1.3
}

// maxChildren bounds the work of [Cover.Build] where nearly all items are
// equally far apart, and one net would take them all. The children of a full
// node take the rest, beyond their covers.
const maxChildren = 32

func (c Cover) base() float64 {
	if !(c.Base > 0) {
		return 1.3
	}
	return min(max(c.Base, 1.1), 4)
}

// cover returns the cover of a child so far from its parent: the greatest power
// of the base below that distance.
func (c Cover) cover(toParent float64) float64 {
	if toParent == 0 {
		return 0
	}
	level := math.Ceil(math.Log(toParent) / math.Log(c.base()))
	for math.Pow(c.base(), level) >= toParent {
		level--
	}
	return math.Pow(c.base(), level)
}

// Build implements [search.Structure].
func (c Cover) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	return ringtree.Build(ctx, space, c.TreeOptions, ringtree.Rule{Rows: maxChildren, Divide: c.divide})
}

func (c Cover) divide(g *ringtree.Group) ringtree.Division {
	row, isBucket := g.Ball()
	if isBucket {
		return ringtree.Division{Parts: 1}
	}
	nearest := pivots.NewNearest(g.Len())
	var centres []int32
	for centre, fromCentre := range c.net(g.Space, g.Rand, g.Centre, row) {
		nearest.Add(fromCentre)
		if centres = append(centres, centre); len(centres) == maxChildren {
			break
		}
	}
	return ringtree.Division{Parts: len(centres), Part: nearest.Part, Centres: centres}
}

// net yields the children of parent, each with its distances: in random order,
// every other item that none before it covers.
func (c Cover) net(space *search.Space, random *rand.Rand, parent int32, fromParent []float32) iter.Seq2[int32, []float32] {
	return func(yield func(int32, []float32) bool) {
		covered := make([]bool, space.Len())
		for _, item := range pivots.Sample(random, space.Len(), space.Len()) {
			if item == parent || covered[item] {
				continue
			}
			row, cover := space.Row(item), c.cover(float64(fromParent[item]))
			for other, distance := range row {
				covered[other] = covered[other] || float64(distance) <= cover
			}
			if !yield(item, row) {
				return
			}
		}
	}
}
