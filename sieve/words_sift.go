package sieve

import (
	"slices"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A sifter looks up one goroutine's queries in [wordTables].
type sifter struct {
	wordEdits
	probe *wordstore.Probe
	text  wordText // the query
	keys  []wordKey
	spans []search.Span
}

func newSifter(words *wordstore.Words, edit metrics.Edit) sifter {
	metric, _ := wordstore.MetricOf(edit)
	return sifter{wordEdits: editsOf(edit), probe: words.NewProbe(metric), text: wordText{words: words}}
}

func (w *sifter) reset(query string) {
	w.probe.Reset(query)
	w.text.reset(query)
	w.text.hash()
}

// sift sets spans to the words of some groups that may be within so many edits,
// and reports whether that rules out most. It takes each step for all ranges
// before the next, so that their cache misses overlap.
func (w *sifter) sift(t *wordTables, groups []wordGroup, edits int) (narrow bool) {
	w.keys, w.spans = w.keys[:0], w.spans[:0]
	all := 0
	for i := range groups {
		all += int(groups[i].count)
		w.lookUp(t, &groups[i], edits)
	}
	w.probe.Work += keyWork * len(w.keys)
	if t.guard.Active() {
		for _, k := range w.keys {
			search.Touch(t.guard, t.buckets[k.bucket:][:2])
		}
	}
	spans := slices.Grow(w.spans, len(w.keys)+len(groups))
	n, spans, buckets, candidates := len(spans), spans[:cap(spans)], t.buckets, 0
	for _, uncut := range w.spans {
		candidates += uncut.Len()
	}
	for _, k := range w.keys {
		start, end, has := buckets[k.bucket].start, buckets[k.bucket+1].start, buckets[k.bucket].has(k)
		spans[n] = search.Span{Start: start, End: end}
		n += has // with no branch to wait for memory
		candidates += has * int(end-start)
	}
	if w.spans = spans[:n]; candidates > all {
		w.spans = w.spans[:0]
		for i := range groups {
			w.spans = append(w.spans, groups[i].span())
		}
	}
	return 2*candidates <= all
}

// lookUp adds the keys of a group that can hold a match.
//
// Some segment k is intact with at most k edits before it and at most edits-k
// after it, which bounds how far it can have moved. A swap across the end of a
// segment would break two for one edit, so then the window is also tried with
// that swap undone.
func (w *sifter) lookUp(t *wordTables, g *wordGroup, edits int) {
	text, length, spread, keys := &w.text, w.text.length, w.spread(edits), w.keys
	gap, segments := length-int(g.length), t.segmentsOf(g)[:min(int(g.segments), edits+1)]
	if len(segments) <= edits {
		w.spans = append(w.spans, g.span())
		return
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
