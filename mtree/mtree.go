// Package mtree is the M-tree, an exact index for any metric. Pass [M] to
// [search.Using] to load it in bulk, or to [search.NewMutable] to insert and
// delete.
//
// An M-tree is a B-tree of balls. An entry has a routing item, a radius that
// covers all beneath it, and its distance from the routing item above, which
// rules out many entries unmeasured. As in the PM-tree, an entry also keeps a
// ring around each of some global pivots, which cuts its ball far smaller.
//
// Ciaccia, Patella and Zezula, "M-tree: an efficient access method for
// similarity search in metric spaces", 1997. Skopal, Pokorný and Snášel,
// "PM-tree: pivoting metric tree for similarity search in multimedia
// databases", 2004.
package mtree

import (
	"context"
	"math/rand/v2"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/internal/ringtree"
	"github.com/fuzzy/fuzzy/search"
)

// M is the M-tree.
type M struct {
	search.TreeOptions
	Fanout int // the most entries in an inner node, at least 4; 0 means 32
}

func (m M) fanout() int {
	if m.Fanout <= 0 {
		return 32
	}
	return max(m.Fanout, 4)
}

// Build implements [search.Structure].
func (m M) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	return ringtree.Build(ctx, space, m.TreeOptions, ringtree.Rule{Rows: m.fanout(), GlobalRings: true, Divide: m.divide})
}

func (m M) divide(g *ringtree.Group) ringtree.Division {
	if _, isBucket := g.Ball(); isBucket {
		return ringtree.Division{Parts: 1}
	}
	room := g.LeafSize
	for room*(m.fanout()/2) < g.Len() {
		room *= m.fanout() / 2
	}
	centres, part := cluster(g.Space, g.Rand, room)
	return ringtree.Division{Parts: len(centres), Part: part, Centres: centres}
}

// cluster draws enough centres to be half full when each takes at most room
// items, and gives every item to the nearest that has room left.
func cluster(space *search.Space, random *rand.Rand, room int) (centres, part []int32) {
	centres = pivots.Sample(random, space.Len(), (2*space.Len()+room-1)/room)
	rows, sizes := make([][]float32, len(centres)), make([]int, len(centres))
	part, isCentre := make([]int32, space.Len()), make([]bool, space.Len())
	for i, centre := range centres {
		rows[i], sizes[i], part[centre], isCentre[centre] = space.Row(centre), 1, int32(i), true
	}
	for item := range part {
		if isCentre[item] {
			continue
		}
		best, least := 0, float32(2*search.Far)
		for i, row := range rows {
			if d := row[item]; d <= least && sizes[i] < room && (d < least || sizes[i] < sizes[best]) {
				best, least = i, d
			}
		}
		part[item] = int32(best)
		sizes[best]++
	}
	return centres, part
}
