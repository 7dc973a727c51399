package pivots

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// An Agenda orders the nodes and the items of a best-first search by their lower
// bounds. Most items are ruled out before their turn, so they wait unsorted, in
// bundles that are queued by their least bound.
type Agenda[C bounds.Cell] struct {
	queue   Queue
	items   []waiting
	bundles []search.Span // of items
	open    int32         // the first item that is in no bundle
}

type waiting struct {
	bound float32
	slot  int32
}

const (
	// isBundle marks a task that is no node.
	isBundle   = 1 << 31
	bundleSize = 64
)

// Clear drops all that waits.
func (a *Agenda[C]) Clear() {
	a.queue.Clear()
	a.items, a.bundles, a.open = a.items[:0], a.bundles[:0], 0
}

// AddNode queues a node.
func (a *Agenda[C]) AddNode(bound float32, node int32) { a.queue.Push(bound, uint32(node)) }

// AddItem queues a slot.
func (a *Agenda[C]) AddItem(bound float32, slot int32) {
	a.items = append(a.items, waiting{bound, slot})
}

func (a *Agenda[C]) bundle() {
	for int(a.open) < len(a.items) {
		span := search.Span{Start: a.open, End: int32(min(int(a.open)+bundleSize, len(a.items)))}
		least := uint32(math.MaxUint32)
		for _, item := range a.items[span.Start:span.End] {
			least = min(least, math.Float32bits(item.bound))
		}
		a.queue.Push(math.Float32frombits(least), isBundle|uint32(len(a.bundles)))
		a.bundles, a.open = append(a.bundles, span), span.End
	}
}

// Next verifies items until it is a node's turn, and returns that node. ok is
// false once the radius rules out all that is left.
func (a *Agenda[C]) Next(r *search.Ruler) (bound float32, node int32, ok bool) {
	for a.bundle(); a.queue.Len() > 0; {
		bound, task := a.queue.Pop()
		if bound > float32(Cell[C](r.Radius())) {
			break
		}
		if task&isBundle == 0 {
			return bound, int32(task), true
		}
		a.unpack(r, task, bound)
	}
	return 0, 0, false
}

// unpack verifies the items of a bundle whose bounds are about the least, and
// queues the rest again.
func (a *Agenda[C]) unpack(r *search.Ruler, task uint32, bound float32) {
	const about = 1.125
	span, limit, least := &a.bundles[task&^isBundle], float32(Cell[C](r.Radius())), uint32(math.MaxUint32)
	items, kept := a.items[span.Start:span.End], 0
	for _, item := range items {
		switch {
		case item.bound > limit:
		case item.bound <= about*bound:
			r.VerifyOne(item.slot)
			limit = float32(Cell[C](r.Radius()))
		default:
			items[kept], kept, least = item, kept+1, min(least, math.Float32bits(item.bound))
		}
	}
	if span.End = span.Start + int32(kept); kept > 0 {
		a.queue.Push(math.Float32frombits(least), task)
	}
}
