package covertree

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/search"
)

// A tree is a cover tree that changes in place. Node i is item i.
type tree struct {
	Cover
	space  *search.Space
	random *rand.Rand
	nodes  []node
	root   int32
	size   int
}

type node struct {
	children []int32
	equals   []int32 // the items at distance 0, which have no children
	parent   int32
	at       int32 // its place among the parent's children or equals
	toParent float64
	cover    float64
	radius   float64 // at least the distance to any item beneath
}

const none = -1

// Load implements [search.Loader]. The tree has no buckets and no global pivots,
// so of the options it takes only Base and Seed. Where all items are about
// equally far apart, each insertion measures them all.
func (c Cover) Load(ctx context.Context, space *search.Space) (search.MutableTree, error) {
	t := &tree{Cover: c, space: space, random: pivots.NewRand(c.Seed), nodes: make([]node, space.Len()), root: none, size: space.Len()}
	if items := pivots.Sample(t.random, t.size, t.size); len(items) > 0 {
		t.plant(items[0])
		t.load(ctx, items, space.Subset(items, 0).Row(0))
	}
	return t, nil
}

func (t *tree) plant(root int32) {
	t.root, t.nodes[root] = root, node{parent: none, cover: math.Inf(1)}
}

// load puts the other items beneath the first, given their distances from it.
func (t *tree) load(ctx context.Context, items []int32, row []float32) {
	parent := items[0]
	var distinct []int32
	var fromParent []float32
	for i, item := range items[1:] {
		if distance := row[i+1]; distance == 0 {
			t.attach(item, parent, 0)
		} else {
			distinct, fromParent = append(distinct, item), append(fromParent, distance)
			t.nodes[parent].radius = max(t.nodes[parent].radius, float64(distance))
		}
	}
	if len(distinct) == 0 || ctx.Err() != nil {
		return
	}
	nearest := pivots.NewNearest(len(distinct))
	for child, fromChild := range t.net(t.space.Subset(distinct, len(distinct)/8), t.random, none, fromParent) {
		t.attach(distinct[child], parent, float64(fromParent[child]))
		for i, distance := range fromChild {
			if float64(distance) > t.nodes[distinct[child]].cover {
				fromChild[i] = float32(math.Inf(1))
			}
		}
		nearest.Add(fromChild)
	}
	for i, members := range pivots.Members(nearest.Part, len(t.nodes[parent].children)) {
		beneath, distances := []int32{t.nodes[parent].children[i]}, []float32{0}
		for _, member := range members {
			if item := distinct[member]; t.nodes[item].cover == 0 {
				beneath, distances = append(beneath, item), append(distances, nearest.Distance[member])
			}
		}
		t.load(ctx, beneath, distances)
	}
}

// siblings returns the list that a node is in.
func (t *tree) siblings(n *node) *[]int32 {
	if n.toParent == 0 {
		return &t.nodes[n.parent].equals
	}
	return &t.nodes[n.parent].children
}

func (t *tree) attach(item, parent int32, distance float64) {
	n := &t.nodes[item]
	*n = node{parent: parent, toParent: distance, cover: t.cover(distance)}
	list := t.siblings(n)
	n.at, *list = int32(len(*list)), append(*list, item)
}

func (t *tree) detach(item int32) {
	n := &t.nodes[item]
	list := t.siblings(n)
	last := (*list)[len(*list)-1]
	(*list)[n.at], t.nodes[last].at = last, n.at
	*list = (*list)[:len(*list)-1]
}

func (t *tree) Insert(item int32) {
	t.nodes, t.size = append(t.nodes, node{}), t.size+1
	t.place(item, t.root)
}

// place walks down from a node that covers item, to the last that does.
func (t *tree) place(item, at int32) {
	if t.root == none {
		t.plant(item)
		return
	}
	distance := t.space.Distance(item, at)
	for distance > 0 {
		t.nodes[at].radius = max(t.nodes[at].radius, distance)
		next, least := int32(none), math.Inf(1)
		for _, child := range t.nodes[at].children {
			c := &t.nodes[child]
			if pivots.Beyond(distance, c.toParent, 0) > min(c.cover, least) {
				continue
			}
			if d := t.space.Distance(item, child); d <= c.cover && d < least {
				next, least = child, d
			}
		}
		if next == none {
			break
		}
		at, distance = next, least
	}
	t.attach(item, at, distance)
}

