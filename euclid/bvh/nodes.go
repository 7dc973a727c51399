package bvh

import (
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/rays"
)

// A grouping is the binary tree that a builder makes, with its root first.
type grouping struct {
	groups []group
	boxes  []rays.Box
	plans  []plan // by group
}

// A group is count boxes from first or, if count is 0, two groups from first.
type group struct {
	area         float32
	first, count int32
}

// A plan is the least surface of nodes with which a group can fill up to i+1 of
// its parent's lanes, and how many of those its first half then gets.
//
// Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs through
// compressed wide BVHs", 2017.
type plan struct {
	cost  [rays.Width]float32
	share [rays.Width]uint8 // 0 if the group stays whole
	own   uint8             // the share of the lanes of its own node
}

func (t *Tree) collapse(g *grouping) {
	g.plans = make([]plan, len(g.groups))
	for i := len(g.groups) - 1; i >= 0; i-- { // children come after their parents
		if whole := g.groups[i]; whole.count == 0 {
			g.plans[i].combine(&g.plans[whole.first], &g.plans[whole.first+1], whole.area)
		}
	}
	leaves := (len(g.groups) + 1) / 2
	t.tree.Leaves, t.tree.Nodes = pages.Make[rays.Leaf](leaves)[:0], pages.Make[rays.Node](leaves/4 + 1)[:0]
	t.addNode(g, g.spread(nil, 0, rays.Width, max(1, g.plans[0].own)), 1)
}

func (p *plan) combine(first, second *plan, area float32) {
	for lanes := rays.Width; lanes > 1; lanes-- {
		best := uint64(math.MaxUint64) // a cost, then its share
		for share := 1; share < lanes; share++ {
			best = min(best, uint64(math.Float32bits(first.cost[share-1]+second.cost[lanes-share-1]))<<32|uint64(share))
		}
		cost := math.Float32frombits(uint32(best >> 32))
		if lanes == rays.Width {
			p.cost[0], p.own = cost+area+1, uint8(best) // a node with no surface is not free
		}
		if p.cost[lanes-1] = p.cost[0]; cost < p.cost[0] {
			p.cost[lanes-1], p.share[lanes-1] = cost, uint8(best)
		}
	}
}

// spread appends the groups that fill so many lanes for the i-th.
func (g *grouping) spread(dst []int32, i int32, lanes, share uint8) []int32 {
	if share == 0 || g.groups[i].count > 0 {
		return append(dst, i)
	}
	first, rest := g.groups[i].first, lanes-share
	dst = g.spread(dst, first, share, g.plans[first].share[share-1])
	return g.spread(dst, first+1, rest, g.plans[first+1].share[rest-1])
}

func (t *Tree) addNode(g *grouping, parts []int32, depth int) rays.Link {
	node := len(t.tree.Nodes)
	t.tree.Nodes, t.tree.Depth = append(t.tree.Nodes, rays.Node{}), max(t.tree.Depth, depth)
	var lanes [rays.Width]int32
	for lane, i := range parts {
		var child rays.Link
		if part := g.groups[i]; part.count == 0 {
			child = t.addNode(g, g.spread(lanes[:0], i, rays.Width, g.plans[i].own), depth+1)
		} else {
			child = t.addLeaf(g.boxes[part.first:][:part.count])
		}
		t.tree.Nodes[node].Children[lane] = child
	}
	return rays.NodeLink(node)
}

func (t *Tree) addLeaf(boxes []rays.Box) rays.Link {
	i := len(t.tree.Leaves)
	t.tree.Leaves = t.tree.Leaves[:i+1]
	leaf := &t.tree.Leaves[i]
	leaf.Count = int32(len(boxes))
	for lane := range boxes {
		leaf.IDs[lane] = boxes[lane][3]
	}
	return rays.LeafLink(i)
}

// A box is its least corner and its greatest.
type box [2]Vector

func emptyBox() box {
	far := math.Inf(1)
	return box{{far, far, far}, {-far, -far, -far}}
}

