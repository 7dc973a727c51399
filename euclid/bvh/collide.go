package bvh

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fuzzy/fuzzy/euclid/internal/exact"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/rays"
	"github.com/fuzzy/fuzzy/search"
)

// A Pair is a triangle of each of two meshes, by position from 0.
type Pair struct{ A, B int }

// Collide returns the pairs of triangles that cross or touch, by A and then by B.
// The test is exact, also for triangles in one plane and those with no area. A
// mesh that lies wholly inside another does not meet it.
func Collide(ctx context.Context, a, b *Tree, o search.Options) ([]Pair, error) {
	found := make([][]Pair, parallel.Threads(o.Threads))
	err := collide(ctx, a, b, len(found), func(worker int, p Pair) error {
		found[worker] = append(found[worker], p)
		return nil
	})
	if err != nil {
		return nil, err
	}
	pairs := slices.Concat(found...)
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Or(cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B)) })
	return pairs, nil
}

var errMet = errors.New("the meshes meet")

// Meet reports whether [Collide] would find a pair, and stops at the first.
func Meet(ctx context.Context, a, b *Tree) (bool, error) {
	err := collide(ctx, a, b, 1, func(int, Pair) error { return errMet })
	if errors.Is(err, errMet) {
		return true, nil
	}
	return false, err
}

// A contact is a part of each tree, whose boxes meet.
type contact [2]part

func (c *contact) atLeaves() bool { return c[0].link.IsLeaf() && c[1].link.IsLeaf() }

// open appends the contacts that come of opening the larger part.
func (c contact) open(dst []contact, trees [2]*Tree) []contact {
	if c.atLeaves() {
		return append(dst, c)
	}
	side := 0
	if c[0].link.IsLeaf() || !c[1].link.IsLeaf() && c[1].box.area() > c[0].box.area() {
		side = 1
	}
	for _, c[side] = range trees[side].children(make([]part, 0, rays.Width), c[side].link) {
		if c[0].box.meets(&c[1].box) {
			dst = append(dst, c)
		}
	}
	return dst
}

func collide(ctx context.Context, a, b *Tree, threads int, report func(worker int, p Pair) error) error {
	if a.Len() == 0 || b.Len() == 0 {
		return nil
	}
	trees, tasks := [2]*Tree{a, b}, []contact{{a.root(), b.root()}}
	for round := 0; round < 8 && len(tasks) < 64*(threads-1); round++ {
		var next []contact
		for _, c := range tasks {
			next = c.open(next, trees)
		}
		tasks = next
	}
	return parallel.For(ctx, len(tasks), threads, func(run *parallel.Run) (err error) {
		stack := slices.Clone(tasks[run.Start:run.End])
		for step := 1; len(stack) > 0 && err == nil; step++ {
			c := stack[len(stack)-1]
			switch stack = stack[:len(stack)-1]; {
			case step%1024 == 0 && ctx.Err() != nil:
				err = ctx.Err()
			case c.atLeaves():
				err = collideLeaves(&a.tree.Leaves[c[0].link.Index()], &b.tree.Leaves[c[1].link.Index()], func(p Pair) error { return report(run.Worker, p) })
			default:
				stack = c.open(stack, trees)
			}
		}
		return err
	})
}

type triangle [3]Vector

func triangleIn(leaf *rays.Leaf, lane int) (t triangle) {
	for i := range t {
		t[i] = Vector{leaf.Corners[i][0][lane], leaf.Corners[i][1][lane], leaf.Corners[i][2][lane]}
	}
	return t
}

func (t *triangle) box() box {
	b := box{t[0], t[0]}
	b.add(&t[1])
	b.add(&t[2])
	return b
}

func collideLeaves(a, b *rays.Leaf, report func(Pair) error) error {
	var others [rays.LeafSize]triangle
	var boxes [rays.LeafSize]box
	for j := range int(b.Count) {
		others[j] = triangleIn(b, j)
		boxes[j] = others[j].box()
	}
	for i := range int(a.Count) {
		own := triangleIn(a, i)
		around := own.box()
		for j := range int(b.Count) {
			if around.meets(&boxes[j]) && own.meets(&others[j]) {
				if err := report(Pair{int(a.IDs[i]), int(b.IDs[j])}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// meets uses that two triangles meet only if an edge of one meets the other.
func (t *triangle) meets(other *triangle) bool {
	theirs, apart := t.sides(other)
	if apart {
		return false
	}
	ours, apart := other.sides(t)
	for i := 0; i < 3 && !apart; i++ {
		j := (i + 1) % 3
		if t.meetsEdge(&other[i], &other[j], theirs[i], theirs[j]) || other.meetsEdge(&t[i], &t[j], ours[i], ours[j]) {
			return true
		}
	}
	return false
}

// sides returns the side of t's plane on which each corner of other lies.
func (t *triangle) sides(other *triangle) (sides [3]int, allOnOne bool) {
	for i := range sides {
		sides[i] = exact.Side(&t[0], &t[1], &t[2], &other[i])
	}
	return sides, sides[0] != 0 && sides[0] == sides[1] && sides[0] == sides[2]
}

func (t *triangle) meetsEdge(p, q *Vector, sideP, sideQ int) bool {
	if sideP*sideQ > 0 {
		return false
	}
	u, v, w := exact.Side(p, q, &t[0], &t[1]), exact.Side(p, q, &t[1], &t[2]), exact.Side(p, q, &t[2], &t[0])
	if sideP != sideQ {
		return min(u, v, w) >= 0 || max(u, v, w) <= 0
	}
	if u != 0 || v != 0 || w != 0 {
		return false // a triangle with no area, which the edge passes by
	}
	// All lie in one plane, which at least one view along an axis does not flatten.
	for axis := range 3 {
		flat := func(v *Vector) [2]float64 { return [2]float64{v[axis], v[(axis+1)%3]} }
		if !meetsInPlane([3][2]float64{flat(&t[0]), flat(&t[1]), flat(&t[2])}, flat(p), flat(q)) {
			return false
		}
	}
	return true
}

// meetsInPlane looks for a line that parts a triangle from a segment: along an
// edge, along the segment or, for shapes that are all on one line, along an axis.
func meetsInPlane(t [3][2]float64, p, q [2]float64) bool {
	for axis := range 2 {
		if max(p[axis], q[axis]) < min(t[0][axis], t[1][axis], t[2][axis]) || min(p[axis], q[axis]) > max(t[0][axis], t[1][axis], t[2][axis]) {
			return false
		}
	}
	inner, across := exact.Turn(t[0], t[1], t[2]), 0
	for i, a := range t {
		b := t[(i+1)%3]
		if side := exact.Turn(a, b, p); side != 0 && side != inner && side == exact.Turn(a, b, q) {
			return false
		}
		across += exact.Turn(p, q, a)
	}
	return across != 3 && across != -3
}