// Delete places the items beneath item anew. It takes them in random order, so
// that deleting the oldest first does not meet a large subtree every time.
func (t *tree) Delete(item int32) {
	t.size--
	n := t.nodes[item]
	if len(n.equals) > 0 {
		t.succeed(item, n.equals[len(n.equals)-1])
		return
	}
	orphans := t.beneath(nil, item)
	if item == t.root {
		t.root = none
	} else {
		t.detach(item)
	}
	t.nodes[item] = node{}
	t.random.Shuffle(len(orphans), func(i, j int) { orphans[i], orphans[j] = orphans[j], orphans[i] })
	for _, orphan := range orphans {
		if n.parent == none {
			t.place(orphan, t.root)
		} else {
			t.place(orphan, n.parent)
		}
	}
}

// succeed gives an item's place to one of its equals.
func (t *tree) succeed(item, heir int32) {
	t.detach(heir)
	n := &t.nodes[heir]
	*n, t.nodes[item] = t.nodes[item], node{}
	if item == t.root {
		t.root = heir
	} else {
		(*t.siblings(n))[n.at] = heir
	}
	for _, list := range [][]int32{n.children, n.equals} {
		for _, child := range list {
			t.nodes[child].parent = heir
		}
	}
}

func (t *tree) beneath(dst []int32, item int32) []int32 {
	dst = append(dst, t.nodes[item].equals...)
	for _, child := range t.nodes[item].children {
		dst = t.beneath(append(dst, child), child)
	}
	return dst
}

func (t *tree) Sections(s *search.Sections) { s.Opaque() }

func (t *tree) NewWalk() func(*search.Ruler) {
	var queue pivots.Queue
	return func(r *search.Ruler) {
		if queue.Clear(); t.root != none {
			queue.Push(0, uint32(t.root))
		}
		for queue.Len() > 0 {
			bound, item := queue.Pop()
			if float64(bound) > r.Radius() {
				return
			}
			t.visit(r, &queue, int32(item), float64(bound))
		}
	}
}

func (t *tree) visit(r *search.Ruler, queue *pivots.Queue, item int32, bound float64) {
	n := &t.nodes[item]
	_, far := search.Widen(n.radius + r.Radius())
	distance := r.Visit(item, far)
	if distance > far {
		return
	}
	if distance <= r.Radius() {
		for _, equal := range n.equals {
			r.VerifyOne(equal)
		}
	}
	bound = max(bound, pivots.Beyond(distance, 0, n.radius))
	for _, child := range n.children {
		c := &t.nodes[child]
		if least := max(bound, pivots.Beyond(distance, c.toParent, c.radius)); least <= r.Radius() {
			queue.Push(float32(least), uint32(child))
		}
	}
}

func (t *tree) Check(space *search.Space) error {
	var all []int32
	if t.root != none {
		all = t.beneath([]int32{t.root}, t.root)
	}
	if slices.Sort(all); len(all) != t.size || len(slices.Compact(all)) != t.size {
		return fmt.Errorf("the tree does not hold each of its %d items once", t.size)
	}
	for _, item := range all {
		n := &t.nodes[item]
		if item != t.root && ((*t.siblings(n))[n.at] != item || pivots.Beyond(space.Distance(item, n.parent), n.toParent, 0) > 0) {
			return fmt.Errorf("item %d is not where its link to its parent says", item)
		}
		for _, other := range t.beneath(nil, item) {
			if pivots.Beyond(space.Distance(item, other), 0, min(n.radius, n.cover, search.Far)) > 0 {
				return fmt.Errorf("item %d lies beyond the radius or the cover of item %d", other, item)
			}
		}
		for i, a := range n.children {
			for _, b := range n.children[:i] {
				if _, apart := search.Widen(space.Distance(a, b)); apart <= min(t.nodes[a].cover, t.nodes[b].cover) {
					return fmt.Errorf("siblings %d and %d cover each other", a, b)
				}
			}
		}
	}
	return nil
}
