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
}

// A group is count boxes from first or, if count is 0, two groups from first.
type group struct {
	area         float32
	first, count int32
}

func (t *Tree) collapse(g *grouping) {
	leaves := (len(g.groups) + 1) / 2
	t.tree.Leaves, t.tree.Nodes = pages.Make[rays.Leaf](leaves)[:0], pages.Make[rays.Node](leaves/3 + 1)[:0]
	t.addNode(g, g.groups[0], 1)
}

// addNode opens the largest part of a group until it has enough for a node.
func (t *Tree) addNode(g *grouping, whole group, depth int) rays.Link {
	parts := append(make([]group, 0, rays.Width), whole)
	for len(parts) < rays.Width {
		largest := -1
		for i, part := range parts {
			if part.count == 0 && (largest < 0 || part.area > parts[largest].area) {
				largest = i
			}
		}
		if largest < 0 {
			break
		}
		first := parts[largest].first
		parts[largest] = g.groups[first]
		parts = append(parts, g.groups[first+1])
	}
	node := len(t.tree.Nodes)
	t.tree.Nodes, t.tree.Depth = append(t.tree.Nodes, rays.Node{}), max(t.tree.Depth, depth)
	for lane, part := range parts {
		var child rays.Link
		if part.count == 0 {
			child = t.addNode(g, part, depth+1)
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
