// Package covertree is the cover tree, an exact index for any metric. Pass
// [Cover] to [search.Using] to build it in one batch, or use a [Tree] to insert
// and delete.
//
// Every node is an item with a scale. Its children lie within that scale of it,
// and more than the next smaller scale from each other, so each level is an
// even net over the items beneath. This is the simplified form, with one node
// for each item and the true radius of each subtree. A batch puts every item
// beneath the nearest of the children that it could go to.
//
// Beygelzimer, Kakade and Langford, "Cover trees for nearest neighbor", 2006.
// Izbicki and Shelton, "Faster cover trees", 2015.
package covertree

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/internal/ringtree"
	"github.com/fuzzy/fuzzy/search"
)

// Cover is the cover tree.
type Cover struct {
	search.TreeOptions
	Base float64 // the ratio of one scale to the next, from 1.1 to 4; 0 means 1.3
}

// maxChildren bounds the work where nearly all items are equally far apart, and
// one net would take them all. The children of a full node may keep its scale.
const maxChildren = 32

func (c Cover) base() float64 {
	if !(c.Base > 0) {
		return 1.3
	}
	return min(max(c.Base, 1.1), 4)
}

// scale returns the least power of the base that is not below a distance.
func (c Cover) scale(distance float64) float64 {
	if distance == 0 {
		return 0
	}
	level := math.Floor(math.Log(distance) / math.Log(c.base()))
	for math.Pow(c.base(), level) < distance {
		level++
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
	centres, nearest := net(g.Space, g.Rand, g.Centre, c.scale(float64(slices.Max(row)))/c.base())
	return ringtree.Division{Parts: len(centres), Part: nearest.Part, Centres: centres}
}

// net picks random items other than parent, each more than apart from those
// before it, until every item is that near to one or the node is full.
func net(space *search.Space, random *rand.Rand, parent int32, apart float64) (centres []int32, nearest *pivots.Nearest) {
	nearest = pivots.NewNearest(space.Len())
	for _, item := range pivots.Sample(random, space.Len(), space.Len()) {
		if item != parent && float64(nearest.Distance[item]) > apart {
			nearest.Add(space.Row(item))
			if centres = append(centres, item); len(centres) == maxChildren {
				break
			}
		}
	}
	return centres, nearest
}
