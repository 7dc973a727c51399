package search

import "math"

// Func makes a measure of a function that is a true metric: symmetric, never
// negative, and obeying the triangle inequality. Goroutines call it at once.
// For a function that is no metric, use [Pairwise].
func Func[T any](distance func(a, b T) float64) Measure[T] {
	return Pairwise(Traits{Metric: true}, func() Query[T] { return &funcQuery[T]{distance: distance} })
}

type funcQuery[T any] struct {
	distance func(a, b T) float64
	query    T
}

func (q *funcQuery[T]) Reset(query T)                      { q.query = query }
func (q *funcQuery[T]) Distance(item T, _ float64) float64 { return q.distance(q.query, item) }

// A Query is one item prepared for comparison with many, one at a time. It
// belongs to one goroutine.
type Query[T any] interface {
	Reset(query T)
	// Distance is exact if it is at most limit, and otherwise any value above
	// limit, which may be +Inf.
	Distance(item T, limit float64) float64
}

// Pairwise makes a measure that compares items as they are, with a prepared
// query and an early exit but no layout of its own.
func Pairwise[T any](traits Traits, newQuery func() Query[T]) Measure[T] {
	return pairwise[T]{traits, newQuery}
}

type pairwise[T any] struct {
	traits   Traits
	newQuery func() Query[T]
}

func (m pairwise[T]) Traits() Traits          { return m.traits }
func (m pairwise[T]) Pack(items []T) Store[T] { return &itemStore[T]{items, m.newQuery} }

type itemStore[T any] struct {
	items    []T
	newQuery func() Query[T]
}

func (s *itemStore[T]) Sections(sections *Sections) { Items(sections, &s.items) }
func (s *itemStore[T]) NewProbe() Probe[T]          { return &itemProbe[T]{s.items, s.newQuery()} }

type itemProbe[T any] struct {
	items []T
	query Query[T]
}

func (p *itemProbe[T]) Reset(query T) { p.query.Reset(query) }

func (p *itemProbe[T]) Distance(slot int32, limit float64) float64 {
	return p.query.Distance(p.items[slot], limit)
}

func (p *itemProbe[T]) Verify(spans []Span, c *Collector) { VerifyEach(p, spans, c) }

// VerifyEach is the Verify of a probe that has no lanes: it measures the
// admitted slots one by one.
func VerifyEach[T any](p Probe[T], spans []Span, c *Collector) {
	for _, span := range spans {
		for slot := span.Start; slot < span.End; slot++ {
			if c.Admits(slot) {
				c.Spend(1)
				c.Offer(slot, p.Distance(slot, c.Limit()))
			}
		}
	}
}

// Distances writes the exact distance of slot span.Start+i to out[i], in lanes
// if the probe is a [BulkProbe].
func Distances[T any](p Probe[T], span Span, out []float64) {
	if bulk, ok := p.(BulkProbe); ok {
		bulk.Distances(span, out)
		return
	}
	for i := range out[:span.Len()] {
		out[i] = p.Distance(span.Start+int32(i), math.Inf(1))
	}
}
