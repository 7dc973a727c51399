// Package balltree is the ball tree, an exact index for any metric. Pass [Ball]
// to [search.Using].
//
// Each node is a ball around one of its items, and is covered by the balls of
// its two children. A search skips a ball whose centre is farther from the
// query than its radius and the query's together. Centres are items, not means,
// so the items need no coordinates.
//
// Omohundro, "Five balltree construction algorithms", 1989. Moore, "The anchors
// hierarchy", 2000.
package balltree

import (
	"context"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/internal/ringtree"
	"github.com/fuzzy/fuzzy/search"
)

// Ball is the ball tree. A ball is halved across the line between two of its
// items that lie far apart.
type Ball struct{ search.TreeOptions }

// Build implements [search.Structure].
func (b Ball) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	return ringtree.Build(ctx, space, b.TreeOptions, ringtree.Rule{Rows: 3, Divide: divide})
}

func divide(g *ringtree.Group) ringtree.Division {
	fromCentre, isBucket := g.Ball()
	if isBucket {
		return ringtree.Division{Parts: 1}
	}
	along := g.Space.Row(int32(pivots.Farthest(fromCentre)))
	for member, fromOtherEnd := range g.Space.Row(int32(pivots.Farthest(along))) {
		along[member] -= fromOtherEnd
	}
	halves := ringtree.Between(along, ringtree.Cuts(along, 2))
	halves.Centres = make([]int32, halves.Parts)
	for half, members := range pivots.Members(halves.Part, halves.Parts) {
		halves.Centres[half] = members[pivots.Central(g.Space.Subset(members, 0), g.Rand)]
	}
	return halves
}
