// Package boxtree is the layout and the search that the k-d tree, the orthtree,
// the packed R-tree and the fair-split tree share. They differ only in how they
// divide points.
//
// A step through a binary tree is one comparison and one mispredicted branch.
// So the levels of the division are folded, from the leaves up, into nodes of
// up to eight tight boxes, which are measured together in vector lanes:
//
//	   ┌───┴───┐
//	 ┌─┴─┐   ┌─┴─┐     ⇒    [ a b c d e f g h ]
//	a┴b c┴d e┴f g┴h
package boxtree

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// A Part is some slots, with what a division remembers about them.
type Part[S any] struct {
	search.Span
	State S
}

// A Division appends to parts from 2 to [vector.Fanout] parts of whole, none
// empty. box is tight around whole, and has a side of some length.
type Division[F euclid.Float, S any] func(c *columns.Cutter[F], whole Part[S], box euclid.Box[F], parts []Part[S]) []Part[S]

// A Plan says how to build a tree.
type Plan[F euclid.Float, S any] struct {
	Metric   space.Metric
	Divide   Division[F, S]
	Root     S
	LeafSize int // 0 for the greatest; equal points share a leaf of any size
	Threads  int
}

// leafSizeFor returns the most points in a leaf, when asked for so many.
func leafSizeFor(asked int) (int, error) {
	if asked < 0 || asked > vector.LeafSize {
		return 0, fmt.Errorf("a leaf holds from 1 to %d points, not %d", vector.LeafSize, asked)
	}
	if asked == 0 {
		return vector.LeafSize, nil
	}
	return asked, nil
}

// Build divides a set, which the tree then keeps.
func Build[F euclid.Float, S any](ctx context.Context, set *columns.Set[F], plan Plan[F, S]) (*Tree[F], error) {
	var err error
	if plan.LeafSize, err = leafSizeFor(plan.LeafSize); err != nil {
		return nil, err
	}
	t := &Tree[F]{metric: plan.Metric}
	if len(set.Order) == 0 {
		return t, nil
	}
	b := newBuilder(ctx, set, &plan, len(set.Order))
	box := set.Box(set.All())
	b.close(0, b.grow(Part[S]{set.All(), plan.Root}, box, plan.Threads), box)
	t.Tree = vector.Tree[F]{
		Boxes: b.boxes, Links: append(b.links, b.open[0].link), Columns: set.Values, Order: set.Order,
		Dims: int64(set.Dims), Stride: int64(set.Stride), Height: int64(b.open[0].height),
	}
	return t, ctx.Err()
}

// An entry is a leaf or a node that has no parent yet.
type entry struct {
	link   vector.Link
	height int32
}

type builder[F euclid.Float, S any] struct {
	*Plan[F, S]
	ctx    context.Context
	cutter *columns.Cutter[F]
	width  int // of a box

	boxes []F // of the finished nodes
	links []vector.Link

	// These are stacks. The boxes of the entries and of the parts lie end to end.
	open      []entry
	openBoxes []F
	parts     []Part[S]
	partBoxes []F
}

func newBuilder[F euclid.Float, S any](ctx context.Context, set *columns.Set[F], plan *Plan[F, S], n int) *builder[F, S] {
	lanes := 3*n/plan.LeafSize + vector.Fanout
	return &builder[F, S]{
		Plan: plan, ctx: ctx, cutter: set.NewCutter(n), width: 2 * set.Dims,
		boxes: pages.Make[F](lanes * 2 * set.Dims)[:0], links: make([]vector.Link, 0, lanes),
	}
}

