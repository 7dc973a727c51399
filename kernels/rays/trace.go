// Package rays holds the inner loops of a bounding volume hierarchy: tracing a
// ray through it, and binning boxes to build it.
//
// Boxes are float32, in a frame where the scene spans at most −1 to 1, and are
// tested with enough slack for their rounding. Triangles are float64, and get the
// watertight test of Woop, Benthin and Wald, "Watertight ray/triangle
// intersection", 2013. All tiers find the same triangle at the same t.
package rays

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels"
)

// The children of a node, and the triangles of a leaf.
const (
	Width    = 8
	LeafSize = 4
)

// A Link names a node or a leaf by its offset, in units of 64 bytes. 0 is the
// root, and so marks a child that is absent.
type Link int32

const nodeUnits, leafUnits = 4, 5

// NodeLink returns the link to the i-th node.
func NodeLink(i int) Link { return Link(i * nodeUnits) }

// LeafLink returns the link to the i-th leaf.
func LeafLink(i int) Link { return ^Link(i * leafUnits) }

// IsLeaf reports whether the link names a leaf.
func (l Link) IsLeaf() bool { return l < 0 }

// Index returns the position of the node or the leaf.
func (l Link) Index() int {
	if l < 0 {
		return int(^l) / leafUnits
	}
	return int(l) / nodeUnits
}

// A Node is the boxes of its children. An absent child's runs from +∞ to −∞.
type Node struct {
	Sides    [3][2][Width]float32 // by axis, then low and high
	Children [Width]Link
	_        [32]byte
}

// A Leaf is some triangles. Lanes past Count have NaN for coordinates.
type Leaf struct {
	Corners [3][3][LeafSize]float64 // by corner, then axis
	IDs     [LeafSize]int32
	Count   int32
	_       [12]byte
}

// A Tree is nodes and leaves. Its links must be valid and its Depth true.
type Tree struct {
	Nodes  []Node
	Leaves []Leaf
	Depth  int // the most nodes on a path from the root
	// A point's place in the frame of the boxes is (point − Centre)·Scale.
	Centre [3]float64
	Scale  float64
}

// maxDepth is what the assembly's stack allows.
const maxDepth = 64

// A ray is prepared for one tree. The assembly knows its layout.
type ray struct {
	// The ray meets a side at side·inverse + near, or + far: a distance along its
	// longest axis, in the frame of the boxes.
	inverse, near, far [3]float32
	limit              float32
	sides              [3]int64 // the offset in a node of each axis's near side

	axes         [3]int64   // the offset in a corner of each axis, the longest last
	origin       [3]float64 // in that order
	shear        [2]float64
	along        float64 // the direction on the longest axis
	rate, offset float64 // turn t into a limit
	t            float64
	triangle     int32
	stretch      float64 // of the two other axes, before they are sheared
}

// Nearest returns the first triangle on a ray for t from 0 to limit, the least
// of them on a tie, or -1. A ray that is not finite or has no direction hits nothing.
func (t *Tree) Nearest(origin, direction *[3]float64, limit float64) (triangle int, at float64) {
	return t.trace(kernels.Active(), origin, direction, limit, true)
}

// Any reports whether [Tree.Nearest] would find a triangle.
func (t *Tree) Any(origin, direction *[3]float64, limit float64) bool {
	triangle, _ := t.trace(kernels.Active(), origin, direction, limit, false)
	return triangle >= 0
}

func (t *Tree) trace(tier kernels.Tier, origin, direction *[3]float64, limit float64, nearest bool) (int, float64) {
	var r ray
	switch {
	case len(t.Leaves) == 0 || !r.aim(t, origin, direction, limit):
		return -1, 0
	case tier < kernels.AVX2 || t.Depth > maxDepth:
		r.walk(t, 0, nearest)
	case nearest:
		nearestAVX2(&r.inverse[0], &t.Nodes[0].Sides[0][0][0], &t.Leaves[0].Corners[0][0][0])
	default:
		anyAVX2(&r.inverse[0], &t.Nodes[0].Sides[0][0][0], &t.Leaves[0].Corners[0][0][0])
	}
	return int(r.triangle), math.Abs(r.t)
}

const signBit = 1 << 63

func magnitude(x float64) uint64 { return math.Float64bits(x) &^ signBit }

