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
	keys    []wordKey
	scanner search.Walker[string] // of the wide scan, once there is one
	spans   []search.Span
	plans   oneEditPlans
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
	w.probe.Work = 0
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
			w.siftOneEdit(one, query, edits, c)
		} else if t := w.tablesFor(edits); t != nil {
			w.probe.Reset(query)
			w.probe.Begin(&t.layout, c, edits)
			w.sift(t, query, edits)
		} else if err := w.scan(query, edits, c); err == nil {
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

// sift offers every word within so many edits. It takes each step for all
// ranges before the next, so that their cache misses overlap.
func (w *wordWalker) sift(t *wordTables, query string, edits int) {
	w.text.reset(query)
	w.text.hash()
	length, spread := w.text.length, w.spread(edits)
	w.keys, w.spans = w.keys[:0], w.spans[:0]
	groups, near, all := t.from(length-spread), 0, 0
	for ; int(groups[near].length) <= length+spread; near++ {
		all += int(groups[near].count)
		w.lookUp(t, &groups[near], edits)
	}
	if t.guard.Active() {
		for _, k := range w.keys {
			search.Touch(t.guard, t.buckets[k.bucket:][:2])
		}
	}
	spans := slices.Grow(w.spans, len(w.keys)+near)
	n, spans, buckets, candidates := len(spans), spans[:cap(spans)], t.buckets, 0
	for _, k := range w.keys {
		start, end, has := buckets[k.bucket].start, buckets[k.bucket+1].start, buckets[k.bucket].has(k)
		spans[n] = search.Span{Start: start, End: end}
		n += has // with no branch to wait for memory
		candidates += has * int(end-start)
	}
	if w.spans = spans[:n]; candidates > all {
		w.spans = w.spans[:0]
		for i := range near {
			w.spans = append(w.spans, groups[i].span())
		}
	}
	w.probe.VerifyAlike(w.spans)
}

// lookUp adds the keys of a group that can hold a match.
//
// Some segment k is intact with at most k edits before it and at most edits-k
// after it, which bounds how far it can have moved. A swap across the end of a
// segment would break two for one edit, so then the window is also tried with
// that swap undone.
func (w *wordWalker) lookUp(t *wordTables, g *wordGroup, edits int) {
	text, length, spread, keys := &w.text, w.text.length, w.spread(edits), w.keys
	gap, segments := length-int(g.length), t.segmentsOf(g)[:min(int(g.segments), edits+1)]
	if len(segments) == 0 {
		w.spans = append(w.spans, g.span())
	}
	for k := range segments {
		s := &segments[k]
		start, end := int(s.start), int(s.end)
		for shift, most := max(-k, gap-(edits-k), -start, -spread), min(k, gap+(edits-k), length-end, spread); shift <= most; shift++ {
			hash := text.window(start+shift, end+shift)
			keys = append(keys, s.key(hash))
			if w.swaps && k < edits && end+shift < length {
				if step := text.step(end + shift); step != 0 {
					keys = append(keys, s.key(hash+step))
				}
			}
		}
	}
	w.keys = keys
}
