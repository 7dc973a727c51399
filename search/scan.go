package search

import "context"

// Scan is the method that measures every item. It costs next to nothing to
// build, serves any measure, metric or not, and defines the right answer.
func Scan[T any](measure Measure[T]) Method[T] { return scan[T]{measure} }

type scan[T any] struct{ measure Measure[T] }

func (s scan[T]) Build(_ context.Context, items []T, _ int) (Engine[T], error) {
	e := &scanEngine[T]{measure: s.measure, all: [1]Span{{0, int32(len(items))}}}
	if arranger, ok := s.measure.(Arranger[T]); ok {
		e.order = arranger.Arrange(items)
		items = Reorder(items, e.order)
	}
	e.store = s.measure.Pack(items)
	return e, nil
}

// Reorder returns a new slice whose i-th element is items[order[i]].
func Reorder[T any](items []T, order []int32) []T {
	ordered := make([]T, len(order))
	for slot, position := range order {
		ordered[slot] = items[position]
	}
	return ordered
}

type scanEngine[T any] struct {
	measure Measure[T]
	all     [1]Span
	order   []int32
	store   Store[T]
}

func (e *scanEngine[T]) Sections(s *Sections) {
	s.Label("scan")
	s.Label(labelOf(e.measure))
	Value(s, &e.all)
	Section(s, &e.order)
	e.store.Sections(s)
}

func (e *scanEngine[T]) NewWalker() Walker[T] { return &scanWalker[T]{e, e.store.NewProbe()} }

type scanWalker[T any] struct {
	*scanEngine[T]
	probe Probe[T]
}

func (w *scanWalker[T]) Walk(query T, c *Collector) error {
	if len(w.order) > 0 {
		c.SetOrder(w.order)
	}
	w.probe.Reset(query)
	w.probe.Verify(w.all[:], c)
	return nil
}
