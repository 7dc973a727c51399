// Package bktree is the Burkhard-Keller tree, an exact index for any metric and
// the natural one for small whole distances. Pass [BK] to [search.Using].
//
// A Burkhard-Keller tree files each item under its distance from a pivot.
// A match within r of the query lies within r of the query's own distance
// from that pivot, so a search visits only those children.
//
// Burkhard and Keller, "Some approaches to best-match file searching", 1973.
package bktree

import (
	"context"
	"math"

	"github.com/fuzzy/fuzzy/internal/ringtree"
	"github.com/fuzzy/fuzzy/search"
)

// BK is the Burkhard-Keller tree. Neighbouring distances share a child while it
// fits a bucket; distances that are large or not whole are filed by ranges.
type BK struct{ search.TreeOptions }

// Build implements [search.Structure].
func (b BK) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	return ringtree.Build(ctx, space, b.TreeOptions, ringtree.Rule{Divide: divide})
}

const (
	maxDistance = 63 // the greatest that has a child of its own
	maxRanges   = 16
)

func divide(g *ringtree.Group) ringtree.Division {
	row := g.Pivot(g.Vantage())
	var counts [maxDistance + 1]int
	for _, distance := range row {
		if distance > maxDistance || float64(distance) != math.Trunc(float64(distance)) {
			return ringtree.Between(row, ringtree.Cuts(row, min(maxRanges, g.Len()/g.LeafSize+1)))
		}
		counts[int(distance)]++
	}
	var child [maxDistance + 1]int32
	last, filled := int32(0), 0
	for distance, count := range counts {
		if count > 0 && filled > 0 && filled+count > g.LeafSize {
			last, filled = last+1, 0
		}
		child[distance], filled = last, filled+count
	}
	part := make([]int32, len(row))
	for member, distance := range row {
		part[member] = child[int(distance)]
	}
	return ringtree.Division{Parts: int(last) + 1, Part: part}
}
