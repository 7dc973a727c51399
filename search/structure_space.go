package search

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/parallel"
)

// A Space is what a [Structure] is built from: items known only by their
// numbers, from 0, and their distances, which are at most [Far]. Goroutines
// may share it.
type Space struct {
	Traits  Traits
	Threads int // the most goroutines that a build uses

	ctx        context.Context
	packed     packing
	slots      []int32 // the slot of each item in packed; nil if they are equal
	size       int
	fractional *atomic.Bool // shared with the subsets
}

// packing is a store and its items, with their type hidden.
type packing interface {
	distance(from, to int32) float64
	// row measures to slots[span], or to span itself if slots is nil.
	row(from int32, slots []int32, span Span, out []float32)
	repack(slots []int32) packing
}

// NewSpace returns the space of items under a metric. Once ctx is done its
// rows are left unfilled, so that any build soon ends.
func NewSpace[T any](ctx context.Context, metric Measure[T], items []T, threads int) *Space {
	packed := pack(metric, items)
	return newSpace(ctx, packed, traitsOf(metric, packed.store()), threads)
}

func newSpace[T any](ctx context.Context, packed *packedItems[T], traits Traits, threads int) *Space {
	return &Space{
		Traits: traits, Threads: parallel.Threads(threads),
		ctx: ctx, packed: packed, size: len(packed.items), fractional: new(atomic.Bool),
	}
}

// Lasting returns the space without its context, for use after the build.
func (s *Space) Lasting() *Space {
	lasting := *s
	lasting.ctx = context.Background()
	return &lasting
}

// Fractional reports whether any row so far, of this space or of one that shares
// its items, held a distance that is not a whole number.
func (s *Space) Fractional() bool { return s.fractional.Load() }

func isFraction(distance float32) bool { return float64(distance) != math.Trunc(float64(distance)) }

// Len returns the number of items.
func (s *Space) Len() int { return s.size }

func (s *Space) slot(item int32) int32 {
	if s.slots != nil {
		return s.slots[item]
	}
	return item
}

// Distance returns the distance between two items.
func (s *Space) Distance(a, b int32) float64 { return s.packed.distance(s.slot(a), s.slot(b)) }

// Part writes the distances from an item to those of span to out, on the
// caller's goroutine.
func (s *Space) Part(from int32, span Span, out []float32) {
	const uninterrupted = 1024
	for start := span.Start; start < span.End && s.ctx.Err() == nil; start += uninterrupted {
		piece := Span{start, start + min(uninterrupted, span.End-start)}
		s.packed.row(s.slot(from), s.slots, piece, out[start-span.Start:])
	}
	if !s.Traits.Whole && !s.Fractional() && slices.ContainsFunc(out[:span.Len()], isFraction) {
		s.fractional.Store(true)
	}
}

// Row returns the distances from an item to every item, measured on all threads.
func (s *Space) Row(from int32) []float32 {
	row := make([]float32, s.size)
	task := 32
	if s.Traits.Lanes {
		task = 2048
	}
	if s.Threads == 1 || s.size <= task {
		s.Part(from, Span{0, int32(s.size)}, row)
		return row
	}
	s.Each((s.size+task-1)/task, func(i int) {
		s.Part(from, Span{int32(i * task), int32(min((i+1)*task, s.size))}, row[i*task:])
	})
	return row
}

// Each does the tasks from 0 up to n on all threads, until the context is done.
func (s *Space) Each(n int, do func(task int)) {
	// The only error is the context's, which whoever made the space reports.
	_ = parallel.For(s.ctx, n, s.Threads, func(run *parallel.Run) error {
		for task := range run.All {
			do(task)
		}
		return nil
	})
}

// Subset returns the space whose item i is items[i]. rows is about how many
// rows will be measured in it: enough of them repay packing it for lanes.
func (s *Space) Subset(items []int32, rows int) *Space {
	const rowsThatRepay = 3
	subset := *s
	subset.size, subset.slots = len(items), items
	if s.slots != nil {
		subset.slots = Reorder(s.slots, items)
	}
	if s.Traits.Lanes && rows >= rowsThatRepay {
		subset.packed, subset.slots = s.packed.repack(subset.slots), nil
	}
	return &subset
}

type packedItems[T any] struct {
	metric Measure[T]
	items  []T
	store  func() Store[T]
	gauges sync.Pool
}

// A gauge is a probe that remembers its query.
type gauge[T any] struct {
	Probe[T]
	from   int32
	buffer [256]float64
}

func pack[T any](metric Measure[T], items []T) *packedItems[T] {
	return &packedItems[T]{metric: metric, items: items, store: sync.OnceValue(func() Store[T] { return metric.Pack(items) })}
}

func (p *packedItems[T]) repack(slots []int32) packing {
	return pack(p.metric, Reorder(p.items, slots))
}

func (p *packedItems[T]) gauge(from int32) *gauge[T] {
	g, ok := p.gauges.Get().(*gauge[T])
	if !ok {
		g = &gauge[T]{Probe: p.store().NewProbe(), from: -1}
	}
	if g.from != from {
		g.from = from
		g.Reset(p.items[from])
	}
	return g
}

func (p *packedItems[T]) distance(from, to int32) float64 {
	g := p.gauge(from)
	defer p.gauges.Put(g)
	return capped(g.Distance(to, math.Inf(1)))
}

func (p *packedItems[T]) row(from int32, slots []int32, span Span, out []float32) {
	g := p.gauge(from)
	defer p.gauges.Put(g)
	if slots != nil {
		for i, slot := range slots[span.Start:span.End] {
			out[i] = float32(capped(g.Distance(slot, math.Inf(1))))
		}
		return
	}
	for span.Len() > 0 {
		n := min(span.Len(), len(g.buffer))
		Distances(g.Probe, Span{span.Start, span.Start + int32(n)}, g.buffer[:n])
		for i, distance := range g.buffer[:n] {
			out[i] = float32(capped(distance))
		}
		span.Start, out = span.Start+int32(n), out[n:]
	}
}
