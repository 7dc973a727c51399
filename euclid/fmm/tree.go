package fmm

import (
	"context"
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/wspd"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/gravity"
)

// A cell is a node of the fair-split tree, with the ball around its bodies.
type cell struct {
	centre      vector
	radius      float64
	weight      float64 // the sum of the masses' magnitudes
	span        gravity.Span
	left, right int32 // 0 in a leaf
	multipole   int32 // its place among those that are kept, or -1
}

func (c *cell) count() int { return int(c.span[1] - c.span[0]) }

func (c *cell) inverse() float64 {
	if c.radius == 0 {
		return 0
	}
	return 1 / c.radius
}

type tree struct {
	cells  []cell
	bodies []gravity.Body // by slot
	order  []int32        // each slot's position among the bodies as given
	// piles are spans of bodies at one place. The first of each has all their
	// mass, and its cell holds it alone.
	piles []gravity.Span
}

// finestLeaf is far below the size at which cells are summed directly, since a
// sparse cell beside a dense one must be opened further.
const finestLeaf = 12

func newTree(ctx context.Context, positions euclid.Points[float64], masses []float64, threads int) (*tree, error) {
	split, err := wspd.Build(ctx, positions, wspd.Options{LeafSize: finestLeaf})
	if err != nil {
		return nil, err
	}
	t := &tree{cells: pages.Make[cell](len(split.Nodes)), bodies: pages.Make[gravity.Body](len(masses)), order: split.Order}
	for slot, i := range t.order {
		at := split.Points.At(slot)
		t.bodies[slot] = gravity.Body{at[0], at[1], at[2], masses[i]}
	}
	err = parallel.For(ctx, len(t.cells), threads, func(run *parallel.Run) error {
		for i := range run.All {
			t.cells[i] = t.newCell(split.Nodes[i], split.Boxes.At(i))
		}
		return nil
	})
	if err == nil {
		t.mergePiles(&t.cells[0])
	}
	return t, err
}

func (t *tree) newCell(node wspd.Node, box euclid.Box[float64]) cell {
	x, y, z := box.Middle(0), box.Middle(1), box.Middle(2)
	var farthest, weight float64
	for i := node.Start; i < node.End; i++ {
		body := &t.bodies[i]
		dx, dy, dz := body[0]-x, body[1]-y, body[2]-z
		if square := dx*dx + dy*dy + dz*dz; square > farthest {
			farthest = square
		}
		weight += math.Abs(body[3])
	}
	return cell{vector{x, y, z}, math.Sqrt(farthest), weight, gravity.Span{node.Start, node.End}, node.Left, node.Right, -1}
}

func (t *tree) mergePiles(c *cell) {
	switch {
	case c.radius == 0 && c.count() > 1:
		t.piles = append(t.piles, c.span)
		for i := c.span[0] + 1; i < c.span[1]; i++ {
			t.bodies[c.span[0]][3] += t.bodies[i][3]
			t.bodies[i][3] = 0
		}
		c.span[1], c.left, c.right = c.span[0]+1, 0, 0
	case c.left != 0:
		t.mergePiles(&t.cells[c.left])
		t.mergePiles(&t.cells[c.right])
	}
}

// upward finds the multipoles of the large cells and of their children.
func (p *pass) upward(ctx context.Context) error {
	for i := range p.cells {
		p.cells[i].multipole = -1
	}
	levels, kept := [][]*cell{{&p.cells[0]}}, 0
	for depth := 0; len(levels[depth]) > 0; depth++ {
		var next []*cell
		for _, c := range levels[depth] {
			if c.multipole, kept = int32(kept), kept+1; !p.isSmall(c) {
				next = append(next, &p.cells[c.left], &p.cells[c.right])
			}
		}
		levels = append(levels, next)
	}
	p.multipoles = pages.Make[complex128](kept * p.terms)
	for depth := len(levels) - 2; depth > 0; depth-- {
		err := parallel.For(ctx, len(levels[depth]), len(p.walkers), func(run *parallel.Run) error {
			for i := range run.All {
				c := levels[depth][i]
				if p.isSmall(c) {
					p.expand(p.multipoleOf(c), c, p.bodies)
					continue
				}
				for _, child := range []*cell{&p.cells[c.left], &p.cells[c.right]} {
					p.walker(run).expander.raise(p.multipoleOf(c), p.multipoleOf(child), c, child)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) multipoleOf(c *cell) []complex128 {
	return p.multipoles[int(c.multipole)*p.terms:][:p.terms]
}
