// Package columns holds points one coordinate at a time, so that trees can
// divide them in vector lanes.
package columns

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// A Set is points in slots, which a [Cutter] rearranges.
type Set[F euclid.Float] struct {
	Dims, Stride int
	Values       []F     // Stride for each dimension
	Order        []int32 // each slot's position among the points as given
}

// New returns a set of n points at the origin.
func New[F euclid.Float](dims, n int) *Set[F] {
	// An odd number of cache lines keeps the columns out of each other's cache sets.
	stride := (n+vector.Slack+15)&^15 | 16
	s := &Set[F]{dims, stride, pages.Make[F](dims * stride), pages.Make[int32](n)}
	for i := range s.Order {
		s.Order[i] = int32(i)
	}
	return s
}

// FromPoints returns a set of the points.
func FromPoints[F euclid.Float](points euclid.Points[F]) *Set[F] { return Leading(points, points.Dims) }

// Leading returns a set of the first dims coordinates of each point.
func Leading[F euclid.Float](points euclid.Points[F], dims int) *Set[F] {
	s := New[F](dims, points.Len())
	// A block's rows stay in the cache while its columns are written.
	const block = 128
	for first := 0; first < len(s.Order); first += block {
		for dim := range dims {
			column, at := s.Values[dim*s.Stride+first:][:min(block, len(s.Order)-first)], first*points.Dims+dim
			for i := range column {
				column[i] = points.Coords[at]
				at += points.Dims
			}
		}
	}
	return s
}

// Put sets the point in a slot.
func (s *Set[F]) Put(slot int, point []F) {
	values, stride := s.Values, s.Stride
	for _, x := range point {
		values[slot] = x
		slot += stride
	}
}

// Get copies the point in a slot.
func (s *Set[F]) Get(slot int, point []F) {
	for dim := range point {
		point[dim] = s.Values[dim*s.Stride+slot]
	}
}

// All returns the span of all slots.
func (s *Set[F]) All() search.Span { return search.Span{End: int32(len(s.Order))} }

// From returns a column from a slot on.
func (s *Set[F]) From(dim int, slot int32) []F { return s.Values[dim*s.Stride+int(slot):] }

// Extent writes the least box around a span that is not empty.
func (s *Set[F]) Extent(span search.Span, box euclid.Box[F]) {
	vector.Extent(s.From(0, span.Start), s.Stride, span.Len(), box)
}

// Box returns the least box around a span that is not empty.
func (s *Set[F]) Box(span search.Span) euclid.Box[F] {
	box := make(euclid.Box[F], 2*s.Dims)
	s.Extent(span, box)
	return box
}

// A Cutter divides spans of a [Set] in two, and keeps the order on each side.
// Goroutines may cut disjoint spans at once, each with its own cutter.
type Cutter[F euclid.Float] struct {
	*Set[F]
	marks []byte
	spare []uint64
}

// NewCutter returns a cutter for spans of at most n slots.
func (s *Set[F]) NewCutter(n int) *Cutter[F] {
	return &Cutter[F]{s, make([]byte, n/8+1), pages.Make[uint64](n + vector.Slack)}
}

// Cut divides a span that is not empty into the points whose coordinate in dim
// is at most value, and the rest.
func (c *Cutter[F]) Cut(span search.Span, dim int, value F) (low, high search.Span) {
	count, _, _ := vector.Mark(c.From(dim, span.Start), span.Len(), value, c.marks)
	return c.sift(span, count)
}

func (c *Cutter[F]) sift(span search.Span, count int) (low, high search.Span) {
	if n := span.Len(); 0 < count && count < n {
		for dim := range c.Dims {
			vector.Sift(c.From(dim, span.Start)[:n], c.marks, count, c.spare)
		}
		vector.Sift(c.Order[span.Start:span.End], c.marks, count, c.spare)
	}
	middle := span.Start + int32(count)
	return search.Span{Start: span.Start, End: middle}, search.Span{Start: middle, End: span.End}
}

// CutAt divides a span into the count points that are lowest along the longest
// side of box, which contains them all, and the rest, which is not empty. It
// also returns a coordinate between the two sides.
func (c *Cutter[F]) CutAt(span search.Span, box euclid.Box[F], count int) (low, high search.Span, value F) {
	column := c.From(box.Longest(), span.Start)
	value, _, through := c.seek(column, span.Len(), box, count)
	if through > count {
		c.markTies(column, span.Len(), value, count)
	}
	low, high = c.sift(span, count)
	return low, high, value
}

// CutNear is [Cutter.CutAt], but moves the cut to the nearer end of a run of
// equal coordinates. box is tight, and has a side of some length.
func (c *Cutter[F]) CutNear(span search.Span, box euclid.Box[F], count int) (low, high search.Span, value F) {
	dim := box.Longest()
	value, under, through := c.seek(c.From(dim, span.Start), span.Len(), box, count)
	switch {
	case through == count:
		low, high = c.sift(span, count)
		return low, high, value
	case through == span.Len() || under > 0 && count-under < through-count:
		value = before(value)
	}
	low, high = c.Cut(span, dim, value)
	return low, high, value
}

