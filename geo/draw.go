package geo

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/balltree"
	"github.com/fuzzy/fuzzy/covertree"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/bsp"
	"github.com/fuzzy/fuzzy/euclid/bvh"
	"github.com/fuzzy/fuzzy/euclid/kdtree"
	"github.com/fuzzy/fuzzy/euclid/orthtree"
	"github.com/fuzzy/fuzzy/euclid/rtree"
	"github.com/fuzzy/fuzzy/euclid/wspd"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/vptree"
)

// DrawOptions say what to draw.
type DrawOptions struct {
	// Index is one of [DrawNames].
	Index string
	// LeafSize is the most points in a leaf, up to 32, where the structure lets
	// one choose. 0 means 4, or 1 for the WSPD.
	LeafSize int
	// Levels is how many levels to show below the root. 0 means all.
	Levels int
}

// DrawNames returns the structures that [Draw] knows. The orthtree of the plane
// also answers to "quadtree".
func DrawNames() []string {
	return []string{"orthtree", "kd", "bsp", "rtree", "bvh", "wspd", "ball", "cover", "vp"}
}

// Draw writes an SVG picture of how a structure divides the plane. The input is
// points (x, y) or segments (x1, y1, x2, y2). The R-tree takes a segment as the box
// with those corners, and a structure of points takes its two ends. The BSP, given
// points, joins each to its nearest neighbour.
func Draw(ctx context.Context, w io.Writer, input euclid.Points[float64], o DrawOptions) error {
	switch {
	case input.Len() > 0 && input.Dims != 2 && input.Dims != 4:
		return fmt.Errorf("a row has %d numbers, but a point in the plane has 2 and a segment 4", input.Dims)
	case o.LeafSize < 0 || o.LeafSize > 32:
		return fmt.Errorf("the leaf size is %d, but must be from 1 to 32", o.LeafSize)
	case o.Levels < 0:
		return fmt.Errorf("the number of levels is %d, but must not be negative", o.Levels)
	}
	if err := input.Validate(); err != nil {
		return err
	}
	p := newPicture(input, o.Levels)
	if err := p.divide(ctx, o); err != nil {
		return err
	}
	return p.write(w)
}

func (p *picture) divide(ctx context.Context, o DrawOptions) (err error) {
	var boxes []euclid.Region
	leaves := search.TreeOptions{LeafSize: cmp.Or(o.LeafSize, 4)}
	switch o.Index {
	case "quadtree", "orthtree":
		boxes, err = orthtree.Regions(p.points, orthtree.Options{LeafSize: leaves.LeafSize})
	case "kd":
		boxes, err = kdtree.Regions(p.points, kdtree.Options{LeafSize: leaves.LeafSize})
	case "rtree":
		boxes, err = p.rtreeRegions(ctx)
	case "bvh":
		boxes, err = p.bvhRegions(ctx)
	case "bsp":
		return p.addBSP(ctx)
	case "wspd":
		return p.addWSPD(ctx, o.LeafSize)
	case "ball":
		return p.addMetricTree(ctx, balltree.Ball{TreeOptions: leaves}, p.addBalls)
	case "cover":
		return p.addMetricTree(ctx, covertree.Cover{TreeOptions: leaves, Base: 2}, p.addBalls)
	case "vp":
		return p.addMetricTree(ctx, vptree.VP{TreeOptions: leaves}, p.addShells)
	default:
		return fmt.Errorf("no structure that can be drawn is called %q; use %s", o.Index, strings.Join(DrawNames(), ", "))
	}
	p.tiled = o.Index != "rtree" && o.Index != "bvh"
	if len(boxes) > 0 {
		p.frame(append(boxes[0].Box.Min()[:2:2], boxes[0].Box.Max()[:2]...))
	}
	for _, r := range boxes {
		p.add(region{corners: rectangle(point(r.Box.Min()), point(r.Box.Max())), depth: r.Depth, leaf: r.Leaf})
	}
	return err
}

// items returns the segments, or else the points as segments with no length.
func (p *picture) items() []bsp.Segment {
	items := slices.Clone(p.segments)
	for i := len(items); len(p.segments) == 0 && i < p.points.Len(); i++ {
		items = append(items, bsp.Segment{A: point(p.points.At(i)), B: point(p.points.At(i))})
	}
	return items
}

