// A descent searches a tree whose nodes each hold eight boxes, and whose leaves
// are runs of points in columns. It measures a node's boxes or a leaf's points
// all at once, and takes those within the bound in order of rank:
//
//	| the top 27 bits of the key | the lane, 5 bits |
//
// Keys are never negative, so ranks order as keys do, and no two are equal. A
// rank understates its key, which only lets more through.

package vector

import (
	"math"
	"slices"
)

// The most children of a node, and the most points measured in a leaf.
const (
	Fanout   = 8
	LeafSize = 32
)

// A Link leads to a leaf or to a node.
type Link struct {
	First int32 // a leaf's first slot, or a node's number
	Count int32 // a leaf's points, or minus a node's children
}

// A Tree is what a [Descent] searches. Its coordinates are all finite.
type Tree[F Float] struct {
	Boxes   []F     // for each node and dimension, Fanout low sides and Fanout high sides
	Links   []Link  // Fanout for each node, and last the link to the root
	Columns []F     // for each dimension, Stride values, the last Slack of them unused
	Order   []int32 // for each slot; a descent only fetches it into the cache
	Dims    int64
	Stride  int64
	Height  int64 // the most nodes on the way to a leaf
}

// A Rank stands for a key and a lane.
type Rank uint32

// Lane returns the place of a point in its leaf.
func (r Rank) Lane() int32 { return int32(r % LeafSize) }

// RankOf returns the greatest rank of a point or box whose key by [Key], over
// dims coordinates, is at most bound.
func RankOf[F Float](bound float64, dims int) Rank {
	if bound <= 0 { // its sign bit would outrank everything
		bound = 0
	}
	if !IsSingle[F]() {
		return rank(bound*(1+float64(dims+4)*0x1p-51), LeafSize-1)
	}
	return rank(Loosen(bound, dims), LeafSize-1)
}

// CanSquare reports whether ranks of sums of squares tell distances of this
// size from others.
func CanSquare[F Float](distance float64) bool {
	if IsSingle[F]() {
		return 0x1p-55 < distance && distance < 0x1p60
	}
	return 0x1p-440 < distance && distance < 0x1p500
}

// Loosen returns a float32 that is no less than any key of at most bound turns
// out, when its dims coordinates are folded in float32.
func Loosen(bound float64, dims int) float32 {
	if bound = bound*(1+float64(dims+4)*0x1p-23) + 0x1p-120; bound <= math.MaxFloat32 {
		return float32(bound)
	}
	return float32(math.Inf(1))
}

func rank[F Float](key F, lane int) Rank {
	bits := math.Float32bits(float32(key))
	if !IsSingle[F]() {
		bits = uint32(math.Float64bits(float64(key)) >> 32)
	}
	return Rank(bits&^(LeafSize-1) | uint32(lane))
}

// spent is beyond any bound.
const spent Rank = math.MaxInt32

// A frame is the children of a node that are yet to be entered.
type frame struct {
	ranks     [Fanout]Rank
	firstLink int32
	_         [7]int32 // the assembly keeps its last way down here
}

// descent is the state that the assembly reads and writes by offset.
type descent[F Float] struct {
	boxes        *F
	links        *Link
	columns      *F
	order        *int32
	query        *F
	stack        *frame
	stride, dims int
	depth        int
	leaf         Link
	measured     int
	timid        bool // a leaf gives its nearest point alone at first
	pending      bool // the rest of that leaf is in ranks
	_            [6]byte
	hits, ranks  [LeafSize]Rank
}

// A Descent finds the points of a [Tree] that may lie within a shrinking bound,
// roughly the nearest first. It belongs to one goroutine.
type Descent[F Float] struct {
	state descent[F]
	tree  *Tree[F]
	norm  Norm
	query []F
	stack []frame
}

// NewDescent returns a descent of a tree that has at least one point.
func NewDescent[F Float](tree *Tree[F], norm Norm) *Descent[F] {
	d := &Descent[F]{tree: tree, norm: norm, query: make([]F, tree.Dims), stack: make([]frame, tree.Height+2)}
	d.state = descent[F]{
		links: &tree.Links[0], columns: &tree.Columns[0], order: &tree.Order[0], query: &d.query[0], stack: &d.stack[0],
		stride: int(tree.Stride), dims: int(tree.Dims),
	}
	if len(tree.Boxes) > 0 {
		d.state.boxes = &tree.Boxes[0]
	}
	return d
}

// Reset starts again from the root, with a finite query. one says that a leaf's
// nearest point will likely put its others beyond the bound.
func (d *Descent[F]) Reset(query []F, one bool) {
	for i := range d.query {
		d.query[i] = query[i]
	}
	d.stack[0].ranks = [Fanout]Rank{0, spent, spent, spent, spent, spent, spent, spent}
	d.stack[0].firstLink = int32(len(d.tree.Links) - 1)
	d.state.depth, d.state.measured, d.state.timid, d.state.pending = 1, 0, one, false
}

// Done reports whether the whole tree is searched.
func (d *Descent[F]) Done() bool { return d.state.depth == 0 }

// Measured returns how many points were measured since Reset.
func (d *Descent[F]) Measured() int { return d.state.measured }

// Next returns a leaf and the ranks, in order, of some more of its first
// [LeafSize] points that are within bound. There may be none.
func (d *Descent[F]) Next(bound Rank) (leaf Link, hits []Rank) {
	var count int
	if useAVX2 {
		count = descendAVX2(d.norm, &d.state, bound)
	} else {
		count = d.descend(bound)
	}
	return d.state.leaf, d.state.hits[:count]
}

func (d *Descent[F]) descend(bound Rank) int {
	for s := &d.state; s.depth > 0; {
		top := &d.stack[s.depth-1]
		least := slices.Min(top.ranks[:])
		if least > bound {
			s.depth--
			continue
		}
		top.ranks[least.Lane()] = spent
		link := d.tree.Links[top.firstLink+least.Lane()]
		if link.Count > 0 {
			s.leaf = link
			return d.measureLeaf(bound)
		}
		d.measureNode(link, &d.stack[s.depth])
		s.depth++
	}
	return 0
}

func (d *Descent[F]) measureNode(node Link, f *frame) {
	var keys [Fanout]F
	for dim, q := range d.query {
		sides := (*[2 * Fanout]F)(d.tree.Boxes[(int(node.First)*len(d.query)+dim)*2*Fanout:])
		for lane := range keys {
			keys[lane] = fold(d.norm, keys[lane], min(max(q, sides[lane]), sides[Fanout+lane])-q)
		}
	}
	f.firstLink = node.First * Fanout
	for lane, key := range keys {
		if f.ranks[lane] = spent; lane < int(-node.Count) {
			f.ranks[lane] = rank(key, lane)
		}
	}
}

func (d *Descent[F]) measureLeaf(bound Rank) int {
	var all [LeafSize]F
	keys := all[:min(d.state.leaf.Count, LeafSize)]
	for dim, q := range d.query {
		for lane, x := range d.tree.Columns[dim*d.state.stride+int(d.state.leaf.First):][:len(keys)] {
			keys[lane] = fold(d.norm, keys[lane], q-x)
		}
	}
	d.state.measured += len(keys)
	return d.sortHits(keys, bound)
}

func (d *Descent[F]) sortHits(keys []F, bound Rank) (count int) {
	hits := &d.state.hits
	for lane, key := range keys {
		if r := rank(key, lane); r <= bound {
			at := count
			for ; at > 0 && hits[at-1] > r; at-- {
				hits[at] = hits[at-1]
			}
			hits[at] = r
			count++
		}
	}
	return count
}
