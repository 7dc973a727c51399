// Package vptree holds the trees that cut space into shells around a vantage
// point: the VP-tree, the MVP-tree and the post-office tree. All are exact, for
// any metric; pass one to [search.Using].
//
// A match within r of the query lies within r of the query's own distance from
// the vantage point, so a search enters only the shells that come that close.
//
// Yianilos, "Data structures and algorithms for nearest neighbor search in
// general metric spaces", 1993. Bozkaya and Ozsoyoglu, "Distance-based indexing
// for high-dimensional metric spaces", 1997.
package vptree

import (
	"context"
	"math"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/internal/ringtree"
	"github.com/fuzzy/fuzzy/search"
)

// VP is the vantage-point tree: each node parts the nearer half of its items
// from the farther.
type VP struct{ search.TreeOptions }

// Build implements [search.Structure].
func (v VP) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	return ringtree.Build(ctx, space, v.TreeOptions, ringtree.Rule{Divide: func(g *ringtree.Group) ringtree.Division {
		return shells(g, 1, 2)
	}})
}

// MVP is the multi-vantage-point tree: a node is several levels of a VP-tree,
// and all shells of one level share the next level's vantage point.
type MVP struct {
	search.TreeOptions
	Vantages int // vantage points in a node; 0 means 2
	Shells   int // shells around each; 0 means 3
}

// Build implements [search.Structure].
func (m MVP) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	if m.Vantages <= 0 {
		m.Vantages = 2
	}
	if m.Shells < 2 {
		m.Shells = 3
	}
	return ringtree.Build(ctx, space, m.TreeOptions, ringtree.Rule{Rows: m.Vantages, Divide: func(g *ringtree.Group) ringtree.Division {
		return shells(g, m.Vantages, m.Shells)
	}})
}

// shells cuts a group around one vantage point, each shell around the next, and
// so on while the shells are too large for leaves.
func shells(g *ringtree.Group, vantages, each int) ringtree.Division {
	vantage := g.Vantage()
	row := g.Pivot(vantage)
	all := ringtree.Between(row, ringtree.Cuts(row, each))
	used := map[int32]bool{vantage: true}
	for range vantages - 1 {
		if vantage = g.Vantage(); used[vantage] || g.Len()/all.Parts <= g.LeafSize {
			break
		}
		used[vantage] = true
		all = subdivide(all, g.Pivot(vantage), each)
	}
	return all
}

func subdivide(d ringtree.Division, row []float32, each int) ringtree.Division {
	members := pivots.Members(d.Part, d.Parts)
	d.Parts = 0
	for _, shell := range members {
		distances := search.Reorder(row, shell)
		inner := ringtree.Between(distances, ringtree.Cuts(distances, each))
		for i, member := range shell {
			d.Part[member] = int32(d.Parts) + inner.Part[i]
		}
		d.Parts += inner.Parts
	}
	return d
}

// PostOffice is a VP-tree whose two shells overlap, so that a search of a small
// radius enters only one. Overlap multiplies from level to level; once a path
// has spent its budget, the nodes beneath do without.
type PostOffice struct {
	search.TreeOptions
	// Overlap is how far each shell reaches into the other. 0 fits it to each
	// node, so that about a tenth of the items are shared.
	Overlap float64
	// Budget is the most slots that the tree takes for each item; 0 means 2.
	Budget float64
}

// Build implements [search.Structure].
func (p PostOffice) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	if !(p.Budget > 0) {
		p.Budget = 2
	}
	p.Budget = min(p.Budget, search.MaxItems/float64(space.Len()))
	return ringtree.Build(ctx, space, p.TreeOptions, ringtree.Rule{Divide: p.divide})
}

func (p PostOffice) divide(g *ringtree.Group) ringtree.Division {
	vantage := g.Vantage()
	row := g.Pivot(vantage)
	cuts := ringtree.Cuts(row, 2)
	plain := ringtree.Between(row, cuts)
	if len(cuts) == 0 {
		return plain
	}
	low, high := cuts[0]-float32(p.Overlap), cuts[0]+float32(p.Overlap)
	if !(p.Overlap > 0) {
		low, high = middle(row, cuts[0])
	}
	shared := ringtree.Division{Kind: ringtree.Overlap, Parts: 2, Part: ringtree.Between(row, []float32{low, high}).Part}
	var sizes [3]int
	for member, band := range shared.Part {
		if int32(member) != vantage {
			sizes[band]++
		}
		shared.Part[member] = [3]int32{0, ringtree.Both, 1}[band]
	}
	tooCostly := g.Copies*float64(g.Len()+sizes[1]) > p.Budget*float64(g.Len())
	if tooCostly || sizes[1] == 0 || min(sizes[0], sizes[2]) <= g.Len()/8 {
		return plain
	}
	return shared
}

// middle returns a band, above low and up to high, that holds the median and
// about a tenth of the row.
func middle(row []float32, median float32) (low, high float32) {
	low, high = -1, math.MaxFloat32
	for _, cut := range ringtree.Cuts(row, 20) {
		if cut < median {
			low = cut
		} else if cut > median {
			return low, cut
		}
	}
	return low, high
}
