package seqsieve

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/stripe"
	"github.com/fuzzy/fuzzy/search"
)

// A tagProbe makes one key of a query: it moves each part into its segment.
type tagProbe struct {
	table *tagTable
	parts []tagPart
}

type tagPart struct {
	shift   int // how much later the segment lies in the query
	segment uint64
}

// A tagPlan is for items of some keyed length, and queries so much longer.
type tagPlan struct{ length, longer, limit int }

// probes lists where the first intact segments can be. Each segment before them
// that is left out has an edit, and so has each letter of a change in shift.
func (e *tagEngine) probes(plan tagPlan) (all []tagProbe) {
	var place func(table *tagTable, parts []tagPart, next, shift, left int)
	place = func(table *tagTable, parts []tagPart, next, shift, left int) {
		if table.chosen>>next == 0 {
			if gap := abs(plan.longer - shift); gap == 0 || gap <= left && next < e.segments {
				all = append(all, tagProbe{table, slices.Clone(parts)})
			}
			return
		}
		skipped, reach := bits.TrailingZeros(table.chosen>>next), left
		if skipped == 0 || e.Rule.Hamming {
			reach = 0
		}
		for change := -reach; change <= reach && skipped <= left; change++ {
			part := tagPart{shift + change, e.segment(plan.length, next+skipped)}
			place(table, append(parts, part), next+skipped+1, part.shift, left-max(skipped, abs(change)))
		}
	}
	for i := range e.tables {
		place(&e.tables[i], nil, 0, 0, plan.limit)
	}
	return all
}

func abs(n int) int { return max(n, -n) }

type tagWalker struct {
	*tagEngine
	ruler  ruler
	plans  map[tagPlan][]tagProbe
	codes  []uint8
	spans  []tagSpan
	tags   []uint32
	near   []int32
	warmth uint32
}

type tagSpan struct{ start, end uint32 }

func (e *tagEngine) NewWalker() search.Walker[string] {
	return &tagWalker{tagEngine: e, ruler: ruler{Rule: e.Rule}, plans: map[tagPlan][]tagProbe{}}
}

func (w *tagWalker) Walk(query string, c *search.Collector) error {
	w.ruler.Reset(query)
	for _, strand := range w.ruler.strands.query[:w.ruler.strands.count] {
		w.codes = w.codes[:0]
		for _, letter := range []byte(strand[:min(len(strand), stripe.TagLetters+mostTagEdits)]) {
			w.codes = append(w.codes, tagCode(letter))
		}
		first, _ := slices.BinarySearch(w.lengths, len(query)-w.Edits)
		for _, length := range w.lengths[first:] {
			limit, longer := min(w.Edits, w.ruler.budget, WholeEdits(c.Limit())), len(query)-length
			if -longer > limit {
				break
			}
			if abs(longer) <= limit && (longer == 0 || !w.Rule.Hamming) {
				w.walkLength(planesOf(strand), length, tagPlan{min(length, keyedLetters), longer, limit}, c)
			}
		}
	}
	return nil
}

func (w *tagWalker) walkLength(query planes, length int, plan tagPlan, c *search.Collector) {
	probes, known := w.plans[plan]
	if !known {
		probes = w.probes(plan)
		w.plans[plan] = probes
	}
	w.gather(query, length, probes)
	tagged := min(length, stripe.TagLetters)
	w.near = stripe.SiftTags(w.near[:0], w.codes[:tagged+plan.longer], w.tags, tagged, plan.limit)
	c.Spend(len(w.tags))
	probe, passed := 0, uint32(0)
	for i, at := range w.near {
		for ; uint32(at) >= passed+w.spans[probe].end-w.spans[probe].start; probe++ {
			passed += w.spans[probe].end - w.spans[probe].start
		}
		w.near[i] = int32(probes[probe].table.ids[w.spans[probe].start+uint32(at)-passed])
	}
	slices.Sort(w.near)
	for _, id := range slices.Compact(w.near) {
		if c.Admits(id) {
			c.Offer(id, w.ruler.Distance(w.items[id], c.Limit()))
		}
	}
}

// gather copies the tags of the probes' buckets. Each step has its own loop, so
// that its misses of the cache overlap.
func (w *tagWalker) gather(query planes, length int, probes []tagProbe) {
	w.spans, w.tags = w.spans[:0], w.tags[:0]
	for _, probe := range probes {
		var key planes
		for _, part := range probe.parts {
			key.low |= bits.RotateLeft64(query.low, -part.shift) & part.segment
			key.high |= bits.RotateLeft64(query.high, -part.shift) & part.segment
		}
		w.spans = append(w.spans, tagSpan{start: w.bucket(key, length)})
	}
	for i, probe := range probes {
		bucket := w.spans[i].start
		w.spans[i] = tagSpan{probe.table.starts[bucket], probe.table.starts[bucket+1]}
	}
	for i, probe := range probes {
		tags, last := probe.table.tags, uint32(len(w.items)-1)
		w.warmth += tags[min(w.spans[i].start, last)] + tags[min(w.spans[i].end, last)]
	}
	for i, probe := range probes {
		w.tags = append(w.tags, probe.table.tags[w.spans[i].start:w.spans[i].end]...)
	}
	w.tags = slices.Grow(w.tags, stripe.Lanes)
}
