package ringtree

import (
	"context"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// A draft is a node before the tree is laid out flat.
type draft[C bounds.Cell] struct {
	kind     Kind
	children []*draft[C]
	items    []int32 // of a leaf

	own, columns []*pivot
	globals      int
	table        []C
}

const (
	// maxStrikes is how many divisions on a path may leave nearly all in one
	// child. After that such a child is halved, as where all items are equally
	// far apart, so the depth stays logarithmic.
	maxStrikes = 12
	// pathPivots is how many of the pivots above it a leaf keeps distances to.
	pathPivots = 16
)

type grower[C bounds.Cell] struct {
	Rule
	space   *search.Space
	globals []column // numbered by item
}

// A task is a group and the node that it is to become.
type task[C bounds.Cell] struct {
	group *Group
	node  *draft[C]
}

// grow builds the nodes of a tree. With global pivots, the root holds just those.
func grow[C bounds.Cell](ctx context.Context, space *search.Space, options search.TreeOptions, rule Rule) (*draft[C], error) {
	b := &grower[C]{Rule: rule, space: space}
	root := &draft[C]{}
	all := &Group{Space: space, LeafSize: options.LeafSize, Centre: -1, Copies: 1, seed: options.Seed, items: make([]int32, space.Len())}
	for i := range all.items {
		all.items[i] = int32(i)
	}
	open := []task[C]{{all, root}}
	if options.GlobalPivots > 0 && space.Len() > 0 {
		for _, member := range pivots.Telling(space, pivots.NewRand(options.Seed), options.GlobalPivots) {
			all.Pivot(member)
		}
		open = b.branch(open[0], Division{Parts: 1})
		b.globals = all.columns
		top := open[0].group
		top.parent, top.Depth, top.strikes = nil, 0, 0
	}
	// Large groups share the threads row by row; small ones get a thread each.
	var small []task[C]
	for len(open) > 0 && ctx.Err() == nil {
		t := open[len(open)-1]
		if open = open[:len(open)-1]; t.group.Len() <= space.Len()/(4*space.Threads) {
			small = append(small, t)
		} else {
			open = append(open, b.step(t, space.Threads)...)
		}
	}
	return root, parallel.For(ctx, len(small), space.Threads, func(run *parallel.Run) error {
		for i := range run.All {
			b.finish(ctx, small[i])
			small[i] = task[C]{}
		}
		return nil
	})
}

func (b *grower[C]) finish(ctx context.Context, t task[C]) {
	for _, child := range b.step(t, 1) {
		if ctx.Err() == nil {
			b.finish(ctx, child)
		}
	}
}

// step builds one node, and returns its children.
func (b *grower[C]) step(t task[C], threads int) []task[C] {
	g := t.group
	small := g.Len() <= g.LeafSize
	switch {
	case g.Centre < 0 && (small || g.isEqual):
		b.leaf(t)
		return nil
	case g.stuck && g.strikes > maxStrikes && !small:
		halves := Division{Parts: 2, Part: make([]int32, g.Len())}
		for member := g.Len() / 2; member < g.Len(); member++ {
			halves.Part[member] = 1
		}
		return b.branch(t, halves)
	}
	rows := b.Rows
	if small {
		rows = 1
	}
	g.Space, g.Rand = b.space.Subset(g.items, rows), pivots.NewRand(g.seed)
	g.Space.Threads = threads
	division := b.Divide(g)
	g.Space = nil
	return b.branch(t, division)
}

// deal returns the members of each part.
func deal(g *Group, d Division) [][]int32 {
	isPivot := make([]bool, g.Len())
	for _, c := range g.columns {
		if c.member >= 0 {
			isPivot[c.member] = true
		}
	}
	parts := make([][]int32, d.Parts)
	for member := range int32(g.Len()) {
		switch {
		case isPivot[member]:
		case d.Part == nil:
			parts[0] = append(parts[0], member)
		case d.Part[member] == Both:
			parts[0], parts[1] = append(parts[0], member), append(parts[1], member)
		default:
			parts[d.Part[member]] = append(parts[d.Part[member]], member)
		}
	}
	return parts
}

func (b *grower[C]) branch(t task[C], d Division) (children []task[C]) {
	g, n := t.group, t.node
	parts, stored := deal(g, d), 0
	for _, members := range parts {
		stored += len(members)
	}
	var ringed [][]int32 // for each child, the members that its rings must hold
	for part, members := range parts {
		if len(members) == 0 && d.Kind == Rings && d.Parts > 1 {
			continue
		}
		child := g.child(members, part)
		child.Copies = g.Copies * max(1, float64(stored)/float64(g.Len()))
		if d.Centres != nil {
			if at, ok := slices.BinarySearch(members, d.Centres[part]); ok {
				child.Centre = int32(at)
			}
		}
		switch d.Kind {
		case Cells:
			// A search skips the pivot of a cell that it has ruled out.
			if child.cell = &g.columns[part]; child.cell.member >= 0 {
				members = append(slices.Clip(members), child.cell.member)
			}
		case Overlap:
			members = slices.DeleteFunc(slices.Clone(members), func(m int32) bool { return d.Part[m] == Both })
		}
		ringed = append(ringed, members)
		children = append(children, task[C]{child, &draft[C]{}})
		n.children = append(n.children, children[len(children)-1].node)
	}
	n.kind = d.Kind
	b.fillRings(t, ringed, children)
	return children
}

func (g *Group) child(members []int32, part int) *Group {
	child := &Group{
		Depth: g.Depth + 1, LeafSize: g.LeafSize, Centre: -1,
		items: search.Reorder(g.items, members), parent: g, inParent: members,
		strikes: g.strikes, stuck: len(members) > g.Len()/8*7, seed: pivots.Scramble(pivots.Scramble(g.seed) + uint64(part)),
	}
	if child.stuck {
		child.strikes++
	}
	return child
}

func (b *grower[C]) fillRings(t task[C], ringed [][]int32, children []task[C]) {
	g, n := t.group, t.node
	var rows [][]float32
	if b.GlobalRings {
		n.globals = len(b.globals)
		for _, c := range b.globals {
			rows = append(rows, search.Reorder(c.row, g.items))
		}
	}
	for _, c := range g.columns {
		rows, n.columns = append(rows, c.row), append(n.columns, c.pivot)
		if c.member >= 0 {
			n.own = append(n.own, c.pivot)
		}
	}
	size := len(rows) * len(ringed)
	n.table = make([]C, 2*size)
	for j, row := range rows {
		for i, members := range ringed {
			// Distances are not negative, so their bits compare as they do.
			low, high := math.Float32bits(search.Far), uint32(0)
			for _, member := range members {
				bits := math.Float32bits(row[member]) &^ (1 << 31)
				low, high = min(low, bits), max(high, bits)
			}
			at := j*len(ringed) + i
			n.table[at] = pivots.Cell[C](float64(math.Float32frombits(low)))
			n.table[size+at] = pivots.Cell[C](float64(math.Float32frombits(high)))
			if high == 0 && n.kind != Overlap {
				children[i].group.isEqual = true
			}
		}
	}
}

// leaf stores the items' distances to the global pivots and to the last few above.
func (b *grower[C]) leaf(t task[C]) {
	g, n := t.group, t.node
	n.kind, n.items, n.globals = Leaf, g.items, len(b.globals)
	n.table = make([]C, 0, g.Len()*(len(b.globals)+min(pathPivots, g.Depth)))
	gathered := make([]float32, g.Len())
	add := func(row []float32, at []int32) {
		for i, member := range at {
			gathered[i] = row[member]
		}
		start := len(n.table)
		n.table = slices.Grow(n.table, len(at))[:start+len(at)]
		pivots.Store(n.table[start:], gathered)
	}
	for _, c := range b.globals {
		add(c.row, g.items)
	}
	if g.Len() == 0 {
		return
	}
	members := g.inParent
	for above := g.parent; above != nil; above = above.parent {
		for _, c := range above.columns {
			if len(n.columns) == pathPivots {
				return
			}
			// A ring of one distance has told the search all that the column would.
			varies := slices.ContainsFunc(members, func(m int32) bool { return c.row[m] != c.row[members[0]] })
			if c.member >= 0 && varies {
				add(c.row, members)
				n.columns = append(n.columns, c.pivot)
			}
		}
		if above.parent != nil {
			members = search.Reorder(above.inParent, members)
		}
	}
}
