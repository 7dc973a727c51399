// Package rtree is the R-tree: an index of boxes for windows, nearest boxes and
// spatial joins, which can be packed at once or changed box by box.
//
// A node holds up to sixteen boxes, side by side, so that one pass in vector
// lanes tests them all. Boxes include their sides: those that only touch meet.
//
// Guttman, "R-trees", 1984; Beckmann, Kriegel, Schneider and Seeger, "The
// R*-tree", 1990.
package rtree

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

const (
	capacity = vector.PageSize
	minimum  = capacity * 2 / 5
)

// A Tree holds finite boxes, each with an id. Any number of goroutines may
// query it at once, but none while another inserts or deletes.
type Tree[F euclid.Float] struct {
	dims   int
	sides  []F     // a page of them for each node
	refs   []int32 // capacity for each node: nodes, or ids in a leaf
	counts []uint8
	free   []int32
	root   int32
	height int // the root's level; leaves are at 0
	size   int

	nearest *search.Index[[]F]
	scratch[F]
}

// New returns an empty tree for boxes in dims dimensions, at least 1.
func New[F euclid.Float](dims int) (*Tree[F], error) {
	if dims < 1 {
		return nil, fmt.Errorf("boxes need at least 1 dimension, not %d", dims)
	}
	t := &Tree[F]{dims: dims, scratch: newScratch[F](dims)}
	t.root = t.newNode()
	var err error
	t.nearest, err = search.Build(context.Background(), nil, boxEngine[F]{t}, search.Options{})
	return t, err
}

// Len returns the number of boxes.
func (t *Tree[F]) Len() int { return t.size }

// Dims returns the number of dimensions.
func (t *Tree[F]) Dims() int { return t.dims }

func (t *Tree[F]) pageSize() int { return 2 * t.dims * capacity }

func (t *Tree[F]) page(node int32) []F { return t.sides[int(node)*t.pageSize():][:t.pageSize()] }

func (t *Tree[F]) children(node int32) []int32 {
	return t.refs[int(node)*capacity:][:t.counts[node]]
}

func (t *Tree[F]) newNode() (node int32) {
	if last := len(t.free) - 1; last >= 0 {
		node, t.free = t.free[last], t.free[:last]
	} else {
		if len(t.counts) == cap(t.counts) {
			t.reserve(2*len(t.counts) + 1)
		}
		node = int32(len(t.counts))
		t.counts, t.refs, t.sides = t.counts[:node+1], t.refs[:len(t.refs)+capacity], t.sides[:len(t.sides)+t.pageSize()]
	}
	t.empty(node)
	return node
}

func (t *Tree[F]) reserve(nodes int) {
	t.counts = append(make([]uint8, 0, nodes), t.counts...)
	t.refs = append(pages.Make[int32](nodes * capacity)[:0], t.refs...)
	t.sides = append(pages.Make[F](nodes * t.pageSize())[:0], t.sides...)
}

func (t *Tree[F]) empty(node int32) {
	t.counts[node] = 0
	copy(t.page(node), t.blank)
}

func (t *Tree[F]) get(node int32, lane int, box euclid.Box[F]) {
	page, dims := t.page(node), t.dims
	for dim := range dims {
		box[dim], box[dims+dim] = page[2*capacity*dim+lane], page[2*capacity*dim+capacity+lane]
	}
}

func (t *Tree[F]) set(node int32, lane int, box euclid.Box[F]) {
	page, dims := t.page(node), t.dims
	for dim := range dims {
		page[2*capacity*dim+lane], page[2*capacity*dim+capacity+lane] = box[dim], box[dims+dim]
	}
}

// push adds an entry to a node that has room.
func (t *Tree[F]) push(node, ref int32, box euclid.Box[F]) {
	lane := int(t.counts[node])
	t.counts[node]++
	t.refs[int(node)*capacity+lane] = ref
	t.set(node, lane, box)
}

// fill puts the chosen boxes in an empty node, with their places as references.
// Its outer loop is over sides, so that the cache misses for the boxes overlap.
func (t *Tree[F]) fill(node int32, chosen []int32, boxes euclid.Boxes[F]) {
	page, width := t.page(node), 2*t.dims
	for side := range width {
		lanes, coords := page[(side%t.dims*2+side/t.dims)*capacity:][:len(chosen)], boxes.Coords[side:]
		for lane, i := range chosen {
			lanes[lane] = coords[int(i)*width]
		}
	}
	t.counts[node] = uint8(len(chosen))
	copy(t.children(node), chosen)
}

// cover grows the box in a lane until it contains box.
func (t *Tree[F]) cover(node int32, lane int, box euclid.Box[F]) {
	at := int(node)*t.pageSize() + lane
	for dim, high := range box.Max() {
		sides := t.sides[at+2*capacity*dim:][:capacity+1]
		if box[dim] < sides[0] {
			sides[0] = box[dim]
		}
		if high > sides[capacity] {
			sides[capacity] = high
		}
	}
}

// drop removes an entry, and moves the last one to its lane.
func (t *Tree[F]) drop(node int32, lane int) {
	page, refs := t.page(node), t.children(node)
	last := len(refs) - 1
	for at := 0; at < len(page); at += capacity {
		page[at+lane] = page[at+last]
		page[at+last] = F(math.NaN())
	}
	refs[lane] = refs[last]
	t.counts[node]--
}

// around writes the least box around a node that is not empty.
func (t *Tree[F]) around(node int32, box euclid.Box[F]) {
	vector.PageExtent(t.page(node), box)
}

// Regions returns the least box around each node.
func (t *Tree[F]) Regions() []euclid.Region {
	var regions []euclid.Region
	box := make(euclid.Box[F], 2*t.dims)
	var visit func(node int32, level int)
	visit = func(node int32, level int) {
		t.around(node, box)
		if regions = append(regions, box.Region(t.height-level, level == 0)); level > 0 {
			for _, child := range t.children(node) {
				visit(child, level-1)
			}
		}
	}
	if t.size > 0 {
		visit(t.root, t.height)
	}
	return regions
}

// Check returns the first broken invariant, or nil.
func (t *Tree[F]) Check() error {
	nodes, boxes := len(t.free), 0
	own, tight := make(euclid.Box[F], 2*t.dims), make(euclid.Box[F], 2*t.dims)
	var check func(node int32, level int) error
	check = func(node int32, level int) error {
		nodes++
		children := t.children(node)
		if len(children) == 0 && (node != t.root || level > 0) {
			return errors.New("a node is empty")
		}
		for lane := range capacity {
			if t.get(node, lane, own); (own.Validate(t.dims) == nil) != (lane < len(children)) {
				return errors.New("a node's boxes disagree with its count")
			}
		}
		if level == 0 {
			boxes += len(children)
			return nil
		}
		for lane, child := range children {
			t.get(node, lane, own)
			if t.around(child, tight); !slices.Equal(own, tight) {
				return errors.New("a box is not the least around its node")
			}
			if err := check(child, level-1); err != nil {
				return err
			}
		}
		return nil
	}
	if err := check(t.root, t.height); err != nil {
		return err
	}
	if nodes != len(t.counts) || boxes != t.size {
		return fmt.Errorf("found %d of %d nodes and %d of %d boxes", nodes, len(t.counts), boxes, t.size)
	}
	return nil
}
