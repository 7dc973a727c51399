// Package ringtree is the one shape and the one search behind every metric tree.
//
// A node names some pivots, and keeps a table: for each pivot and each child,
// the ring that holds the child's items.
//
//	           child 0   child 1   child 2
//	pivot a     0..3      4..4      5..9
//	pivot b     2..8      1..6      3..7
//
// A search measures the query against the pivots, and enters only the children
// whose every ring comes within its radius. A leaf is the same with single
// items for children, and pivots that were measured on the way down. The trees
// differ in how they pick pivots and divide items: that is their [Rule]. Rings
// are measured, never assumed, so no rule can lose a match.
package ringtree

import (
	"context"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// A Kind says what is known of a node's children beyond their rings.
type Kind int32

const (
	// Rings is a node of which nothing more is known.
	Rings Kind = iota
	// Cells has a child for each pivot, of the items nearest to that pivot.
	Cells
	// Overlap has two children that both hold the items between their rings.
	Overlap
	// Leaf holds items.
	Leaf
)

// A tree has all pivots in its first slots, the global ones foremost, and then
// the leaves from left to right. Nodes are numbered level by level.
type tree struct {
	nodes        []node
	columns      []int32   // the slots of the nodes' pivots, end to end
	reaches      []float32 // for each pivot, the distance to the farthest item of its node
	globals      int32
	pivots.Cells // the tables; an inner node has its lows, then its highs
}

type node struct {
	own     search.Span // the pivots first measured here, which are its last columns
	columns search.Span // after the global pivots, if it uses them
	rows    search.Span // nodes, or the slots of a leaf
	globals int32
	kind    Kind
	table   int64
}

func (n *node) width() int { return int(n.globals) + n.columns.Len() }

func tableOf[C bounds.Cell](n *node, cells []C) bounds.Table[C] {
	t := bounds.Table[C]{Low: cells[n.table:], High: cells[n.table:], Rows: n.rows.Len()}
	if n.kind != Leaf {
		t.High = t.Low[n.width()*t.Rows:]
	}
	return t
}

func (t *tree) Sections(s *search.Sections) {
	search.Section(s, &t.nodes)
	search.Section(s, &t.columns)
	search.Section(s, &t.reaches)
	search.Value(s, &t.globals)
	t.Cells.Sections(s)
}

// Build is [search.Structure.Build] for the tree of a rule.
func Build(ctx context.Context, space *search.Space, options search.TreeOptions, rule Rule) (search.Tree, []int32, error) {
	survey := pivots.TakeSurvey(space, pivots.NewRand(options.Seed))
	if options.GlobalPivots == 0 {
		options.GlobalPivots = survey.GlobalPivots(space.Len())
	}
	if options.LeafSize <= 0 {
		options.LeafSize = leafSize(space, options.GlobalPivots > 0)
	}
	t := &tree{}
	var order []int32
	err := t.Fill(space, survey, func(cells *[]uint8) (err error) {
		order, err = layOut(ctx, t, cells, space, options, rule)
		return err
	}, func(cells *[]float32) (err error) {
		order, err = layOut(ctx, t, cells, space, options, rule)
		return err
	})
	return t, order, err
}

// leafSize is larger the less an item in a bucket costs beside a node: lanes
// measure it cheaply, and global pivots mostly rule it out.
func leafSize(space *search.Space, globalPivots bool) int {
	size := 64
	if space.Traits.Lanes {
		size *= 4
	}
	if globalPivots {
		size *= 8
	}
	return min(size, max(space.Len()/32, 16))
}

func layOut[C bounds.Cell](ctx context.Context, t *tree, cells *[]C, space *search.Space, options search.TreeOptions, rule Rule) ([]int32, error) {
	root, err := grow[C](ctx, space, options, rule)
	if err != nil {
		return nil, err
	}
	*t = tree{}
	order := make([]int32, 0, space.Len())
	slots := map[*pivot]int32{}
	drafts, size := []*draft[C]{root}, 0
	for at := 0; at < len(drafts); at++ {
		d := drafts[at]
		n := node{kind: d.kind, globals: int32(d.globals), table: int64(size)}
		n.own = spanOf(len(order), len(d.own))
		for _, p := range d.own {
			slots[p] = int32(len(order))
			order, t.reaches = append(order, p.item), append(t.reaches, p.reach)
		}
		n.columns = spanOf(len(t.columns), len(d.columns))
		for _, p := range d.columns {
			t.columns = append(t.columns, slots[p])
		}
		n.rows = spanOf(len(drafts), len(d.children))
		drafts, size = append(drafts, d.children...), size+len(d.table)
		t.nodes, t.globals = append(t.nodes, n), max(t.globals, n.globals)
	}
	*cells = make([]C, 0, size+bounds.Block)
	for _, d := range drafts {
		*cells = append(*cells, d.table...)
	}
	*cells = (*cells)[:cap(*cells)]
	t.descend(0, 0, func(at int32, _ int) {
		if n := &t.nodes[at]; n.kind == Leaf {
			n.rows = spanOf(len(order), len(drafts[at].items))
			order = append(order, drafts[at].items...)
		}
	})
	return order, nil
}

func spanOf(start, length int) search.Span {
	return search.Span{Start: int32(start), End: int32(start + length)}
}

// descend visits a node, then those beneath it from left to right.
func (t *tree) descend(at int32, depth int, visit func(at int32, depth int)) {
	visit(at, depth)
	if n := &t.nodes[at]; n.kind != Leaf {
		for child := n.rows.Start; child < n.rows.End; child++ {
			t.descend(child, depth+1, visit)
		}
	}
}

// Regions implements [search.Divider].
func (t *tree) Regions() []search.Region {
	if len(t.Bytes) > 0 {
		return regions(t, t.Bytes)
	}
	return regions(t, t.Floats)
}

func regions[C bounds.Cell](t *tree, cells []C) []search.Region {
	all := make([]search.Region, len(t.nodes))
	all[0].Parent = -1
	for at := range t.nodes {
		n, region := &t.nodes[at], &all[at]
		for _, slot := range slotsOf(n.own) {
			region.Pivots = append(region.Pivots, search.Ring{Centre: int(slot), Outer: float64(t.reaches[slot])})
		}
		table := tableOf(n, cells)
		for i, row := range slotsOf(n.rows) {
			if n.kind == Leaf {
				region.Items = append(region.Items, int(row))
				continue
			}
			child := &all[row]
			child.Parent, child.Depth = at, region.Depth+1
			for j, slot := range t.columns[n.columns.Start:n.columns.End] {
				low, high := ringOf(n, table, int(n.globals)+j, i)
				ring := search.Ring{Centre: int(slot), Inner: float64(low), Outer: float64(high)}
				if bounds.IsByte[C]() && high == pivots.Cell[C](search.Far) {
					ring.Outer = search.Far
				}
				child.Rings = append(child.Rings, ring)
			}
		}
	}
	return all
}

// ringOf returns the ring around a pivot that holds all the items of a row.
func ringOf[C bounds.Cell](n *node, t bounds.Table[C], column, row int) (low, high C) {
	low, high = t.Low[column*t.Rows+row], t.High[column*t.Rows+row]
	if n.kind == Overlap {
		// The shared items lie between the two rings.
		return min(low, t.High[0]), max(high, t.Low[1])
	}
	return low, high
}
