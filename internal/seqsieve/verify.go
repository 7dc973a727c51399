package seqsieve

import (
	"slices"

	"github.com/fuzzy/fuzzy/kernels/stripe"
	"github.com/fuzzy/fuzzy/search"
)

// queueShort queues a target if it is a short one.
func (f *Finder) queueShort(target, strand, bound int) bool {
	if start, end := f.index.Targets.Bounds(target); f.index.isLong(end - start) {
		return false
	}
	return f.queue(Hit{target, bound, strand, everywhere})
}

// queueAround queues the alignments, in long targets, that touch some diagonals
// of the text.
func (f *Finder) queueAround(seeds band, strand, bound int) {
	targets, length := &f.index.Targets, len(f.strands.query[0])
	lo, hi := seeds.lo-f.ledger.limit, seeds.hi+f.ledger.limit
	for target := targets.Holding(seeds.lo); target < targets.Len(); target++ {
		start, end := targets.Bounds(target)
		switch {
		case start >= seeds.hi+length:
			return
		case !f.index.isLong(end - start):
		case !f.rule.Global:
			f.queue(Hit{target, bound, strand, band{lo - start, hi - start}})
		case lo <= start && start <= hi+min(f.rule.Overhang, length):
			f.queue(Hit{target, bound, strand, everywhere})
		}
	}
}

// queue takes a place to verify, whose Edits is a lower bound, unless it cannot
// change the answer.
func (f *Finder) queue(place Hit) bool {
	if f.admits != nil && !f.admits(int32(place.Target)) {
		return false
	}
	start, end := f.index.Targets.Bounds(place.Target)
	place.Edits = max(place.Edits, f.rule.lengthEdits(len(f.strands.query[0]), end-start))
	if place.Edits > f.ledger.limitFor(&place) {
		return false
	}
	if f.queued[place.strand] = append(f.queued[place.strand], place); len(f.queued[place.strand]) == stripe.Lanes {
		f.flush(place.strand)
	}
	return true
}

// flush verifies the queued places of a strand: in lanes, or one by one.
func (f *Finder) flush(strand int) {
	places := f.queued[strand]
	if len(places) == 0 {
		return
	}
	f.queued[strand] = places[:0]
	single, lanes := f.costs(&places[0])
	// A first hit narrows the rows that the lanes must fill.
	if f.ledger.wanted == 1 && !f.ledger.full() && 4*single < lanes {
		f.verifyOne(places[0])
		places = slices.DeleteFunc(places[1:], func(p Hit) bool { return p.Edits > f.ledger.limitFor(&p) })
	}
	if !f.rule.Hamming && len(f.strands.query[0]) <= longestInLanes && float64(len(places))*single > lanes {
		f.verifyInLanes(places, strand)
		return
	}
	for _, place := range places {
		f.verifyOne(place)
	}
}

// longestInLanes bounds the memory of the lanes, which is 64 bytes a letter.
const longestInLanes = 1 << 16

// costs estimates verifying a place alone, and up to 16 such in lanes.
func (f *Finder) costs(place *Hit) (single, lanes float64) {
	m, n := len(f.strands.query[0]), len(f.index.Targets.At(place.Target))
	limit, diagonals := min(f.ledger.limit, m+n), 1
	if !f.rule.Global {
		diagonals = max(1, min(n-m, place.band.hi-place.band.lo))
	}
	likely := limit
	if f.ledger.wanted > 0 {
		likely = min(limit, 2*place.Edits+2)
	}
	stripes, rows := float64((m+diagonals)/32+1), float64(min(m, 2*limit+40))
	waves := 2 * float64(diagonals+likely) * float64(likely+1)
	return 60 + min(waves+float64(m)/8, stripes*(rows+64)*0.8), 150 + stripes*(rows+15)*rowCost
}

func (f *Finder) verifyOne(place Hit) {
	if limit := f.ledger.limitFor(&place); place.Edits <= limit {
		f.Verified++
		query := f.strands.query[place.strand]
		place.Edits = f.rule.distance(&f.aligner, query, f.index.around(place.Target, place.band, query), place.band, limit)
		f.ledger.add(place)
	}
}

func (f *Finder) verifyInLanes(places []Hit, strand int) {
	scanner, query := &f.scanners[strand], f.strands.query[strand]
	if !f.prepared[strand] {
		scanner.Reset(query)
		f.prepared[strand] = true
	}
	f.windows = f.windows[:0]
	for i := range places {
		start, end := f.index.Targets.Bounds(places[i].Target)
		w := stripe.Window{Limit: f.ledger.limitFor(&places[i])}
		w.Start = min(max(start, start+places[i].band.lo), end)
		w.End = max(min(end, start+places[i].band.hi+len(query)), w.Start)
		if w.Start == start {
			w.HangStart = f.rule.Overhang
		}
		if w.End == end {
			w.HangEnd = f.rule.Overhang
		}
		search.Touch(f.index.Targets.guard, f.index.Targets.text[w.Start:w.End])
		f.windows = append(f.windows, w)
	}
	if f.Verified += len(places); f.rule.Global {
		scanner.Global(f.index.Targets.Text(), f.windows)
	} else {
		scanner.Infix(f.index.Targets.Text(), f.windows)
	}
	for i, w := range f.windows {
		if w.Edits <= w.Limit {
			hit := places[i]
			if hit.Edits = w.Edits; !f.rule.Global && hit.band == everywhere {
				// Knowing where the alignment ends spares Align the search.
				diagonal := w.Last - w.Start - len(query)
				hit.band = band{diagonal - w.Edits, diagonal + w.Edits}
			}
			f.ledger.add(hit)
		}
	}
}