func (b *box) add(v *Vector) {
	for axis, x := range v {
		b[0][axis], b[1][axis] = min(b[0][axis], x), -min(-b[1][axis], -x)
	}
}

func (b *box) meets(other *box) bool {
	return b[0][0] <= other[1][0] && other[0][0] <= b[1][0] &&
		b[0][1] <= other[1][1] && other[0][1] <= b[1][1] &&
		b[0][2] <= other[1][2] && other[0][2] <= b[1][2]
}

func (b *box) area() float64 {
	x, y, z := b[1][0]-b[0][0], b[1][1]-b[0][1], b[1][2]-b[0][2]
	return x*(y+z) + y*z
}

// fit copies the vertices into the leaves beneath a link, and sets the boxes.
func (t *Tree) fit(vertices []Vector, link rays.Link) box {
	around := emptyBox()
	if link.IsLeaf() {
		leaf, absent := &t.tree.Leaves[link.Index()], Vector{math.NaN(), math.NaN(), math.NaN()}
		for lane, id := range leaf.IDs {
			for i := range leaf.Corners {
				corner, v := &leaf.Corners[i], &absent
				if lane < int(leaf.Count) {
					v = &vertices[t.triangles[id][i]]
					around.add(v)
				}
				corner[0][lane], corner[1][lane], corner[2][lane] = v[0], v[1], v[2]
			}
		}
		return around
	}
	node := &t.tree.Nodes[link.Index()]
	for lane, child := range node.Children {
		b := emptyBox()
		if child != 0 {
			b = t.fit(vertices, child)
			around.add(&b[0])
			around.add(&b[1])
		}
		for axis := range node.Sides {
			node.Sides[axis][0][lane], node.Sides[axis][1][lane] = float32(t.inFrame(b[0][axis], axis)), float32(t.inFrame(b[1][axis], axis))
		}
	}
	return around
}

// A part is a node or a leaf, and a box that holds all its triangles.
type part struct {
	link rays.Link
	box  box
}

func (t *Tree) root() part { return part{0, t.bounds} }

// children appends those of a node, with their boxes widened for rounding.
func (t *Tree) children(dst []part, link rays.Link) []part {
	const slack = 0x1p-23
	node, size := &t.tree.Nodes[link.Index()], 1/t.tree.Scale
	for lane, child := range &node.Children {
		if child == 0 {
			break
		}
		dst = append(dst, part{link: child})
		b := &dst[len(dst)-1].box
		for axis, centre := range &t.tree.Centre {
			b[0][axis] = centre + (float64(node.Sides[axis][0][lane])-slack)*size
			b[1][axis] = centre + (float64(node.Sides[axis][1][lane])+slack)*size
		}
	}
	return dst
}

// walk visits the parts, each before its children, if visit says to go on to those.
func (t *Tree) walk(visit func(p part, depth int) bool) {
	var descend func(p part, depth int)
	descend = func(p part, depth int) {
		if visit(p, depth) && !p.link.IsLeaf() {
			for _, child := range t.children(make([]part, 0, rays.Width), p.link) {
				descend(child, depth+1)
			}
		}
	}
	if t.Len() > 0 {
		descend(t.root(), 0)
	}
}

// Regions returns a box around each node and leaf.
func (t *Tree) Regions() (regions []euclid.Region) {
	t.walk(func(p part, depth int) bool {
		regions = append(regions, euclid.Region{Box: append(p.box[0][:], p.box[1][:]...), Depth: depth, Leaf: p.link.IsLeaf()})
		return true
	})
	return regions
}

// Cost returns the tree's cost by the surface-area heuristic: how many nodes and
// leaves a random line through its bounds crosses, on average.
func (t *Tree) Cost() float64 {
	whole, sum := t.bounds.area(), 0.0
	if whole == 0 {
		return 0
	}
	t.walk(func(p part, _ int) bool {
		sum += p.box.area()
		return true
	})
	return sum / whole
}
