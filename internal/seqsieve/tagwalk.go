package seqsieve

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/prefetch"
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
	plan   tagPlan // the latest
	probed []tagProbe
	sifter stripe.TagSifter
	spans  []tagSpan
	tags   []uint32
	near   []int32
}

type tagSpan struct{ start, end uint32 }

func (s tagSpan) len() uint32 { return s.end - s.start }

func (e *tagEngine) NewWalker() search.Walker[string] {
	return &tagWalker{tagEngine: e, ruler: ruler{Rule: e.Rule}, plans: map[tagPlan][]tagProbe{}}
}

func (w *tagWalker) Walk(query string, c *search.Collector) error {
	w.ruler.Reset(query)
	first, _ := slices.BinarySearch(w.lengths, len(query)-w.Edits)
	for _, strand := range w.ruler.strands.query[:w.ruler.strands.count] {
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
	probes := w.planned(plan)
	w.locate(query, length, probes)
	w.tags = w.tags[:0]
	for i, probe := range probes {
		w.tags = append(w.tags, probe.table.tags[w.spans[i].start:w.spans[i].end]...)
	}
	w.tags = slices.Grow(w.tags, stripe.TagLanes)
	tagged := min(length, stripe.TagLetters)
	w.near = w.sifter.Sift(w.near[:0], stripe.TagQuery{
		Low: query.low, High: query.high, Length: tagged + plan.longer, TagLength: tagged, Limit: plan.limit, Hamming: w.Rule.Hamming,
	}, w.tags)
	c.Spend(len(w.tags))
	// A whole tag that equals the query's is in many buckets, the first among them.
	own, whole := query.tag(), length <= stripe.TagLetters && plan.longer == 0
	probe, passed, ids := 0, uint32(0), w.near[:0]
	for _, at := range w.near {
		if whole && w.tags[at] == own && uint32(at) >= w.spans[0].len() {
			continue
		}
		for ; uint32(at) >= passed+w.spans[probe].len(); probe++ {
			passed += w.spans[probe].len()
		}
		ids = append(ids, int32(probes[probe].table.ids[w.spans[probe].start+uint32(at)-passed]))
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if c.Admits(id) {
			c.Offer(id, w.ruler.Distance(w.items[id], c.Limit()))
		}
	}
}

func (w *tagWalker) planned(plan tagPlan) []tagProbe {
	if plan != w.plan || w.probed == nil {
		probes, known := w.plans[plan]
		if !known {
			probes = w.probes(plan)
			w.plans[plan] = probes
		}
		w.plan, w.probed = plan, probes
	}
	return w.probed
}

// locate sets spans to the probes' buckets, and starts loading their tags. Each
// step has its own loop, so that its misses of the cache overlap.
func (w *tagWalker) locate(query planes, length int, probes []tagProbe) {
	w.spans = w.spans[:0]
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
		prefetch.Slice(probe.table.tags[w.spans[i].start:w.spans[i].end])
	}
}
