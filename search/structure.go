package search

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// A Structure is a metric index, with its settings: a way to arrange items of
// which nothing is known but their distances. [Using] makes it a [Method].
type Structure interface {
	// Build returns a tree over the items of space, of which there may be
	// none, and the item that each of its slots holds. Every item has a slot,
	// and may have several.
	Build(ctx context.Context, space *Space) (tree Tree, order []int32, err error)
}

// A Tree is a built [Structure]. It sees slots, never items. It does not
// change, and goroutines may share it.
type Tree interface {
	// NewWalk returns a search for one goroutine, which visits or verifies
	// every slot within the ruler's radius.
	NewWalk() func(*Ruler)
	// Check returns the first broken invariant. The space is numbered by slot.
	Check(space *Space) error
	Flat
}

// TreeOptions are the settings that all metric trees share. They change the
// time and memory that a tree takes, never its answers. The zero value is the
// right default.
type TreeOptions struct {
	// LeafSize is the most items in a bucket, unless they are all equal.
	LeafSize int
	// GlobalPivots is how many items every query is first measured against.
	// Each item stores its distances to them, which rule out most of a bucket
	// unmeasured. 0 takes more the higher the data's dimension; -1 takes none.
	GlobalPivots int
	// Seed picks the random choices. The same seed builds the same tree on any
	// number of threads.
	Seed uint64
}

// PartlyLaned is a [Store] whose measure has lanes for some items only, such as
// short strings.
type PartlyLaned interface {
	// HasLanes reports whether most of the store's items are measured in lanes.
	HasLanes() bool
}

func traitsOf[T any](measure Measure[T], store Store[T]) Traits {
	traits := measure.Traits()
	if partly, ok := store.(PartlyLaned); ok {
		traits.Lanes = traits.Lanes && partly.HasLanes()
	}
	return traits
}

// ErrNotMetric is the error of building a metric index on a measure that is no
// metric and is not [Bounded] by one.
var ErrNotMetric = errors.New("a metric index would lose matches, as this distance or score breaks the triangle inequality; use the scan")

// Using returns the method that indexes items by a metric structure, such as
// vptree.VP{}. The measure must be a metric or [Bounded] by one; for any other,
// building fails with [ErrNotMetric].
func Using[T any](measure Measure[T], structure Structure) Method[T] {
	return structured[T]{measure, structure}
}

type structured[T any] struct {
	measure   Measure[T]
	structure Structure
}

// A pruning is the metric by which a structure serves a measure.
type pruning[T any] struct {
	measure, metric Measure[T]
	radius          func(distance float64) float64 // nil if the metric is the measure itself
}

func pruningFor[T any](measure Measure[T]) (pruning[T], error) {
	if measure.Traits().Metric {
		return pruning[T]{measure: measure, metric: measure}, nil
	}
	if bounded, ok := measure.(Bounded[T]); ok {
		if metric, radius := bounded.Bound(); metric != nil && metric.Traits().Metric {
			return pruning[T]{measure, metric, radius}, nil
		}
	}
	return pruning[T]{}, ErrNotMetric
}

// MetricOf returns the metric by which [Using] would prune: the measure itself,
// or its bound. If there is none, the error is [ErrNotMetric].
func MetricOf[T any](measure Measure[T]) (Measure[T], error) {
	by, err := pruningFor(measure)
	return by.metric, err
}

func (s structured[T]) Build(ctx context.Context, items []T, threads int) (Engine[T], error) {
	by, err := pruningFor(s.measure)
	if err != nil {
		return nil, err
	}
	// Trees keep the order of the items within a bucket, so a bucket is packed
	// as the measure likes it.
	arranged, positions := items, []int32(nil)
	if arranger, ok := s.measure.(Arranger[T]); ok {
		positions = arranger.Arrange(items)
		arranged = Reorder(items, positions)
	}
	tree, order, err := s.structure.Build(ctx, NewSpace(ctx, by.metric, arranged, threads))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	if positions != nil {
		order = Reorder(positions, order)
	}
	slots := Reorder(items, order)
	e := &treeEngine[T]{structure: s.structure, pruning: by, tree: tree, order: order, items: items, store: s.measure.Pack(slots)}
	if by.radius != nil {
		e.bounding = by.metric.Pack(slots)
	}
	return e, nil
}

type treeEngine[T any] struct {
	pruning[T]
	structure Structure
	tree      Tree
	order     []int32
	guard     Guard
	store     Store[T]
	bounding  Store[T] // the same slots under the bounding metric, or nil
	items     []T      // for Check alone; a saved engine has none
}

func (e *treeEngine[T]) Sections(s *Sections) {
	s.Label(labelOf(e.structure))
	s.Label(labelOf(e.measure))
	LazySection(s, &e.order, &e.guard)
	e.tree.Sections(s)
	e.store.Sections(s)
	if e.bounding != nil {
		e.bounding.Sections(s)
	}
}

func (e *treeEngine[T]) Check() error {
	if len(e.items) == 0 {
		return nil
	}
	placed := make([]bool, len(e.items))
	for _, position := range e.order {
		placed[position] = true
	}
	for position, ok := range placed {
		if !ok {
			return fmt.Errorf("item %d has no slot", position)
		}
	}
	return e.tree.Check(NewSpace(context.Background(), e.metric, Reorder(e.items, e.order), 1))
}

func (e *treeEngine[T]) NewWalker() Walker[T] {
	w := &treeWalker[T]{order: e.order, guard: e.guard, walk: e.tree.NewWalk(), probe: e.store.NewProbe()}
	if e.bounding != nil {
		w.bounding = e.bounding.NewProbe()
	}
	w.ruler = newRuler(e, w.probe, w.bounding)
	return w
}

type treeWalker[T any] struct {
	order           []int32
	guard           Guard
	walk            func(*Ruler)
	probe, bounding Probe[T]
	ruler           Ruler
}

func (w *treeWalker[T]) Walk(query T, c *Collector) error {
	c.order, c.orderGuard = w.order, w.guard
	w.probe.Reset(query)
	if w.bounding != nil {
		w.bounding.Reset(query)
	}
	w.ruler.collector, w.ruler.reach = c, math.NaN()
	w.walk(&w.ruler)
	return nil
}
