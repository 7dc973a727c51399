package metrics

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// byLength returns the positions of the items, the shorter first.
func byLength[T any](items []T, length func(T) int) []int32 {
	order, _ := wordstore.ByLength(len(items), func(i int32) int { return length(items[i]) })
	return order
}

// runs divides a store's slots into runs of items of one length. Length alone
// bounds most scores, and settles how they are worked out.
type runs struct{ ends, lengths []int32 }

func findRuns[T any](items []T, length func(T) int) runs {
	var r runs
	for slot, item := range items {
		if n := int32(length(item)); slot == 0 || n != r.lengths[len(r.lengths)-1] {
			r.ends, r.lengths = append(r.ends, 0), append(r.lengths, n)
		}
		r.ends[len(r.ends)-1] = int32(slot + 1)
	}
	return r
}

func (r *runs) Sections(s *search.Sections) {
	search.Section(s, &r.ends)
	search.Section(s, &r.lengths)
}

// find returns the run that holds slot.
func (r *runs) find(slot int32) int {
	run, _ := slices.BinarySearch(r.ends, slot+1)
	return run
}

func (r *runs) lengthAt(slot int32) int { return int(r.lengths[r.find(slot)]) }

// clip returns the part of span that lies in a run.
func (r *runs) clip(run int, span search.Span) search.Span {
	if run > 0 {
		span.Start = max(span.Start, r.ends[run-1])
	}
	span.End = min(span.End, r.ends[run])
	return span
}

// A runProbe measures items of one length together.
type runProbe interface {
	// floor returns a distance that no item of this length is below.
	floor(length int) float64
	// measureRun writes to out the distance of each slot in span, which holds
	// at most batch: exact up to limit, and otherwise some greater value.
	measureRun(span search.Span, length int, limit float64, out []float64)
}

// batch is how many slots are measured under one limit.
const batch = lanes.PlaneWidth

// nextBatch returns the first batch of span. Batches end at multiples of their
// size, so that no block of lanes is measured twice.
func nextBatch(span search.Span) search.Span {
	span.End = int32(min(int(span.End), int(span.Start)/batch*batch+batch))
	return span
}

// eachBatch divides span, and out with it, into batches of one length.
func eachBatch[E any](r *runs, span search.Span, out []E, visit func(part search.Span, length int, out []E)) {
	for run := r.find(span.Start); span.Start < span.End; {
		part := nextBatch(r.clip(run, span))
		visit(part, int(r.lengths[run]), out[:part.Len()])
		span.Start, out = part.End, out[part.Len():]
		if part.End == r.ends[run] {
			run++
		}
	}
}

// fill is [search.BulkProbe.Distances].
func (r *runs) fill(p runProbe, span search.Span, out []float64) {
	eachBatch(r, span, out, func(part search.Span, length int, out []float64) { p.measureRun(part, length, math.Inf(1), out) })
}

// outwards visits the runs in span, starting from the query's length, where the
// best are likeliest, so that the limit falls early.
func (r *runs) outwards(span search.Span, query int, visit func(run search.Span, length int)) {
	if span.Len() <= 0 {
		return
	}
	first, last := r.find(span.Start), r.find(span.End-1)
	middle, _ := slices.BinarySearch(r.lengths[first:last], int32(query))
	for up, down := first+middle, first+middle-1; up <= last || down >= first; up, down = up+1, down-1 {
		if up <= last {
			visit(r.clip(up, span), int(r.lengths[up]))
		}
		if down >= first {
			visit(r.clip(down, span), int(r.lengths[down]))
		}
	}
}

// A scanner is the Verify of a [runProbe].
type scanner struct {
	distances [batch]float64
	one       [1]search.Span
}

func (s *scanner) verify(p runProbe, r *runs, query int, spans []search.Span, c *search.Collector) {
	for _, span := range spans {
		r.outwards(span, query, func(run search.Span, length int) {
			for floor := p.floor(length); run.Len() > 0 && floor <= c.Limit(); {
				run = s.verifyBatch(p, run, length, c)
			}
		})
	}
}

// verifyBatch returns the rest of the run.
func (s *scanner) verifyBatch(p runProbe, run search.Span, length int, c *search.Collector) search.Span {
	if run = c.Trim(run); run.Len() == 0 {
		return run
	}
	part := nextBatch(run)
	distances := s.distances[:part.Len()]
	p.measureRun(part, length, c.Limit(), distances)
	c.Spend(len(distances))
	for i, distance := range distances {
		c.Offer(part.Start+int32(i), distance)
	}
	return search.Span{Start: part.End, End: run.End}
}
