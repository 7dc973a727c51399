package seqsieve

import (
	"cmp"
	"slices"
)

// A Hit is a target within the limit, on the strand with the fewest edits.
type Hit struct {
	Target, Edits int
	strand        int
	band          band // holds a best alignment, and none lies before it
}

// Found returns the hit that another index found, for [Finder.Align].
func Found(target, edits int) Hit { return Hit{Target: target, Edits: edits, band: everywhere} }

func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(a.Edits, b.Edits), cmp.Compare(a.Target, b.Target))
}

// A ledger keeps the best hit in each target, and knows what can still matter.
type ledger struct {
	limit  int // no hit with more edits is wanted
	wanted int // the length at which top is full, or 0 if it is not kept
	hits   []Hit
	at     []int32 // by target: its place in hits, plus 1
	top    []Hit   // the best so far, in order
}

// mostRanked is the greatest count for which the limit tightens as hits turn up.
const mostRanked = 1024

func (l *ledger) reset(limit, count int) {
	l.limit, l.wanted, l.hits, l.top = limit, 0, l.hits[:0], l.top[:0]
	if count <= mostRanked {
		l.wanted = count
	}
}

func (l *ledger) full() bool { return l.wanted > 0 && len(l.top) == l.wanted }

// limitFor returns the most edits with which a place would change the answer.
// Ties go to the earlier target, then to the plus strand, then to the left.
func (l *ledger) limitFor(place *Hit) int {
	limit := l.limit
	if l.full() && place.Target > l.top[l.wanted-1].Target {
		limit--
	}
	if at := l.at[place.Target]; at > 0 {
		best := &l.hits[at-1]
		if place.strand < best.strand || place.strand == best.strand && place.band.lo < best.band.lo {
			return min(limit, best.Edits)
		}
		return min(limit, best.Edits-1)
	}
	return limit
}

func (l *ledger) add(hit Hit) {
	if hit.Edits > l.limitFor(&hit) {
		return
	}
	if at := l.at[hit.Target]; at > 0 {
		l.hits[at-1] = hit
		l.top = slices.DeleteFunc(l.top, func(h Hit) bool { return h.Target == hit.Target })
	} else {
		l.hits = append(l.hits, hit)
		l.at[hit.Target] = int32(len(l.hits))
	}
	if l.wanted > 0 {
		rank, _ := slices.BinarySearchFunc(l.top, hit, compareHits)
		l.top = slices.Insert(l.top, rank, hit)
		if l.top = l.top[:min(len(l.top), l.wanted)]; l.full() {
			l.limit = l.top[l.wanted-1].Edits
		}
	}
}

// close returns the best count hits, or all if count is 0, in order.
func (l *ledger) close(count int) []Hit {
	for i := range l.hits {
		l.at[l.hits[i].Target] = 0
	}
	if l.wanted > 0 {
		return l.top
	}
	if slices.SortFunc(l.hits, compareHits); 0 < count && count < len(l.hits) {
		return l.hits[:count]
	}
	return l.hits
}
