package sieve

import (
	"slices"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/search"
)

type wordWalker struct {
	*wordEngine
	probe   *wordstore.Probe
	text    wordText // the query
	spans   []search.Span
	lookups []wordLookup
	fetched int32 // keeps loads that only warm the cache from being dropped
}

// A wordLookup is a run of spans, which ends at spansEnd, among words of one length.
type wordLookup struct {
	firstSlot int32
	spansEnd  int
}

// editsIn returns the most edits that can still matter to c, or -1.
func editsIn(c *search.Collector) int {
	switch reach := c.Reach(); {
	case reach < 0:
		return -1
	case reach < wordstore.Unlimited:
		return int(reach)
	}
	return wordstore.Unlimited
}

func (w *wordWalker) Walk(query string, c *search.Collector) error {
	w.probe.Reset(query)
	w.probe.Work = 0
	w.text.reset(query, w.probe.Codes())
	reach := editsIn(c)
	// The nearest few are sought ever further out, by each table in turn.
	edits := reach
	if c.Count() > 0 {
		edits = min(1, reach)
	}
	for done := -1; done < reach; edits, reach = done+1, editsIn(c) {
		for edits < min(reach, MaxEdits) && !w.has(edits) {
			edits++
		}
		if one := w.oneEdit.Load(); one != nil && edits <= 1 {
			w.siftOneEdit(one, edits, c)
		} else if t := w.tablesFor(edits); t != nil {
			w.probe.Begin(&t.layout, c, edits)
			w.sift(t, edits)
		} else if t, err := w.anyTables(); err == nil {
			w.probe.Begin(&t.layout, c, wordstore.Unlimited)
			w.probe.Scan(t.all)
			edits = wordstore.Unlimited
		} else {
			return err
		}
		done = edits
	}
	if w.probe.Work == 0 {
		return nil
	}
	return w.charge(reach, w.probe.Work)
}

// spread returns how much so many edits can change a length.
func (e *wordEngine) spread(edits int) int {
	if e.aligned {
		return 0
	}
	return edits
}

// sift offers every word within so many edits. It looks up all ranges before
// it measures any, so that their cache misses overlap.
func (w *wordWalker) sift(t *wordTables, edits int) {
	length, spread := len(w.text.codes), w.spread(edits)
	w.text.hash()
	w.spans, w.lookups = w.spans[:0], w.lookups[:0]
	for groups := t.from(length - spread); int(groups[0].length) <= length+spread; groups = groups[1:] {
		w.lookUp(t, &groups[0], edits)
	}
	start := 0
	for _, l := range w.lookups {
		if start < l.spansEnd {
			w.probe.VerifyAlike(l.firstSlot, w.spans[start:l.spansEnd])
		}
		start = l.spansEnd
	}
}

// lookUp adds the spans of a group that can hold a match.
//
// Some segment k is intact with at most k edits before it and at most edits-k
// after it, which bounds how far it can have moved. A swap across the end of a
// segment would break two for one edit, so then the window is also tried with
// that swap undone.
func (w *wordWalker) lookUp(t *wordTables, g *wordGroup, edits int) {
	text, length, spread := &w.text, len(w.text.codes), w.spread(edits)
	gap, segments := length-int(g.length), t.segmentsOf(g)[:min(int(g.segments), edits+1)]
	spansBefore, lookupsBefore, candidates := len(w.spans), len(w.lookups), 0
	spans := slices.Grow(w.spans, 2*(edits+1)*(edits+1)+1)
	spans, n := spans[:cap(spans)], spansBefore
	for k := range segments {
		s := &segments[k]
		try := func(hash uint64) {
			bucket := t.buckets[s.bucket(hash):][:2]
			search.Touch(t.guard, bucket)
			spans[n] = search.Span{Start: bucket[0], End: bucket[1]}
			n += int(uint32(bucket[0]-bucket[1]) >> 31) // kept if not empty, with no branch to wait for memory
			candidates += int(bucket[1] - bucket[0])
		}
		start, end := int(s.start), int(s.end)
		for shift, most := max(-k, gap-(edits-k), -start, -spread), min(k, gap+(edits-k), length-end, spread); shift <= most; shift++ {
			hash := text.window(start+shift, end+shift)
			try(hash)
			if w.swaps && k < edits && end+shift < length {
				if step := text.step(end + shift); step != 0 {
					try(hash + step)
				}
			}
		}
		// The copies after the first lie together.
		if k == 0 || k == len(segments)-1 {
			w.lookups = append(w.lookups, wordLookup{segments[min(k, 1)].firstSlot, n})
		}
	}
	if len(segments) == 0 || candidates > int(g.count) {
		spans[spansBefore], n = search.Span{Start: g.first, End: g.first + g.count}, spansBefore+1
		w.lookups = append(w.lookups[:lookupsBefore], wordLookup{g.first, n})
	}
	w.spans = spans[:n]
}