// aim prepares the ray, and reports whether it can hit anything. It avoids
// branches, which no processor predicts for scattered rays.
func (r *ray) aim(t *Tree, origin, d *[3]float64, limit float64) bool {
	x, y, z := magnitude(d[0]), magnitude(d[1]), magnitude(d[2])
	kz := max(x&^3, y&^3|1, z&^3|2) & 3 // the longest axis; kx and ky follow it
	kx, ky, length := uint64(0b00_10_01)>>(2*kz)&3, uint64(0b01_00_10)>>(2*kz)&3, math.Abs(d[kz])
	if !(length > 0 && length <= math.MaxFloat64 && limit >= 0) {
		return false
	}
	r.axes[0], r.axes[1], r.axes[2] = 32*int64(kx), 32*int64(ky), 32*int64(kz)
	r.origin[0], r.origin[1], r.origin[2] = origin[kx], origin[ky], origin[kz]
	r.setShear(d[kx], d[ky], d[kz])

	var from [3]float64
	for axis := range from {
		from[axis] = (origin[axis] - t.Centre[axis]) * t.Scale
	}
	skipped := 0.0
	if math.Abs(from[kz]) > 16 {
		// From far away, float32 would blur the scene: start beside it.
		if from[kz]*math.Copysign(1, d[kz]) > 0 {
			return false
		}
		skipped = math.Abs(from[kz]) - 2
		for axis := range from {
			from[axis] += skipped * (d[axis] / length)
		}
	}
	slack := 0x1p-22*(1+math.Float64frombits(max(magnitude(from[0]), magnitude(from[1]), magnitude(from[2])))) + 0x1p-48*skipped
	if !(slack < 0x1p40) {
		return false
	}
	for axis := range from {
		sign := math.Float64bits(d[axis]) & signBit
		inverse := float32(math.Float64frombits(min(magnitude(length/d[axis]), 0x43c<<52) | sign)) // at most 2⁶¹
		middle, spare := -from[axis]*float64(inverse), slack*math.Abs(float64(inverse))
		r.inverse[axis], r.near[axis], r.far[axis] = inverse, float32(middle-spare), float32(middle+spare)
		r.sides[axis] = int64(64*axis) + int64(sign>>58)
	}
	r.rate, r.offset = length*t.Scale, slack-skipped
	if r.t, r.triangle = limit, -1; limit > math.MaxFloat64 {
		r.t = math.MaxFloat64
	}
	r.setLimit()
	return r.limit >= 0
}

// setShear turns the direction onto its longest axis, z, without rounding it: a
// rounded slope would take the ray past an edge that it just touches.
func (r *ray) setShear(x, y, z float64) {
	r.shear[0], r.shear[1], r.stretch, r.along = x/z, y/z, 1, z
	rounded := math.FMA(r.shear[0], z, -x) != 0 || math.FMA(r.shear[1], z, -y) != 0
	if powerOfTwo := math.Float64frombits(magnitude(z) >> 52 << 52); rounded && powerOfTwo > 0 {
		r.shear[0], r.shear[1], r.stretch = x/powerOfTwo, y/powerOfTwo, z/powerOfTwo
	}
}

func (r *ray) setLimit() {
	if limit := r.t*r.rate + r.offset; limit < math.MaxFloat32 {
		r.limit = float32(limit)
	} else {
		r.limit = math.MaxFloat32
	}
}

// walk is the portable twin of the assembly. It reports whether to stop.
func (r *ray) walk(t *Tree, link Link, nearest bool) bool {
	if link.IsLeaf() {
		r.testLeaf(&t.Leaves[link.Index()])
		return !nearest && r.triangle >= 0
	}
	node := &t.Nodes[link.Index()]
	var entries [Width]uint64
	count := 0
	for lane, child := range &node.Children {
		if child == 0 {
			break
		}
		enter, leave := int32(0), int32(math.Float32bits(r.limit))
		for axis := range 3 {
			side := r.sides[axis] >> 5 & 1
			enter = max(enter, int32(math.Float32bits(r.meet(node.Sides[axis][side][lane], axis, r.near[axis]))))
			leave = min(leave, int32(math.Float32bits(r.meet(node.Sides[axis][1-side][lane], axis, r.far[axis]))))
		}
		if enter <= leave {
			entry, at := uint64(enter)<<32|uint64(uint32(child)), count
			for ; at > 0 && entries[at-1] > entry; at-- {
				entries[at] = entries[at-1]
			}
			entries[at], count = entry, count+1
		}
	}
	for _, entry := range entries[:count] {
		if math.Float32frombits(uint32(entry>>32)) <= r.limit && r.walk(t, Link(entry), nearest) {
			return true
		}
	}
	return false
}

func (r *ray) meet(side float32, axis int, offset float32) float32 {
	return float32(float64(side)*float64(r.inverse[axis]) + float64(offset))
}

// edge returns a·b − c·d, never with the wrong sign, and the exact negative of
// edge(c, d, a, b). So no ray slips between two triangles that share an edge.
func edge(a, b, c, d float64) float64 {
	p, q := float64(a*b), float64(c*d)
	return (p - q) + (math.FMA(a, b, -p) - math.FMA(c, d, -q))
}

func (r *ray) testLeaf(leaf *Leaf) {
	kx, ky, kz := r.axes[0]/32, r.axes[1]/32, r.axes[2]/32
	for lane, id := range leaf.IDs[:leaf.Count] {
		var x, y, z [3]float64
		for i := range leaf.Corners {
			corner := &leaf.Corners[i]
			z[i] = corner[kz][lane] - r.origin[2]
			x[i] = math.FMA(-r.shear[0], z[i], r.stretch*(corner[kx][lane]-r.origin[0]))
			y[i] = math.FMA(-r.shear[1], z[i], r.stretch*(corner[ky][lane]-r.origin[1]))
		}
		u, v, w := edge(x[1], y[2], y[1], x[2]), edge(x[2], y[0], y[2], x[0]), edge(x[0], y[1], y[0], x[1])
		if (u < 0 || v < 0 || w < 0) == (u > 0 || v > 0 || w > 0) {
			continue
		}
		height := z[0] + math.FMA(w, z[2]-z[0], v*(z[1]-z[0]))/(u+v+w)
		if math.Abs(height) <= 0x1p-47*(max(z[0], z[1], z[2])-min(z[0], z[1], z[2])) {
			height = 0 // the ray starts on the triangle, whichever way it was rounded
		}
		t := height / r.along
		if t >= 0 && (t < r.t || t == r.t && uint32(id) < uint32(r.triangle)) {
			r.t, r.triangle = t, id
			r.setLimit()
		}
	}
}
