package mtree

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// A tree is an M-tree that changes in place. All items are in its leaves, which
// lie at one depth; routing items are copies, and may have been deleted.
type tree struct {
	M
	space   *search.Space
	random  *rand.Rand
	root    *entry   // it has no routing item
	leafOf  []*entry // by item; nil once deleted
	globals []int32
	size    int
}

// An entry is a ball and the node beneath it, or else a single item.
type entry struct {
	item     int32
	height   int32 // 0 for an item, 1 for a leaf
	toParent float64
	radius   float64
	rings    []ring // around each global pivot
	parent   *entry
	children []*entry
}

type ring = bounds.Window[float32]

// pivotsAt is the size at which a growing tree picks its global pivots.
const pivotsAt = 1024

// Load implements [search.Loader]. LeafSize is at least 4, and 0 means Fanout.
func (m M) Load(ctx context.Context, space *search.Space) (search.MutableTree, error) {
	if m.LeafSize <= 0 {
		m.LeafSize = m.fanout()
	}
	m.LeafSize = max(m.LeafSize, 4)
	t := &tree{M: m, space: space, random: pivots.NewRand(m.Seed), root: &entry{height: 1}, leafOf: make([]*entry, space.Len()), size: space.Len()}
	room := m.LeafSize
	for ; room < space.Len(); room *= m.fanout() / 2 {
		t.root.height++
	}
	t.load(ctx, t.root, pivots.Sample(t.random, t.size, t.size), room)
	if ctx.Err() == nil {
		t.pickGlobals()
	}
	return t, nil
}

// load puts items, at most room, beneath an entry.
func (t *tree) load(ctx context.Context, e *entry, items []int32, room int) {
	if e.height == 1 {
		for _, item := range items {
			t.adopt(e, &entry{item: item})
		}
		return
	}
	room /= t.fanout() / 2
	centres, part := cluster(t.space.Subset(items, t.fanout()), t.random, room)
	for i, members := range pivots.Members(part, len(centres)) {
		if ctx.Err() != nil {
			return
		}
		child := &entry{item: items[centres[i]], height: e.height - 1}
		t.load(ctx, child, search.Reorder(items, members), room)
		child.radius = float64(slices.Max(t.space.Subset(append([]int32{child.item}, search.Reorder(items, members)...), 0).Row(0)))
		t.adopt(e, child)
	}
}

// pickGlobals picks the global pivots, and measures every ring.
func (t *tree) pickGlobals() {
	count := t.GlobalPivots
	if count == 0 {
		// More items are expected, so they get the pivots of a large tree.
		if count = pivots.TakeSurvey(t.space, t.random).GlobalPivots(math.MaxInt); t.space.Len() < pivotsAt {
			return
		}
	}
	t.globals = pivots.Telling(t.space, t.random, max(count, 0))
	rows := make([][]float32, len(t.globals))
	for i, pivot := range t.globals {
		rows[i] = t.space.Row(pivot)
	}
	var measure func(e *entry)
	measure = func(e *entry) {
		e.rings = make([]ring, len(rows))
		if e.height == 0 {
			for i, row := range rows {
				e.rings[i] = ring{Low: row[e.item], High: row[e.item]}
			}
			return
		}
		for _, child := range e.children {
			measure(child)
		}
		e.fitRings()
	}
	measure(t.root)
}

func (t *tree) capacity(e *entry) int {
	if e.height == 1 {
		return t.LeafSize
	}
	return t.fanout()
}

// adopt makes child a child of e, and measures its distance to e's routing item.
func (t *tree) adopt(e, child *entry) {
	child.parent, child.toParent, e.children = e, 0, append(e.children, child)
	if e != t.root {
		child.toParent = t.space.Distance(e.item, child.item)
	}
	if child.height == 0 {
		t.leafOf[child.item] = e
	}
}

// fit shrinks an entry to what its children show that it needs.
func (e *entry) fit() {
	radius := 0.0
	for _, child := range e.children {
		radius = max(radius, child.toParent+child.radius)
	}
	e.radius = min(e.radius, radius)
	e.fitRings()
}

func (e *entry) fitRings() {
	for i := range e.rings {
		e.rings[i] = ring{Low: search.Far}
	}
	for _, child := range e.children {
		e.widenRings(child)
	}
}

