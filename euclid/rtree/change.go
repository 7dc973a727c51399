// R* insertion descends into the box that grows least, or just above the leaves
// into the one whose overlap with its neighbours grows least. The first time a
// level overflows, the node sends its outermost entries in again from the top;
// the second time, it splits.

package rtree

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

const evictions = (capacity + 1) * 3 / 10

// A turn is a node on the way down, and the lane taken from it.
type turn struct {
	node int32
	lane int
}

// entries are references with their boxes, outside any node.
type entries[F euclid.Float] struct {
	refs  [capacity + 1]int32
	boxes euclid.Boxes[F]
}

func newEntries[F euclid.Float](dims int) *entries[F] {
	return &entries[F]{boxes: euclid.Boxes[F]{Dims: dims, Coords: make([]F, 2*dims*(capacity+1))}}
}

// scratch is what changes reuse.
type scratch[F euclid.Float] struct {
	blank   []F // a page of NaNs
	box     euclid.Box[F]
	path    []turn
	crowd   *entries[F]   // of a node that overflows
	evicted []*entries[F] // for each level
	spent   uint64        // the levels that have evicted during this insertion
	pad     F
}

func newScratch[F euclid.Float](dims int) scratch[F] {
	return scratch[F]{
		blank: slices.Repeat([]F{F(math.NaN())}, 2*dims*capacity), box: make(euclid.Box[F], 2*dims),
		crowd: newEntries[F](dims),
	}
}

// Insert adds a copy of a finite box, with an id from 0 to [search.MaxItems].
func (t *Tree[F]) Insert(id int, box euclid.Box[F]) error {
	if err := box.Validate(t.dims); err != nil {
		return err
	}
	if !space.Finite(box) {
		return errors.New("a side of the box is infinite")
	}
	if id < 0 || id > search.MaxItems {
		return fmt.Errorf("id %d is not between 0 and %d", id, search.MaxItems)
	}
	t.spent = 0
	t.insert(int32(id), box, 0)
	t.size++
	return nil
}

func (t *Tree[F]) insert(ref int32, box euclid.Box[F], level int) {
	node := t.root
	t.path = t.path[:0]
	for at := t.height; at > level; at-- {
		lane := t.choose(node, box, at)
		t.path = append(t.path, turn{node, lane})
		t.cover(node, lane, box)
		node = t.refs[int(node)*capacity+lane]
	}
	t.add(node, ref, box, level)
}

func (t *Tree[F]) choose(node int32, box euclid.Box[F], level int) int {
	var growths [capacity]F
	page := t.page(node)
	best := vector.LeastGrowth(page, box, t.pad, &growths)
	if level > 1 || !(growths[best] > 0) {
		return best
	}
	// Boxes that grow much seldom gain the least overlap, so only a few are tried.
	const tries = 4
	least := vector.OverlapGrowth(page, box, best)
	for try, lane := 1, best; try < tries && least > 0; try++ {
		growths[lane] = F(math.Inf(1))
		for other, growth := range growths[:t.counts[node]] {
			if growth < growths[lane] {
				lane = other
			}
		}
		if overlap := vector.OverlapGrowth(page, box, lane); overlap < least {
			best, least = lane, overlap
		}
	}
	return best
}

// add puts an entry in the node at the end of the path, whose boxes already
// cover it.
func (t *Tree[F]) add(node, ref int32, box euclid.Box[F], level int) {
	if t.counts[node] < capacity {
		t.push(node, ref, box)
		return
	}
	copy(t.crowd.refs[:], t.children(node))
	for lane := range capacity {
		t.get(node, lane, t.crowd.boxes.At(lane))
	}
	t.crowd.refs[capacity] = ref
	copy(t.crowd.boxes.At(capacity), box)
	if node != t.root && t.spent>>level&1 == 0 {
		t.spent |= 1 << level
		t.evict(node, level)
	} else {
		t.split(node, level)
	}
}

// keep makes a node of the chosen entries of the crowd.
func (t *Tree[F]) keep(node int32, chosen []int32) {
	t.empty(node)
	t.fill(node, chosen, t.crowd.boxes)
	refs := t.children(node)
	for lane, i := range chosen {
		refs[lane] = t.crowd.refs[i]
	}
}

