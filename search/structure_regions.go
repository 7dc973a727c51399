package search

// A Region is one node of a metric tree. Its items lie in all of its rings, and
// in those of the regions above it.
type Region struct {
	Parent int // its position among the regions; -1 for a root
	Depth  int
	Rings  []Ring // around the parent's pivots
	Pivots []Ring // around each of the node's own, the ball that holds all beneath
	Items  []int  // the ids in a leaf
}

// A Ring is the space from Inner to Outer, inclusive, around the item with id Centre.
type Ring struct {
	Centre       int
	Inner, Outer float64
}

// Divider is a [Tree] that can say how it divides its items.
type Divider interface {
	// Regions returns the nodes, parents first, with slots in place of ids.
	Regions() []Region
}

// Regions returns the nodes of an index that is a metric tree, parents first, as
// for drawing it; otherwise none. Removed items are still named. With global
// pivots, the root has just those.
func (x *Index[T]) Regions() (all []Region) {
	if x.verify() != nil {
		return nil
	}
	for _, p := range x.current.Load().parts {
		e, ok := p.engine.(*treeEngine[T])
		if !ok {
			return nil
		}
		divider, ok := e.tree.(Divider)
		if !ok {
			return nil
		}
		first := len(all)
		for _, region := range divider.Regions() {
			region.rename(first, func(slot int) int { return p.id(e.order[slot]) })
			all = append(all, region)
		}
	}
	return all
}

func (r *Region) rename(firstRegion int, id func(slot int) int) {
	if r.Parent >= 0 {
		r.Parent += firstRegion
	}
	for _, rings := range [][]Ring{r.Rings, r.Pivots} {
		for i := range rings {
			rings[i].Centre = id(rings[i].Centre)
		}
	}
	for i, slot := range r.Items {
		r.Items[i] = id(slot)
	}
}
