// On exponentially spaced points each cut sheds only a few, and passing over
// the rest every time would be quadratic. So a span that will not halve is
// sorted along every axis. Its box can then be read off the ends, and a cut
// costs only what it removes. That goes on until half of the points are gone,
// which takes linear time; so does each of the log n halvings.

package wspd

import (
	"slices"
	"sort"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/search"
)

// A shaving is the smaller side of one cut.
type shaving[F euclid.Float] struct {
	box   euclid.Box[F] // around both sides
	span  search.Span
	isLow bool
}

type peeler[F euclid.Float] struct {
	columns  [][]F     // of the span; points are named by their place in it
	sorted   [][]int32 // for each axis, the points not yet cut off along it
	shaved   []int32   // for each point, its shaving from 1, or 0
	shavings []shaving[F]
	rest     search.Span
}

// peel returns the node over span.
func (b *builder[F]) peel(span search.Span) int32 {
	p := peeler[F]{shaved: make([]int32, span.Len()), rest: span}
	for dim := range b.Boxes.Dims {
		column := b.cutter.From(dim, span.Start)[:span.Len()]
		p.columns, p.sorted = append(p.columns, column), append(p.sorted, sortByRadix(column))
	}
	for p.rest.Len() > max(span.Len()/2, b.leafSize) && p.shave() {
	}
	places := p.places(span)
	for _, column := range p.columns {
		permute(column, places)
	}
	permute(b.Order[span.Start:span.End], places)
	return b.chain(span, p.shavings)
}

// shave makes the next cut, unless the remaining points are all equal.
func (p *peeler[F]) shave() bool {
	box := make(euclid.Box[F], 2*len(p.columns))
	for dim, list := range p.sorted {
		for p.shaved[list[0]] != 0 {
			list = list[1:]
		}
		for p.shaved[list[len(list)-1]] != 0 {
			list = list[:len(list)-1]
		}
		p.sorted[dim], box.Min()[dim], box.Max()[dim] = list, p.columns[dim][list[0]], p.columns[dim][list[len(list)-1]]
	}
	dim := box.Longest()
	if box.Side(dim) == 0 {
		return false
	}
	list, middle := p.sorted[dim], box.Middle(dim)
	at := sort.Search(len(list), func(i int) bool { return p.columns[dim][list[i]] > middle })
	// Counting the shorter part costs no more than dropping either from the list.
	var low int
	if 2*at <= len(list) {
		low = p.remaining(list[:at])
	} else {
		low = p.rest.Len() - p.remaining(list[at:])
	}
	s, cut := shaving[F]{box, p.rest, 2*low <= p.rest.Len()}, p.rest.Start+int32(low)
	if s.isLow {
		s.span.End, p.rest.Start = cut, cut
		list, p.sorted[dim] = list[:at], list[at:]
	} else {
		s.span.Start, p.rest.End = cut, cut
		list, p.sorted[dim] = list[at:], list[:at]
	}
	p.shavings = append(p.shavings, s)
	for _, point := range list {
		if p.shaved[point] == 0 {
			p.shaved[point] = int32(len(p.shavings))
		}
	}
	return true
}

func (p *peeler[F]) remaining(points []int32) (count int) {
	for _, point := range points {
		if p.shaved[point] == 0 {
			count++
		}
	}
	return count
}

// places returns where in span each point belongs. Each piece keeps its order.
func (p *peeler[F]) places(span search.Span) []int32 {
	next := []int32{p.rest.Start}
	for _, s := range p.shavings {
		next = append(next, s.span.Start)
	}
	places := make([]int32, len(p.shaved))
	for point, piece := range p.shaved {
		places[point] = next[piece] - span.Start
		next[piece]++
	}
	return places
}

func permute[E any](values []E, places []int32) {
	for i, value := range slices.Clone(values) {
		values[places[i]] = value
	}
}

// chain returns the node over span, from which the shavings come off in turn.
func (b *builder[F]) chain(span search.Span, shavings []shaving[F]) int32 {
	if len(shavings) == 0 {
		return b.grow(span, span.Len(), 0)
	}
	s := shavings[0]
	node, box := b.newNode(span)
	copy(box, s.box)
	var left, right int32
	if s.isLow {
		left = b.grow(s.span, s.span.Len(), 0)
		right = b.chain(search.Span{Start: s.span.End, End: span.End}, shavings[1:])
	} else {
		left = b.chain(search.Span{Start: span.Start, End: s.span.Start}, shavings[1:])
		right = b.grow(s.span, s.span.Len(), 0)
	}
	b.Nodes[node].Left, b.Nodes[node].Right = left, right
	return node
}

// sortByRadix returns the places of values in their order, in linear time.
func sortByRadix[F euclid.Float](values []F) []int32 {
	keys, from, to := make([]uint64, len(values)), make([]int32, len(values)), make([]int32, len(values))
	for i, x := range values {
		keys[i], from[i] = columns.Ordinal(float64(x)), int32(i)
	}
	for shift := 0; shift < 64; shift += 8 {
		var starts [257]int32
		for _, key := range keys {
			starts[1+int(uint8(key>>shift))]++
		}
		for digit := range 256 {
			starts[digit+1] += starts[digit]
		}
		for _, i := range from {
			start := &starts[uint8(keys[i]>>shift)]
			to[*start] = i
			*start++
		}
		from, to = to, from
	}
	return from
}