// grow builds over whole, and returns how many entries it left open: at most a
// node's worth.
func (b *builder[F, S]) grow(whole Part[S], box euclid.Box[F], threads int) int {
	large := whole.Len() >= columns.SharedWork
	if whole.Len() <= b.LeafSize || slices.Equal(box.Min(), box.Max()) || large && b.ctx.Err() != nil {
		b.open = append(b.open, entry{link: vector.Link{First: whole.Start, Count: int32(whole.Len())}})
		b.openBoxes = append(b.openBoxes, box...)
		return 1
	}
	first := len(b.parts)
	b.parts = b.Divide(b.cutter, whole, box, b.parts)
	b.partBoxes = slices.Grow(b.partBoxes, (len(b.parts)-first)*b.width)[:len(b.parts)*b.width]
	parts, boxes := b.parts[first:], euclid.Boxes[F]{Dims: b.width / 2, Coords: b.partBoxes[first*b.width:]}
	var all [vector.Fanout]int
	opened, base := all[:len(parts)], len(b.open)
	for i, part := range parts {
		b.cutter.Extent(part.Span, boxes.At(i))
	}
	if large && threads > 1 {
		b.growApart(parts, boxes, opened, threads)
	} else {
		for i, part := range parts {
			opened[i] = b.grow(part, boxes.At(i), 1)
		}
	}
	for len(b.open)-base > vector.Fanout {
		widest, at := slices.Index(opened, slices.Max(opened)), base
		for _, count := range opened[:widest] {
			at += count
		}
		b.close(at, opened[widest], boxes.At(widest))
		opened[widest] = 1
	}
	b.parts, b.partBoxes = b.parts[:first], b.partBoxes[:first*b.width]
	return len(b.open) - base
}

// growApart grows each large part on its share of the threads.
func (b *builder[F, S]) growApart(parts []Part[S], boxes euclid.Boxes[F], opened []int, threads int) {
	total := int(parts[len(parts)-1].End - parts[0].Start)
	helpers, running := make([]*builder[F, S], len(parts)), make(chan struct{}, threads)
	var workers sync.WaitGroup
	for i, part := range parts {
		running <- struct{}{}
		workers.Go(func() {
			helpers[i] = newBuilder(b.ctx, b.cutter.Set, b.Plan, part.Len())
			helpers[i].grow(part, boxes.At(i), (threads*part.Len()+total/2)/total)
			<-running
		})
	}
	workers.Wait()
	for i, helper := range helpers {
		opened[i] = len(helper.open)
		b.adopt(helper)
	}
}

// adopt appends a helper's nodes and open entries, renumbered.
func (b *builder[F, S]) adopt(helper *builder[F, S]) {
	offset := int32(len(b.links) / vector.Fanout)
	renumber := func(link vector.Link) vector.Link {
		if link.Count < 0 {
			link.First += offset
		}
		return link
	}
	for _, link := range helper.links {
		b.links = append(b.links, renumber(link))
	}
	for _, e := range helper.open {
		b.open = append(b.open, entry{renumber(e.link), e.height})
	}
	b.boxes, b.openBoxes = append(b.boxes, helper.boxes...), append(b.openBoxes, helper.openBoxes...)
}

// close replaces count open entries, all inside box, by one node over them.
func (b *builder[F, S]) close(at, count int, box euclid.Box[F]) {
	if count == 1 {
		return
	}
	node := entry{link: vector.Link{First: int32(len(b.links) / vector.Fanout), Count: int32(-count)}}
	b.links = append(b.links, make([]vector.Link, vector.Fanout)...)
	b.boxes = append(b.boxes, make([]F, vector.Fanout*b.width)...)
	links, sides := b.links[len(b.links)-vector.Fanout:], b.boxes[len(b.boxes)-vector.Fanout*b.width:]
	for lane, child := range b.open[at : at+count] {
		links[lane], node.height = child.link, max(node.height, child.height+1)
		own := euclid.Box[F](b.openBoxes[(at+lane)*b.width:][:b.width])
		for dim, high := range own.Max() {
			sides[2*vector.Fanout*dim+lane], sides[2*vector.Fanout*dim+vector.Fanout+lane] = own[dim], high
		}
	}
	b.open = slices.Replace(b.open, at, at+count, node)
	b.openBoxes = slices.Replace(b.openBoxes, at*b.width, (at+count)*b.width, box...)
}
