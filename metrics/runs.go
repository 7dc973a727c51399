package metrics

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/search"
)

// byLength returns the positions of the items, the shorter first.
func byLength[T any](items []T, length func(T) int) []int32 {
	// Longer items than this are few, and gain nothing from lying together.
	const longest = 1023
	var starts [longest + 2]int32
	lengths := make([]uint16, len(items))
	for i, item := range items {
		lengths[i] = uint16(min(length(item), longest))
		starts[lengths[i]+1]++
	}
	for i := range longest {
		starts[i+1] += starts[i]
	}
	order := make([]int32, len(items))
	for i, length := range lengths {
		order[starts[length]] = int32(i)
		starts[length]++
	}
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
const batch = 512

// nextBatch returns the first batch of span. Batches end at multiples of their
// size, so that no block of lanes is measured twice.
func nextBatch(span search.Span) search.Span {
	span.End = int32(min(int(span.End), int(span.Start)/batch*batch+batch))
	return span
}

// fill is [search.BulkProbe.Distances].
func (r *runs) fill(p runProbe, span search.Span, out []float64) {
	for run := r.find(span.Start); span.Start < span.End; {
		part := nextBatch(r.clip(run, span))
		p.measureRun(part, int(r.lengths[run]), math.Inf(1), out[:part.Len()])
		span.Start, out = part.End, out[part.Len():]
		if part.End == r.ends[run] {
			run++
		}
	}
}

// A sweeper is the Verify of a [runProbe].
type sweeper struct{ distances [batch]float64 }

// verify works outwards from the query's length, where the best are likeliest,
// so that the limit falls early.
func (s *sweeper) verify(p runProbe, r *runs, length int, spans []search.Span, c *search.Collector) {
	for _, span := range spans {
		if span.Len() == 0 {
			continue
		}
		first, last := r.find(span.Start), r.find(span.End-1)
		middle, _ := slices.BinarySearch(r.lengths[first:last], int32(length))
		for up, down := first+middle, first+middle-1; up <= last || down >= first; up, down = up+1, down-1 {
			if up <= last {
				s.verifyRun(p, r.clip(up, span), int(r.lengths[up]), c)
			}
			if down >= first {
				s.verifyRun(p, r.clip(down, span), int(r.lengths[down]), c)
			}
		}
	}
}

func (s *sweeper) verifyRun(p runProbe, span search.Span, length int, c *search.Collector) {
	for floor := p.floor(length); span.Start < span.End && floor <= c.Limit(); {
		part := nextBatch(span)
		distances := s.distances[:part.Len()]
		p.measureRun(part, length, c.Limit(), distances)
		c.Spend(len(distances))
		for i, distance := range distances {
			c.Offer(part.Start+int32(i), distance)
		}
		span.Start = part.End
	}
}
