package boxtree

import (
	"errors"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// A Tree is a [search.Engine] over finite, embedded points.
type Tree[F euclid.Float] struct {
	vector.Tree[F]
	metric space.Metric
}

// Sections implements [search.Flat].
func (t *Tree[F]) Sections(s *search.Sections) {
	search.Section(s, &t.Boxes)
	search.Section(s, &t.Links)
	search.Section(s, &t.Columns)
	search.Section(s, &t.Order)
	search.Value(s, &t.Dims)
	search.Value(s, &t.Stride)
	search.Value(s, &t.Height)
}

// Root returns the link to the root of a tree that has points.
func (t *Tree[F]) Root() vector.Link { return t.Links[len(t.Links)-1] }

// Child returns a node's link in a lane, and writes that child's box.
func (t *Tree[F]) Child(node vector.Link, lane int, box euclid.Box[F]) vector.Link {
	sides, dims := t.Boxes[int(node.First)*vector.Fanout*len(box)+lane:], box.Dims()
	for dim := range dims {
		box[dim], box[dims+dim] = sides[2*vector.Fanout*dim], sides[2*vector.Fanout*dim+vector.Fanout]
	}
	return t.Links[int(node.First)*vector.Fanout+lane]
}

// Get copies the point in a slot.
func (t *Tree[F]) Get(slot int32, point []F) {
	at := int64(slot)
	for dim := range point {
		point[dim] = t.Columns[at]
		at += t.Stride
	}
}

// Check implements [search.Checker].
func (t *Tree[F]) Check() error {
	if len(t.Order) == 0 {
		return nil
	}
	seen := make([]bool, len(t.Order))
	if err := t.check(t.Root(), nil, t.Height, seen); err != nil {
		return err
	}
	if slices.Contains(seen, false) {
		return errors.New("a point is in no leaf")
	}
	return nil
}

func (t *Tree[F]) check(link vector.Link, around []euclid.Box[F], height int64, seen []bool) error {
	if height < 0 {
		return errors.New("the tree is deeper than its height")
	}
	for lane := range int(-link.Count) {
		box := make(euclid.Box[F], 2*t.Dims)
		if err := t.check(t.Child(link, lane, box), append(around, box), height-1, seen); err != nil {
			return err
		}
	}
	point, previous := make([]F, t.Dims), make([]F, t.Dims)
	for slot := link.First; slot < link.First+link.Count; slot++ {
		t.Get(slot, point)
		switch {
		case seen[t.Order[slot]]:
			return errors.New("a point is in two leaves")
		case slices.ContainsFunc(around, func(box euclid.Box[F]) bool { return !box.Contains(point) }):
			return errors.New("a point lies outside a box above it")
		case link.Count > vector.LeafSize && slot > link.First && (!slices.Equal(point, previous) || t.Order[slot] < t.Order[slot-1]):
			return errors.New("a large leaf is not equal points in order")
		}
		seen[t.Order[slot]] = true
		point, previous = previous, point
	}
	return nil
}

// NewWalker implements [search.Engine], for a tree that has points.
func (t *Tree[F]) NewWalker() search.Walker[[]F] {
	return &walker[F]{Tree: t, descent: vector.NewDescent(&t.Tree, t.metric.Norm()), point: make([]F, t.Dims)}
}

type walker[F euclid.Float] struct {
	*Tree[F]
	descent *vector.Descent[F]
	extreme *vector.Descent[F] // by the greatest difference, which is never squared
	point   []F
}

func (w *walker[F]) Walk(query []F, c *search.Collector) error {
	c.SetOrder(w.Order)
	if !w.descend(w.descent, w.metric.Norm(), query, c) {
		if w.extreme == nil {
			w.extreme = vector.NewDescent(&w.Tree.Tree, vector.Greatest)
		}
		w.descend(w.extreme, vector.Greatest, query, c)
	}
	return nil
}

// descend reports whether it finished. It gives up once it is clear that squares
// overflow or underflow at this scale, and so prune nothing.
func (w *walker[F]) descend(d *vector.Descent[F], norm vector.Norm, query []F, c *search.Collector) bool {
	const patience = 8 * vector.LeafSize
	for d.Reset(query, c.Count() == 1); !d.Done(); {
		if d.Measured() > patience && norm == vector.Squares && c.Reach() < math.MaxFloat64 && !vector.CanSquare[F](c.Reach()) {
			break
		}
		bound := w.bound(norm, c)
		leaf, hits := d.Next(bound)
		for _, hit := range hits {
			if hit > bound {
				break
			}
			slot := leaf.First + hit.Lane()
			switch distance := w.distance(query, slot); {
			case distance > c.Limit():
				bound = w.bound(norm, c)
			case leaf.Count <= vector.LeafSize:
				c.Offer(slot, distance)
			case hit.Lane() == 0:
				offerEqual(c, leaf, distance)
			}
		}
	}
	c.Spend(d.Measured())
	return d.Done()
}

func (w *walker[F]) bound(norm vector.Norm, c *search.Collector) vector.Rank {
	if norm == vector.Squares {
		return vector.RankOf[F](w.metric.Bound(c.Reach()), len(w.point))
	}
	return vector.RankOf[F](w.metric.Radius(c.Reach()), len(w.point))
}

// distance is [space.Exact], without its calls in the commonest case.
func (w *walker[F]) distance(query []F, slot int32) float64 {
	if w.metric == space.Euclidean && len(query) <= vector.PlainDims {
		key, columns, at, stride := 0.0, w.Columns, int64(slot), w.Stride
		for _, q := range query {
			difference := float64(q) - float64(columns[at])
			key += float64(difference * difference)
			at += stride
		}
		if space.Ordinary(key) {
			return math.Sqrt(key)
		}
	}
	w.Get(slot, w.point)
	return space.Exact(w.metric, query, w.point)
}

// offerEqual offers a leaf of equal points. They are in order of id, and so
// only the first few that are admitted can be among the nearest.
func offerEqual(c *search.Collector, leaf vector.Link, distance float64) {
	offered := 0
	for slot := leaf.First; slot < leaf.First+leaf.Count && distance <= c.Limit(); slot++ {
		if c.Admits(slot) {
			c.Offer(slot, distance)
			if offered++; offered == c.Count() {
				return
			}
		}
	}
}
