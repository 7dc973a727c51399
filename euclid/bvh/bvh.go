// Package bvh is a bounding volume hierarchy over triangles, for casting rays,
// finding collisions and culling to a view.
//
// Either builder makes a binary tree of boxes, which is then collapsed into nodes
// of eight children and leaves of four triangles, each tested in one go. The
// answers are those of testing every triangle, whichever builder made the tree.
package bvh

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid/internal/exact"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/rays"
)

// A Vector is x, y and z.
type Vector = [3]float64

// A Mesh is triangles, which need not be joined, closed or turned alike.
type Mesh struct {
	Vertices  []Vector
	Triangles [][3]int32 // positions among the vertices, from 0
}

// MaxTriangles is the most triangles in a tree.
const MaxTriangles = 1 << 28

// A Builder is a way to group triangles.
type Builder uint8

const (
	// TopDown cuts each group where the surface-area heuristic says.
	TopDown Builder = iota
	// BottomUp keeps merging the two groups with the least box around them. It
	// takes much longer, on one goroutine, and can suit scenes of mixed sizes.
	BottomUp
)

// Options configure a tree. The zero value is the right default.
type Options struct {
	Builder Builder
	// Threads is the most goroutines that build. 0 means one for each processor.
	// The tree does not depend on it.
	Threads int
}

// A Tree holds its own copy of a mesh. Any number of goroutines may query it,
// except during [Tree.Refit].
type Tree struct {
	tree      rays.Tree
	triangles [][3]int32
	vertices  int
	bounds    box
}

// Build returns the tree of a mesh. Coordinates must be within ±1e100.
func Build(ctx context.Context, mesh Mesh, o Options) (*Tree, error) {
	if len(mesh.Triangles) > MaxTriangles {
		return nil, fmt.Errorf("%d triangles are more than the %d that a tree holds", len(mesh.Triangles), MaxTriangles)
	}
	if o.Builder > BottomUp {
		return nil, fmt.Errorf("there is no builder %d", o.Builder)
	}
	t := &Tree{triangles: slices.Clone(mesh.Triangles), vertices: len(mesh.Vertices)}
	if err := t.frame(mesh.Vertices); err != nil {
		return nil, err
	}
	if t.Len() == 0 {
		return t, nil
	}
	var groups *grouping
	if boxes := t.gridBoxes(mesh.Vertices); o.Builder == BottomUp {
		groups = agglomerate(ctx, boxes)
	} else {
		groups = divide(ctx, boxes, parallel.Threads(o.Threads))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t.collapse(groups)
	t.fit(mesh.Vertices, 0)
	return t, nil
}

// Len returns the number of triangles.
func (t *Tree) Len() int { return len(t.triangles) }

// Bounds returns the corners of the least box around the triangles, or zeros.
func (t *Tree) Bounds() (least, greatest Vector) { return t.bounds[0], t.bounds[1] }

// Refit moves the vertices, and keeps the grouping. It is several times faster
// than building, and answers stay exact; but once parts that were grouped drift
// apart, [Tree.Cost] grows and queries slow. After an error the tree is unchanged.
func (t *Tree) Refit(vertices []Vector) error {
	if len(vertices) != t.vertices {
		return fmt.Errorf("the mesh has %d vertices, not %d", t.vertices, len(vertices))
	}
	err := t.frame(vertices)
	if err == nil && t.Len() > 0 {
		t.fit(vertices, 0)
	}
	return err
}

// frame checks the mesh, and finds the frame in which it spans at most −1 to 1.
func (t *Tree) frame(vertices []Vector) error {
	used := make([]bool, len(vertices))
	for i, triangle := range t.triangles {
		for _, corner := range triangle {
			if corner < 0 || int(corner) >= len(vertices) {
				return fmt.Errorf("triangle %d has vertex %d, but there are %d", i+1, int(corner)+1, len(vertices))
			}
			used[corner] = true
		}
	}
	bounds := emptyBox()
	for i := range vertices {
		if used[i] {
			if err := exact.Validate(vertices[i][:]); err != nil {
				return fmt.Errorf("vertex %d: %w", i+1, err)
			}
			bounds.add(&vertices[i])
		}
	}
	if t.Len() == 0 {
		return nil
	}
	reach := 1 / exact.Largest
	for axis := range 3 {
		centre := (bounds[0][axis] + bounds[1][axis]) / 2
		t.tree.Centre[axis], reach = centre, max(reach, centre-bounds[0][axis], bounds[1][axis]-centre)
	}
	_, exponent := math.Frexp(reach)
	t.bounds, t.tree.Scale = bounds, math.Ldexp(1, -exponent)
	return nil
}

func (t *Tree) inFrame(x float64, axis int) float64 { return (x - t.tree.Centre[axis]) * t.tree.Scale }

// gridBoxes returns each triangle's box, as precisely as grouping needs it.
func (t *Tree) gridBoxes(vertices []Vector) []rays.Box {
	boxes := pages.Make[rays.Box](t.Len())
	for i, triangle := range t.triangles {
		box, a, b, c := &boxes[i], &vertices[triangle[0]], &vertices[triangle[1]], &vertices[triangle[2]]
		for axis := range 3 {
			x, y, z := int32(t.inFrame(a[axis], axis)*rays.Grid), int32(t.inFrame(b[axis], axis)*rays.Grid), int32(t.inFrame(c[axis], axis)*rays.Grid)
			box[axis], box[4+axis] = min(x, y, z), -max(x, y, z)
		}
		box[3] = int32(i)
	}
	return boxes
}

// A Ray is the points Origin + t·Direction for t ≥ 0. Direction may have any
// length. A ray with none, or that is not finite, hits nothing.
type Ray struct{ Origin, Direction Vector }

// A Hit is where a ray meets a triangle.
type Hit struct {
	Triangle int     // its position in the mesh, from 0
	Distance float64 // t, in lengths of the direction
}

// Cast returns the hit with the least t up to limit, which may be infinite, and
// on a tie the earliest triangle. Both faces count, with their edges and corners,
// and no ray slips between triangles that share those. A triangle seen exactly
// edge on is not hit. One that the ray starts on, to within rounding, is hit at 0.
func (t *Tree) Cast(ray Ray, limit float64) (hit Hit, ok bool) {
	triangle, at := t.tree.Nearest(&ray.Origin, &ray.Direction, limit)
	if triangle < 0 {
		return Hit{}, false
	}
	return Hit{triangle, at}, true
}

// Blocked reports whether [Tree.Cast] would find a hit. It stops at the first
// that it comes to, which suits shadows and lines of sight.
func (t *Tree) Blocked(ray Ray, limit float64) bool {
	return t.tree.Any(&ray.Origin, &ray.Direction, limit)
}
