package sieve

import (
	"github.com/fuzzy/fuzzy/kernels/prefetch"
	"github.com/fuzzy/fuzzy/search"
)

// oneEditPlans hold the lookups of the next few queries. A search is mostly
// waiting for two cache misses, one after the other, so each step is taken for
// all of the queries before the next.
type oneEditPlans struct {
	queries []oneEditPlan
	lookups [mostLookups * search.Lookahead]oneEditLookup
	present [mostLookups * search.Lookahead]uint8 // the lookups that lead to any slots
	next    int                                   // the query that is due
	edits   int
}

type oneEditPlan struct {
	query      string
	start, end int // in present
}

// A oneEditLookup is a key of a query, and how to compare the pieces under it.
type oneEditLookup struct {
	key, piece uint64
	wordKey    // once its bucket is fetched, the tag is 1 if that may have the key
	oneEditRule
}

type oneEditRule struct {
	// Past their first difference, the word's piece skips so many bits, and the
	// query's so many; what remains must be equal.
	wordSkip, querySkip uint8
	least               uint8 // the distance of a word with an equal piece
	hashed              bool
}

// mostLookups is three pieces at three lengths, and two swaps across pieces.
const mostLookups = 3*oneEditPieces + 2

// Expect implements [search.Expecter].
func (w *wordWalker) Expect(queries []string, l search.Limits) {
	if t := w.engine.oneEdit.Load(); t != nil && l.Distance >= 0 && (l.Distance < 2 || l.Count > 0) {
		w.plan(t, queries, int(min(l.Distance, 1)))
	}
}

// siftOneEdit offers every word within so many edits, 0 or 1.
func (w *wordWalker) siftOneEdit(t *oneEditTable, query string, edits int, c *search.Collector) {
	p := &w.plans
	if p.next >= len(p.queries) || p.edits != edits || p.queries[p.next].query != query {
		w.plan(t, []string{query}, edits)
	}
	present := p.present[p.queries[p.next].start:p.queries[p.next].end]
	p.next++
	for _, i := range present {
		l := &p.lookups[i]
		slots := t.slotsIn(l.bucket)
		search.Touch(t.guard, slots)
		c.Spend(len(slots))
		if l.hashed {
			w.measureHashed(query, l, slots, edits, c)
		} else {
			comparePieces(l, slots, w.swaps && l.wordSkip&l.querySkip != 0, c)
		}
	}
}

func (t *oneEditTable) slotsIn(bucket uint32) []oneEditSlot {
	return t.slots[t.buckets[bucket].start:t.buckets[bucket+1].start]
}

// plan finds the lookups of each query that lead to any slots.
func (w *wordWalker) plan(t *oneEditTable, queries []string, edits int) {
	p := &w.plans
	p.queries, p.next, p.edits = p.queries[:0], 0, edits
	plans, lookups := p.queries, &p.lookups
	n := 0
	for _, query := range queries {
		w.text.reset(query)
		n += w.takeKeys(t, edits, lookups[n:])
		plans = append(plans, oneEditPlan{query, 0, n})
	}
	if t.guard.Active() {
		for i := range lookups[:n] {
			search.Touch(t.guard, t.buckets[lookups[i].bucket:][:2])
		}
	}
	for i, buckets := 0, t.buckets; i < n; i++ {
		l := &lookups[i]
		l.tag = uint8(buckets[l.bucket].has(l.wordKey))
	}
	n, from := 0, 0
	for i := range plans {
		plans[i].start = n
		for ; from < plans[i].end; from++ {
			p.present[n] = uint8(from)
			n += int(lookups[from].tag)
		}
		plans[i].end = n
	}
	for _, i := range p.present[:n] {
		slots := t.slotsIn(lookups[i].bucket)
		prefetch.Slice(slots[:min(len(slots), 32)])
	}
	p.queries = plans
}

// takeKeys fills lookups from w.text, and returns how many there are.
func (w *wordWalker) takeKeys(t *oneEditTable, edits int, lookups []oneEditLookup) (n int) {
	text := &w.text
	length, spread := text.length, w.spread(edits)
	for groups := t.from(length - spread); int(groups[0].length) <= length+spread; groups = groups[1:] {
		gap, pieces := length-int(groups[0].length), t.segmentsOf(&groups[0])
		rule := oneEditRule{hashed: !text.liesInSlot(&groups[0])}
		switch {
		case gap < 0:
			rule.wordSkip, rule.least = 8, 1
		case gap > 0:
			rule.querySkip, rule.least = 8, 1
		case edits > 0 && w.substitutes:
			rule.wordSkip, rule.querySkip = 8, 8
		default:
			pieces = pieces[oneEditPieces-1:] // any one finds the equal words
		}
		for k := range pieces {
			p, l := &pieces[k], &lookups[n]
			start, end := int(p.start), int(p.end)+gap
			switch {
			case end < start:
				continue
			case rule.hashed:
				l.key, l.piece = text.hashedKey(start, end, end-gap-start, w.swaps)
			default:
				l.key, l.piece = text.packedKey(start, end)
			}
			l.wordKey, l.oneEditRule = p.key(l.key), rule
			if n++; w.swaps && gap == 0 && start < end && end < length {
				l = &lookups[n]
				l.key, l.piece, l.oneEditRule = lookups[n-1].key, lookups[n-1].piece, rule
				text.swapAcross(l, start, end)
				l.wordKey = p.key(l.key)
				n++
			}
		}
	}
	return n
}

// swapAcross changes l to suit the query with its letters on both sides of end swapped.
func (t *wordText) swapAcross(l *oneEditLookup, start, end int) {
	if l.hashed {
		l.key -= t.step(end) * t.powers[t.length-end-1]
		return
	}
	change := uint64(t.codes[end-1] ^ t.codes[end])
	l.key ^= change << (8 * start)
	l.piece ^= change << (8 * (end - 1 - start))
	l.oneEditRule = oneEditRule{least: uint8(min(change, 1))}
}

func comparePieces(l *oneEditLookup, slots []oneEditSlot, swaps bool, c *search.Collector) {
	const lowBits = 0x0101010101010101
	piece, rest, wordSkip := l.piece, l.piece>>(l.querySkip&63), l.wordSkip&63
	for i := range slots {
		s := &slots[i]
		differ := uint64(s.piece) ^ piece
		same := (differ ^ (differ - 1)) & lowBits >> 8 * 0xff // the bytes before the first difference
		if uint64(s.piece)>>wordSkip^rest > same && !(swaps && isSwap(differ, piece, same)) || s.key != l.key {
			continue
		}
		c.Offer(s.word, float64(int(l.least)|int(min(differ, 1))))
	}
}

// isSwap reports whether differ would swap the two bytes of piece after same.
func isSwap(differ, piece, same uint64) bool {
	return differ == (piece^piece>>8)&((same+1)*0xff)*0x101
}

func (w *wordWalker) measureHashed(query string, l *oneEditLookup, slots []oneEditSlot, edits int, c *search.Collector) {
	for _, s := range slots {
		differ := s.piece ^ uint32(l.piece)
		if s.key == l.key && (differ>>16 == 0 || differ<<16 == 0) && c.Admits(s.word) {
			if distance, ok := w.engine.edit.Within(query, w.engine.words.Text(s.word), edits); ok {
				c.Offer(s.word, float64(distance))
			}
		}
	}
}
