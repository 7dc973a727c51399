// Package gnat holds the trees that give each item to the nearest of a node's
// pivots: the gH-tree, the mB-tree and GNAT. All are exact, for any metric;
// pass one to [search.Using].
//
// An item that is no nearer to pivot b than to pivot a lies at least
// (d(q,a)-d(q,b))/2 from a query q. Each node also keeps the least and the
// greatest distance from every pivot to every cell, which often tells more.
//
// Uhlmann, "Satisfying general proximity/similarity queries with metric trees",
// 1991. Noltemeier, Verbarg and Zirkelbach, "Monotonous bisector* trees", 1992.
// Brin, "Near neighbor search in large metric spaces", 1995.
package gnat

import (
	"context"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/internal/ringtree"
	"github.com/fuzzy/fuzzy/search"
)

// candidates is how many random members are drawn for each pivot that is picked.
const candidates = 3

// GNAT is the geometric near-neighbour access tree. A node's pivots are picked
// farthest first, among three times as many random items.
type GNAT struct {
	search.TreeOptions
	Degree int // the most pivots in a node; 0 means 32
}

// Build implements [search.Structure].
func (t GNAT) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	if t.Degree < 2 {
		t.Degree = 32
	}
	return ringtree.Build(ctx, space, t.TreeOptions, ringtree.Rule{Rows: t.Degree, Divide: t.divide})
}

func (t GNAT) divide(g *ringtree.Group) ringtree.Division {
	degree := min(t.Degree, 2*g.Len()/g.LeafSize)
	for _, member := range pivots.Separated(g.Space, g.Rand, degree, candidates*degree) {
		g.Pivot(member)
	}
	return g.Cells()
}

// GH is the generalised-hyperplane tree: each node has two pivots of its own.
type GH struct{ search.TreeOptions }

// Build implements [search.Structure].
func (t GH) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	return GNAT{t.TreeOptions, 2}.Build(ctx, space)
}

// MB is the monotonous bisector tree: a gH-tree whose nodes inherit one pivot
// from their parents, so that a search measures once in each.
type MB struct{ search.TreeOptions }

// Build implements [search.Structure].
func (t MB) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	return ringtree.Build(ctx, space, t.TreeOptions, ringtree.Rule{Divide: bisect})
}

func bisect(g *ringtree.Group) ringtree.Division {
	inherited := g.Inherit()
	if inherited == nil {
		return GNAT{Degree: 2}.divide(g)
	}
	drawn := pivots.Sample(g.Rand, g.Len(), candidates)
	g.Pivot(drawn[pivots.Farthest(search.Reorder(inherited, drawn))])
	return g.Cells()
}