// before returns the greatest number below x.
func before[F euclid.Float](x F) F {
	if vector.IsSingle[F]() {
		return F(math.Nextafter32(float32(x), float32(math.Inf(-1))))
	}
	return F(math.Nextafter(float64(x), math.Inf(-1)))
}

// seek returns a value that count of a column's first n are at most, and marks
// them. If ties allow none, it returns theirs, with how many lie below it and how
// many at most at it. The column is the longest side of box.
//
// Marking is so much cheaper than moving that it pays to search for the value
// to cut at. Most guesses interpolate; every third halves the representable
// numbers in question, which bounds the search on any data.
func (c *Cutter[F]) seek(column []F, n int, box euclid.Box[F], count int) (value F, under, through int) {
	dim := box.Longest()
	least, greatest := box.Min()[dim], box.Max()[dim]
	under, through = 0, n // how many lie below least, and at most at greatest
	for guess := 1; least < greatest; guess++ {
		share := (float64(count-under) - 0.5) / float64(through-under-1)
		value = F(float64(least)*(1-share) + float64(greatest)*share)
		if guess%3 == 0 && guess > 3 {
			value = F(between(float64(least), float64(greatest)))
		}
		if !(least <= value && value < greatest) {
			value = least
		}
		marked, below, above := vector.Mark(column, n, value, c.marks)
		switch {
		case marked == count:
			return value, count, count
		case marked < count:
			least, under = above, marked
		default:
			greatest, through = below, marked
		}
	}
	return least, under, through
}

// markTies marks all below value, and the earliest at value, count in all.
func (c *Cutter[F]) markTies(column []F, n int, value F, count int) {
	marked, _, _ := vector.Mark(column, n, value, c.marks)
	for at := (n - 1) / 8; marked > count; at-- {
		for set := c.marks[at]; set != 0 && marked > count; {
			bit := bits.Len8(set) - 1
			set &^= 1 << bit
			if column[8*at+bit] == value {
				c.marks[at] &^= 1 << bit
				marked--
			}
		}
	}
}

// Ordinal maps numbers to integers in the same order.
func Ordinal(x float64) uint64 {
	b := math.Float64bits(x)
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

// between returns the number with as many others between it and a as b.
func between(a, b float64) float64 {
	middle := Ordinal(a)/2 + Ordinal(b)/2
	return math.Float64frombits(middle ^ (uint64(int64(^middle)>>63) | 1<<63))
}

// Tile arranges the set so that each run of size slots is compact, and so is
// each run of size·fanout, size·fanout² and so on. It cuts the longest side at
// a whole number of the longest such runs.
func (s *Set[F]) Tile(ctx context.Context, size, fanout, threads int) error {
	t := tiler[F]{s.NewCutter(len(s.Order)), ctx, size, fanout, make(euclid.Box[F], 2*s.Dims)}
	t.tile(s.All(), threads)
	return ctx.Err()
}

// SharedWork is the fewest points worth a goroutine or a look at the context.
const SharedWork = 1 << 14

type tiler[F euclid.Float] struct {
	*Cutter[F]
	ctx          context.Context
	size, fanout int
	box          euclid.Box[F]
}

func (t *tiler[F]) tile(span search.Span, threads int) {
	large := span.Len() >= SharedWork
	if span.Len() <= t.size || large && t.ctx.Err() != nil {
		return
	}
	t.Extent(span, t.box)
	low, high, _ := t.CutAt(span, t.box, HalfOfRuns(span.Len(), t.size, t.fanout))
	if !large || threads < 2 {
		t.tile(low, 1)
		t.tile(high, 1)
		return
	}
	helper := tiler[F]{t.NewCutter(low.Len()), t.ctx, t.size, t.fanout, slices.Clone(t.box)}
	var done sync.WaitGroup
	done.Go(func() { helper.tile(low, threads/2) })
	t.tile(high, threads-threads/2)
	done.Wait()
}

// HalfOfRuns returns where [Set.Tile] cuts n slots, more than size.
func HalfOfRuns(n, size, fanout int) int {
	for size*fanout < n {
		size *= fanout
	}
	return (n + size - 1) / size / 2 * size
}

// Gather roughly puts finite points that lie close together next to each other,
// and returns their order.
func (s *Set[F]) Gather() []int32 {
	s.NewCutter(len(s.Order)).gather(s.All(), make(euclid.Box[F], 2*s.Dims), 0)
	return s.Order
}

func (c *Cutter[F]) gather(span search.Span, box euclid.Box[F], depth int) {
	const together, deepest = 64, 40
	if span.Len() <= together || depth == deepest {
		return
	}
	c.Extent(span, box)
	if dim := box.Longest(); box.Side(dim) > 0 {
		low, high := c.Cut(span, dim, box.Middle(dim))
		c.gather(low, box, depth+1)
		c.gather(high, box, depth+1)
	}
}
