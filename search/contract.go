package search

import "context"

// A Measure defines the distance between items of type T. A similarity score
// is a Measure whose distance is minus the score, so that the best comes first
// and no rounding enters a comparison. Items at distance +Inf never match.
type Measure[T any] interface {
	// Pack lays out items for fast comparison: slot i holds items[i]. The
	// store may keep the slice, which the caller does not change afterwards.
	Pack(items []T) Store[T]
	Traits() Traits
}

// Traits say what an index may assume of a [Measure]. Claiming Metric or Whole
// wrongly loses results; a wrong Lanes only loses time.
type Traits struct {
	Metric bool // symmetric, never negative, and obeys the triangle inequality
	Whole  bool // every finite distance is a whole number
	Lanes  bool // verifying a run of slots costs little more than verifying one
}

// Bounded is a [Measure] that is no metric but is bounded by one, so that
// metric indexes can serve it: they prune by the metric and then verify.
type Bounded[T any] interface {
	// Bound returns a true metric under which any two items at most distance
	// apart are at most radius(distance) apart. radius never decreases.
	Bound() (metric Measure[T], radius func(distance float64) float64)
}

// Arranger is a [Measure] that scans faster when its items are packed in a
// certain order, such as strings by length.
type Arranger[T any] interface {
	// Arrange returns each position in items once, in that order.
	Arrange(items []T) []int32
}

// A Store holds packed items. It never changes, and goroutines may share it.
type Store[T any] interface {
	NewProbe() Probe[T]
	Flat
}

// A Probe measures from one query to the slots of a [Store]. It belongs to one
// goroutine, and reuses its buffers from query to query.
type Probe[T any] interface {
	// Reset prepares the query: bit masks, norms and the like.
	Reset(query T)
	// Distance is exact if it is at most limit, and otherwise any value above
	// limit, which may be +Inf.
	Distance(slot int32, limit float64) float64
	// Verify offers c the exact distance of every slot in spans that lies
	// within c.Limit, and tells c.Spend how many it measured.
	Verify(spans []Span, c *Collector)
}

// BulkProbe is a [Probe] that measures a run of slots faster than one by one.
// Call it through [Distances].
type BulkProbe interface {
	// Distances writes the exact distance of slot span.Start+i to out[i].
	Distances(span Span, out []float64)
}

// A Span is the slots from Start up to but not including End.
type Span struct{ Start, End int32 }

// Len returns the number of slots in the span.
func (s Span) Len() int { return int(s.End - s.Start) }

// A Method is a way to index items: a scan, a sieve or a tree, with its
// measure and its settings.
type Method[T any] interface {
	// Build indexes items, of which there may be none, on at most threads
	// goroutines. The engine may keep the slice, and must not change it.
	Build(ctx context.Context, items []T, threads int) (Engine[T], error)
}

// An Engine is a built index, of flat slices and integer links. Its items
// never change, and goroutines may share it. [Index] adds the rest: ids,
// batches, joins, additions and removals.
type Engine[T any] interface {
	NewWalker() Walker[T]
	Flat
}

// A Walker searches an [Engine]. It belongs to one goroutine.
type Walker[T any] interface {
	// Walk offers c the exact distance of every item within c.Reach of the
	// query, by its position among the items given to Build. Leaving one out
	// loses a result; offering one twice, or one too far, only loses time.
	Walk(query T, c *Collector) error
}

// Expecter is a [Walker] that gains from knowing its next queries, as it can
// fetch from memory for all of them at once.
type Expecter[T any] interface {
	// Expect announces at most [Lookahead] queries, and their limits. It is a
	// hint: Walk must answer whatever comes.
	Expect(queries []T, l Limits)
}

// Lookahead is how many queries to announce to [Searcher.Expect] at a time.
const Lookahead = 16

// Checker is an [Engine] that can test its own invariants.
type Checker interface {
	// Check returns the first broken invariant, or nil.
	Check() error
}