func (e *entry) widenRings(child *entry) {
	for i, r := range child.rings {
		e.rings[i] = ring{Low: min(e.rings[i].Low, r.Low), High: max(e.rings[i].High, r.High)}
	}
}

func (t *tree) Insert(item int32) {
	e := &entry{item: item, rings: make([]ring, len(t.globals))}
	for i, pivot := range t.globals {
		distance := float32(t.space.Distance(item, pivot))
		e.rings[i] = ring{Low: distance, High: distance}
	}
	t.leafOf, t.size = append(t.leafOf, nil), t.size+1
	if t.place(e); len(t.leafOf) == pivotsAt {
		t.pickGlobals()
	}
}

// place puts an item in the nearest ball that covers it or, if none does, in
// the one that must grow least.
func (t *tree) place(item *entry) {
	at := t.root
	for at.height > 1 {
		var best *entry
		growth, nearest := math.Inf(1), math.Inf(1)
		for _, child := range at.children {
			distance := t.space.Distance(item.item, child.item)
			if g := max(distance-child.radius, 0); g < growth || g == growth && distance < nearest {
				best, growth, nearest = child, g, distance
			}
		}
		best.radius = max(best.radius, nearest)
		best.widenRings(item)
		at = best
	}
	t.adopt(at, item)
	for len(at.children) > t.capacity(at) {
		at = t.split(at)
	}
}

// split replaces an overfull entry by two, and returns their parent.
func (t *tree) split(e *entry) *entry {
	parent := e.parent
	if e == t.root {
		parent = &entry{height: e.height + 1, rings: e.rings}
		t.root = parent
	} else {
		parent.disown(e)
	}
	items := make([]int32, len(e.children))
	for i, child := range e.children {
		items[i] = child.item
	}
	subset, rows := t.space.Subset(items, len(items)), make([][]float32, len(items))
	subset.Threads = 1
	for i := range rows {
		rows[i] = subset.Row(int32(i))
	}
	a, b := promote(e.children, rows)
	order := pivots.Sample(t.random, len(items), len(items))
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(rows[a][i]-rows[b][i], rows[a][j]-rows[b][j]) })
	// Each child goes to the nearer, except to give both at least a third.
	cut := len(order) / 3
	for len(order)-cut > len(order)/3 && rows[a][order[cut]] < rows[b][order[cut]] {
		cut++
	}
	for side, members := range [][]int32{order[:cut], order[cut:]} {
		half := &entry{item: items[[]int{a, b}[side]], height: e.height, radius: math.Inf(1), rings: make([]ring, len(t.globals))}
		for _, member := range members {
			t.adopt(half, e.children[member])
		}
		half.fit()
		t.adopt(parent, half)
	}
	return parent
}

// promote returns the two children that, as routing items, need the smallest radius.
func promote(children []*entry, rows [][]float32) (a, b int) {
	a, least := 1, math.Inf(1)
	for i := range rows {
		for j := range i {
			radius := 0.0
			for k := 0; k < len(rows) && radius < least; k++ {
				radius = max(radius, float64(min(rows[i][k], rows[j][k]))+children[k].radius)
			}
			if radius < least {
				a, b, least = i, j, radius
			}
		}
	}
	return a, b
}

func (e *entry) disown(child *entry) {
	e.children = slices.DeleteFunc(e.children, func(c *entry) bool { return c == child })
}

// Delete dissolves a leaf that falls below a quarter full, and places its items anew.
func (t *tree) Delete(item int32) {
	leaf := t.leafOf[item]
	t.leafOf[item], t.size = nil, t.size-1
	leaf.children = slices.DeleteFunc(leaf.children, func(c *entry) bool { return c.item == item })
	var orphans []*entry
	if leaf != t.root && len(leaf.children) < t.LeafSize/4 {
		orphans, leaf.children = leaf.children, nil
	}
	for e := leaf; e != t.root; e = e.parent {
		if e.fit(); len(e.children) == 0 {
			e.parent.disown(e)
		}
	}
	for t.root.height > 1 && len(t.root.children) == 1 {
		t.root = t.root.children[0]
		t.root.parent = nil
	}
	if len(t.root.children) == 0 {
		t.root.height = 1
	}
	for _, orphan := range orphans {
		t.place(orphan)
	}
}
