package bvh

import (
	"slices"

	"github.com/fuzzy/fuzzy/kernels/rays"
)

// A Plane keeps the points p with Normal·p + Offset ≥ 0.
type Plane struct {
	Normal Vector
	Offset float64
}

func (p *Plane) keeps(v *Vector) bool {
	return float64(p.Normal[0]*v[0])+float64(p.Normal[1]*v[1])+float64(p.Normal[2]*v[2])+p.Offset >= 0
}

// Frustum returns the six planes around what a camera sees. The matrix, by rows,
// takes the column (x, y, z, 1) to OpenGL's clip space, where −w ≤ x, y, z ≤ w.
func Frustum(matrix [4][4]float64) []Plane {
	var planes []Plane
	for _, row := range matrix[:3] {
		for _, sign := range []float64{1, -1} {
			w := matrix[3]
			planes = append(planes, Plane{Vector{w[0] + sign*row[0], w[1] + sign*row[1], w[2] + sign*row[2]}, w[3] + sign*row[3]})
		}
	}
	return planes
}

// Cull appends to dst, in rising order, each triangle of which every plane keeps
// a corner. That is all that reach into the space that the planes bound, and a few
// that pass just outside its edges.
func (t *Tree) Cull(dst []int, planes []Plane) []int {
	start := len(dst)
	// cutting holds, for each depth, the planes that cut the part above it.
	cutting := make([][]Plane, t.tree.Depth+2)
	cutting[0] = planes
	t.walk(func(p part, depth int) bool {
		left := cutting[depth+1][:0]
		for _, plane := range cutting[depth] {
			least, most := p.box[0], p.box[1]
			for axis, x := range plane.Normal {
				if x < 0 {
					least[axis], most[axis] = most[axis], least[axis]
				}
			}
			if !plane.keeps(&most) {
				return false
			}
			if !plane.keeps(&least) {
				left = append(left, plane)
			}
		}
		if cutting[depth+1] = left; p.link.IsLeaf() {
			dst = cullLeaf(dst, &t.tree.Leaves[p.link.Index()], left)
		}
		return true
	})
	slices.Sort(dst[start:])
	return dst
}

func cullLeaf(dst []int, leaf *rays.Leaf, planes []Plane) []int {
	for lane, id := range leaf.IDs[:leaf.Count] {
		if c := triangleIn(leaf, lane); !slices.ContainsFunc(planes, func(p Plane) bool { return !p.keeps(&c[0]) && !p.keeps(&c[1]) && !p.keeps(&c[2]) }) {
			dst = append(dst, int(id))
		}
	}
	return dst
}