func (p *picture) rtreeRegions(ctx context.Context) ([]euclid.Region, error) {
	boxes := euclid.Boxes[float64]{Dims: 2}
	for _, s := range p.items() {
		boxes.Coords = append(boxes.Coords, min(s.A[0], s.B[0]), min(s.A[1], s.B[1]), max(s.A[0], s.B[0]), max(s.A[1], s.B[1]))
	}
	tree, err := rtree.Pack(ctx, boxes, search.Options{})
	if err != nil {
		return nil, err
	}
	p.boxed = true
	return tree.Regions(), nil
}

func (p *picture) bvhRegions(ctx context.Context) ([]euclid.Region, error) {
	// A line in the plane crosses a box by its perimeter, which is what the surface
	// of a tall box measures.
	mesh, height := bvh.Mesh{}, 4*max(p.greatest[0]-p.least[0], p.greatest[1]-p.least[1])
	for i, s := range p.items() {
		mesh.Vertices = append(mesh.Vertices, bvh.Vector{s.A[0], s.A[1]}, bvh.Vector{s.B[0], s.B[1], height})
		mesh.Triangles = append(mesh.Triangles, [3]int32{int32(2 * i), int32(2 * i), int32(2*i + 1)})
	}
	tree, err := bvh.Build(ctx, mesh, bvh.Options{})
	if err != nil {
		return nil, err
	}
	return tree.Regions(), nil
}

func (p *picture) addBSP(ctx context.Context) error {
	if len(p.segments) == 0 {
		err := NearEachOther(ctx, p.points, search.Nearest(1), Options{}, func(i int, found []search.Neighbor) error {
			for _, n := range found {
				p.segments = append(p.segments, bsp.Segment{A: point(p.points.At(i)), B: point(p.points.At(n.ID))})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	tree, err := bsp.Build(ctx, p.segments)
	if err != nil {
		return err
	}
	p.tiled = true
	for _, r := range tree.Regions(p.least, p.greatest) {
		p.add(region{corners: r.Corners, depth: r.Depth, leaf: r.Leaf})
	}
	return nil
}

func (p *picture) addWSPD(ctx context.Context, leafSize int) error {
	const separation = 2
	tree, err := wspd.Build(ctx, p.points, wspd.Options{LeafSize: leafSize})
	if err != nil {
		return err
	}
	nodes := tree.Regions()
	centre := func(node int32) point { return point{nodes[node].Box.Middle(0), nodes[node].Box.Middle(1)} }
	for i, r := range nodes {
		p.add(region{centre: centre(int32(i)), outer: tree.Radius(int32(i)), depth: r.Depth, leaf: r.Leaf})
	}
	for pair := range tree.Pairs(separation) {
		if pair.Separated {
			p.link(centre(pair.A), centre(pair.B), max(nodes[pair.A].Depth, nodes[pair.B].Depth))
		}
	}
	return ctx.Err()
}

func (p *picture) addMetricTree(ctx context.Context, structure search.Structure, add func([]search.Region)) error {
	index, err := search.Build(ctx, p.points.Rows(), search.Using(metrics.Vectors[float64](metrics.Euclidean), structure), search.Options{})
	if err == nil {
		add(index.Regions())
	}
	return err
}

func (p *picture) addBalls(nodes []search.Region) {
	for _, node := range nodes {
		for _, ball := range node.Pivots {
			p.add(region{centre: point(p.points.At(ball.Centre)), outer: ball.Outer, depth: node.Depth, leaf: len(node.Items) > 0})
		}
	}
}

// addShells draws siblings as shells around their parent's pivot, which together
// fill their parent. A shell can be thin however wide it is, so depth limits them.
func (p *picture) addShells(nodes []search.Region) {
	const mostLevels = 10
	p.tiled, p.levels = true, min(p.levels, mostLevels)
	drawn, inner := make([]int, len(nodes)), 0.0
	for i, node := range nodes {
		if len(node.Rings) == 0 {
			drawn[i] = p.add(region{corners: rectangle(p.least, p.greatest), depth: node.Depth, leaf: len(node.Items) > 0})
			continue
		}
		ring := node.Rings[0]
		r := region{centre: point(p.points.At(ring.Centre)), inner: inner, outer: ring.Outer, depth: node.Depth, leaf: len(node.Items) > 0, within: drawn[node.Parent]}
		if inner = r.outer; i+1 == len(nodes) || nodes[i+1].Parent != node.Parent {
			inner, r.outer = 0, 2*pictureSide/p.scale
		}
		if r.within > 0 {
			drawn[i] = p.add(r)
		}
	}
}
