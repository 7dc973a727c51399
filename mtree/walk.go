package mtree

import (
	"fmt"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

func (t *tree) Sections(s *search.Sections) { s.Opaque() }

func (t *tree) NewWalk() func(*search.Ruler) { return (&walker{tree: t}).walk }

// A walker searches a tree that changes in place, best first.
type walker struct {
	*tree
	windows []ring
	queue   pivots.Queue
	waiting []*entry // the queue's tasks
}

func (w *walker) walk(r *search.Ruler) {
	w.windows, w.waiting = w.windows[:0], w.waiting[:0]
	for _, pivot := range w.globals {
		w.windows = append(w.windows, pivots.Window[float32](r.Visit(pivot, search.Far)))
	}
	w.queue.Clear()
	for _, child := range w.root.children {
		w.consider(r, child, 0)
	}
	for w.queue.Len() > 0 {
		bound, task := w.queue.Pop()
		if float64(bound) > r.Radius() {
			return
		}
		e := w.waiting[task]
		if e.height == 0 {
			r.VerifyOne(e.item)
			continue
		}
		_, far := search.Widen(e.radius + r.Radius())
		distance := r.Visit(e.item, far)
		if distance > far {
			continue
		}
		least := max(float64(bound), pivots.Beyond(distance, 0, e.radius))
		for _, child := range e.children {
			// Visiting the routing item has offered it.
			if child.height > 0 || child.item != e.item {
				w.consider(r, child, max(least, pivots.Beyond(distance, child.toParent, child.radius)))
			}
		}
	}
}

// consider queues an entry, unless a bound or one of its rings rules it out.
func (w *walker) consider(r *search.Ruler, e *entry, least float64) {
	bound, limit := float32(least), float32(r.Radius())
	for i := 0; i < len(e.rings) && bound <= limit; i++ {
		if gap := bounds.Gap(e.rings[i].Low, e.rings[i].High, w.windows[i]); gap > bound {
			bound = gap
		}
	}
	if bound <= limit {
		w.queue.Push(bound, uint32(len(w.waiting)))
		w.waiting = append(w.waiting, e)
	}
}

func (t *tree) Check(space *search.Space) error {
	items, err := t.check(space, t.root)
	if err == nil && len(items) != t.size {
		return fmt.Errorf("the tree holds %d items, not %d", len(items), t.size)
	}
	return err
}

// check returns the items beneath an entry.
func (t *tree) check(space *search.Space, e *entry) (items []int32, err error) {
	if e.height == 0 {
		if items = []int32{e.item}; t.leafOf[e.item] != e.parent {
			return nil, fmt.Errorf("item %d is not in the leaf noted for it", e.item)
		}
	} else if len(e.children) > t.capacity(e) || len(e.children) == 0 && e != t.root {
		return nil, fmt.Errorf("the node of item %d has %d entries", e.item, len(e.children))
	}
	for _, child := range e.children {
		if child.parent != e || child.height != e.height-1 || e != t.root && pivots.Beyond(space.Distance(e.item, child.item), child.toParent, 0) > 0 {
			return nil, fmt.Errorf("the entry of item %d has a wrong parent, height or distance", child.item)
		}
		beneath, err := t.check(space, child)
		if err != nil {
			return nil, err
		}
		items = append(items, beneath...)
	}
	if e == t.root {
		return items, nil
	}
	for _, item := range items {
		if pivots.Beyond(space.Distance(e.item, item), 0, e.radius) > 0 {
			return nil, fmt.Errorf("item %d lies outside the ball of item %d", item, e.item)
		}
		for i, pivot := range t.globals {
			if !pivots.Holds(e.rings[i].Low, e.rings[i].High, space.Distance(item, pivot)) {
				return nil, fmt.Errorf("item %d lies outside a ring of item %d", item, e.item)
			}
		}
	}
	return items, nil
}
