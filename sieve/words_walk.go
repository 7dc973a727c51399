package sieve

import (
	"slices"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/search"
)

type wordWalker struct {
	*wordEngine
	probe *wordstore.Probe
	// prefixes[i] is the hash of the query's first i letters, and powers[i] is
	// hashBase to the i.
	prefixes, powers []uint64
	spans            []search.Span
	lookups          []wordLookup
}

// A wordLookup is a run of spans, which ends at spansEnd, among words of one length.
type wordLookup struct {
	firstSlot int32
	spansEnd  int
}

func (w *wordWalker) Walk(query string, c *search.Collector) error {
	if c.Reach() < 0 {
		return nil
	}
	w.probe.Reset(query)
	w.probe.Work = 0
	w.prefixes = w.prefixes[:0]
	reach := func() int { return int(min(c.Reach(), wordstore.Unlimited)) }
	// The nearest few are sought ever further out, by each table in turn.
	edits := reach()
	if c.Count() > 0 {
		edits = 0
	}
	for done := -1; done < reach(); edits = done + 1 {
		for edits < reach() && edits < MaxEdits && w.tables[edits].Load() == nil {
			edits++
		}
		t := w.tablesFor(edits)
		if t == nil {
			t = w.tablesFor(0)
			w.probe.Begin(&t.layout, c, wordstore.Unlimited)
			w.probe.Scan(t.all)
			break
		}
		w.probe.Begin(&t.layout, c, edits)
		w.sift(t, edits)
		done = edits
	}
	w.charge(reach(), w.probe.Work)
	return nil
}

// sift offers every word within so many edits. It looks up all ranges before
// it measures any, so that their cache misses overlap.
func (w *wordWalker) sift(t *wordTables, edits int) {
	length, spread := len(w.probe.Letters()), edits
	if w.aligned {
		spread = 0
	}
	w.hashPrefixes()
	w.spans, w.lookups = w.spans[:0], w.lookups[:0]
	for i := t.firstGroup(length - spread); int(t.groups[i].length) <= length+spread; i++ {
		w.lookUp(t, &t.groups[i], edits)
	}
	start := 0
	for _, l := range w.lookups {
		if start < l.spansEnd {
			w.probe.VerifyAlike(l.firstSlot, w.spans[start:l.spansEnd])
		}
		start = l.spansEnd
	}
}

// firstGroup returns the first group that is at least so long.
func (t *wordTables) firstGroup(length int) int {
	// Most lists have words of every length from some shortest on.
	if i := length - int(t.groups[0].length); uint(i) < uint(len(t.groups)) && int(t.groups[i].length) == length {
		return i
	}
	i, _ := slices.BinarySearchFunc(t.groups, length, func(g wordGroup, length int) int { return int(g.length) - length })
	return i
}

func (w *wordWalker) hashPrefixes() {
	if len(w.prefixes) > 0 {
		return
	}
	letters := w.probe.Letters()
	if len(w.powers) == 0 {
		w.powers = append(w.powers, 1)
	}
	for len(w.powers) <= len(letters) {
		w.powers = append(w.powers, w.powers[len(w.powers)-1]*hashBase)
	}
	w.prefixes = slices.Grow(w.prefixes, len(letters)+1)[:len(letters)+1]
	hash := uint64(0)
	for i, r := range letters {
		hash = hash*hashBase + uint64(r)
		w.prefixes[i+1] = hash
	}
}

// lookUp adds the spans of a group that can hold a match.
//
// Some segment k is intact with at most k edits before it and at most edits-k
// after it, which bounds how far it can have moved. A swap across the end of a
// segment would break two for one edit, so then the window is also tried with
// that swap undone.
func (w *wordWalker) lookUp(t *wordTables, g *wordGroup, edits int) {
	letters, prefixes := w.probe.Letters(), w.prefixes
	gap := len(letters) - int(g.length)
	spansBefore, lookupsBefore, candidates := len(w.spans), len(w.lookups), 0
	segments := t.segments[g.firstSegment:][:min(int(g.segments), edits+1)]
	for k := range segments {
		s := &segments[k]
		start, end := int(s.start), int(s.end)
		least, most := max(-k, gap-(edits-k), -start), min(k, gap+(edits-k), len(letters)-end)
		if w.aligned {
			least, most = 0, 0
		}
		buckets := t.buckets[s.firstBucket:]
		try := func(hash uint64) {
			bucket := s.bucket(hash)
			if span := (search.Span{Start: buckets[bucket], End: buckets[bucket+1]}); span.Start < span.End {
				w.spans = append(w.spans, span)
				candidates += span.Len()
			}
		}
		for shift := least; shift <= most; shift++ {
			to := end + shift
			hash := prefixes[to] - prefixes[start+shift]*w.powers[end-start]
			try(hash)
			if w.swaps && k < edits && to < len(letters) && letters[to] != letters[to-1] {
				try(hash - uint64(letters[to-1]) + uint64(letters[to]))
			}
		}
		// The copies after the first lie together.
		if k == 0 || k == len(segments)-1 {
			w.lookups = append(w.lookups, wordLookup{segments[min(k, 1)].firstSlot, len(w.spans)})
		}
	}
	if len(segments) == 0 || candidates > int(g.count) {
		w.spans = append(w.spans[:spansBefore], search.Span{Start: g.first, End: g.first + g.count})
		w.lookups = append(w.lookups[:lookupsBefore], wordLookup{g.first, len(w.spans)})
	}
}