func (t *Tree[F]) evict(node int32, level int) {
	last := t.path[len(t.path)-1]
	t.get(last.node, last.lane, t.box)
	var distances [capacity + 1]float64
	for dim, coords := 0, t.crowd.boxes.Coords; dim < t.dims; dim++ {
		low, high := t.box[dim], t.box[t.dims+dim]
		for i := range distances {
			apart := float64(coords[2*t.dims*i+dim]-low) + float64(coords[2*t.dims*i+t.dims+dim]-high)
			distances[i] += apart * apart
		}
	}
	order := sorted(&distances)
	for len(t.evicted) <= level {
		t.evicted = append(t.evicted, newEntries[F](t.dims))
	}
	evicted := t.evicted[level]
	for k, i := range order[len(order)-evictions:] {
		evicted.refs[k] = t.crowd.refs[i]
		copy(evicted.boxes.At(k), t.crowd.boxes.At(int(i)))
	}
	t.keep(node, order[:len(order)-evictions])
	t.tighten(node)
	for k := range evictions {
		t.insert(evicted.refs[k], evicted.boxes.At(k), level)
	}
}

// tighten shrinks the boxes on the path down to node.
func (t *Tree[F]) tighten(node int32) {
	for _, above := range slices.Backward(t.path) {
		t.around(node, t.box)
		t.set(above.node, above.lane, t.box)
		node = above.node
	}
}

func (t *Tree[F]) split(node int32, level int) {
	if node == t.root {
		t.root = t.newNode()
		t.height++
		t.push(t.root, node, t.crowd.boxes.At(0))
		t.path = append(t.path, turn{t.root, 0})
	}
	order, at := bestSplit(t.crowd.boxes, t.pad)
	sibling, above := t.newNode(), t.path[len(t.path)-1]
	t.path = t.path[:len(t.path)-1]
	t.keep(node, order[:at])
	t.keep(sibling, order[at:])
	t.around(node, t.box)
	t.set(above.node, above.lane, t.box)
	t.around(sibling, t.box)
	t.add(above.node, sibling, t.box, level+1)
	t.updatePad()
}

// updatePad sets how much longer every side counts. Without it, boxes on one
// line or plane would all have no volume, and be grouped by chance.
func (t *Tree[F]) updatePad() {
	t.around(t.root, t.box)
	t.pad = F(t.box.Side(t.box.Longest()) * 0x1p-20)
}

// Delete removes one entry with this id and this very box, and reports whether
// there was one.
func (t *Tree[F]) Delete(id int, box euclid.Box[F]) bool {
	t.path = t.path[:0]
	if len(box) != 2*t.dims || !t.find(t.root, t.height, id, box) {
		return false
	}
	t.size--
	// Nodes left with too few entries are dissolved, from the leaf up.
	var dissolved []int32
	var node int32
	for {
		last := t.path[len(t.path)-1]
		node, t.path = last.node, t.path[:len(t.path)-1]
		if t.drop(node, last.lane); node == t.root || t.counts[node] >= minimum {
			break
		}
		dissolved = append(dissolved, node)
	}
	t.tighten(node)
	t.refill(dissolved)
	for t.height > 0 && t.counts[t.root] == 1 {
		t.free = append(t.free, t.root)
		t.root, t.height = t.children(t.root)[0], t.height-1
	}
	return true
}

// refill inserts the entries of dissolved nodes, one for each level from 0. A
// root that is not a leaf had two children, so it still has one to go into.
func (t *Tree[F]) refill(dissolved []int32) {
	for level, node := range slices.Backward(dissolved) {
		box := make(euclid.Box[F], 2*t.dims)
		for lane, ref := range t.children(node) {
			t.get(node, lane, box)
			t.spent = 0
			t.insert(ref, box, level)
		}
		t.free = append(t.free, node)
	}
}

// find extends the path down to the entry, if it is beneath node.
func (t *Tree[F]) find(node int32, level, id int, box euclid.Box[F]) bool {
	for lane, ref := range t.children(node) {
		if level == 0 && int(ref) != id {
			continue
		}
		if t.get(node, lane, t.box); !t.box.Contains(box.Min()) || !t.box.Contains(box.Max()) {
			continue
		}
		t.path = append(t.path, turn{node, lane})
		if level == 0 && slices.Equal(t.box, box) || level > 0 && t.find(ref, level-1, id, box) {
			return true
		}
		t.path = t.path[:len(t.path)-1]
	}
	return false
}
