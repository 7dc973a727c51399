package sieve

// Which tables pay depends on the words, the queries and their number. A ledger
// records what searches cost and how far they reached, a sample of the words
// predicts what tables would cost instead, and the difference decides.
//
// Work is counted in rows of a block, as the lanes count it.

import (
	"context"
	"errors"
	"sync"

	"github.com/fuzzy/fuzzy/internal/repay"
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

const (
	keyWork    = 5       // hashing a window and looking it up
	reviewWork = 1 << 14 // is done between a goroutine's visits to the ledger
	// fewQueries say too little of those to come.
	fewQueries = 8

	// Tables built on demand stop at so many copies of the words, or so many
	// bytes of them if that is more.
	mostCopies = MaxEdits + 2
	spareBytes = 64 << 20
)

// copyWork is what one more copy of the words costs to sort and lay out.
func copyWork(words *wordstore.Words) int {
	letters := words.Size()
	if words.IsASCII() {
		letters /= 3 // they need no decoding
	}
	return (19*words.Len() + letters) / lanes.Slowness(kernels.Active())
}

// A wordUsage sums up some searches.
type wordUsage struct {
	queries, work int
	// byReach has those with no tables of their own, by the edits that they ended
	// at. The last has all beyond [MaxEdits].
	byReach [MaxEdits + 2]reachUsage
}

type reachUsage struct {
	queries, work int
	widening      int // the queries that try every table below their reach
}

type wordLedger struct {
	sync.Mutex
	expected, asked int
	usage           wordUsage // since the last tables were built
	census          *wordCensus
	tried           [MaxEdits + 1]bool // tables that are built, being built or too large
}

// charge records the work of a search's last step, and builds any tables that
// have come to pay. Other goroutines search on meanwhile.
func (w *wordWalker) charge(reach int, widening bool) error {
	e, reach := w.engine, min(max(reach, 1), MaxEdits+1) // the table for 1 serves 0 as well
	u := &w.usage.byReach[reach]
	if widening {
		u.widening++
	}
	if e.has(reach) {
		return nil
	}
	u.queries, u.work = u.queries+1, u.work+w.probe.Work
	if w.usage.work += w.probe.Work; w.usage.work < reviewWork {
		return nil
	}
	edits, repays := e.review(&w.usage)
	if !repays {
		return nil
	}
	if err := e.build(context.Background(), edits); !errors.Is(err, errTooManyWords) {
		return err
	}
	return nil
}

// review moves usage to the ledger, and returns the tables to build, if any.
func (e *wordEngine) review(usage *wordUsage) (edits int, repays bool) {
	l := &e.ledger
	l.Lock()
	defer l.Unlock()
	l.asked, l.usage.queries = l.asked+usage.queries, l.usage.queries+usage.queries
	for reach, u := range usage.byReach {
		if u.queries > 0 && u.widening == 0 {
			u.work = e.census().trueWork(u.work, reach)
		}
		sum := &l.usage.byReach[reach]
		*sum = reachUsage{sum.queries + u.queries, sum.work + u.work, sum.widening + u.widening}
	}
	if *usage = (wordUsage{}); l.usage.queries < fewQueries {
		return 0, false
	}
	if edits, repays = e.bestTables(&l.usage, repay.Ahead(l.asked, l.expected)); repays {
		l.usage, l.tried[edits] = wordUsage{}, true
	}
	return edits, repays
}

// foresee returns the tables that searches within a limit would repay, if any.
func (e *wordEngine) foresee(queries int, l search.Limits) (edits int, repays bool) {
	if queries < fewQueries || l.Count > 0 || !(l.Distance <= MaxEdits) || e.words.Len() == 0 {
		return 0, false
	}
	edits = int(max(l.Distance, 0))
	scan := e.census().work(edits, false)
	if edits == 0 {
		// These tables take the place of the copy to scan, and cost about twice as much.
		return 0, float64(scan-e.census().siftWork(0))*float64(queries) > float64(copyWork(e.words))
	}
	usage := wordUsage{queries: 1}
	usage.byReach[edits] = reachUsage{queries: 1, work: scan}
	return e.bestTables(&usage, queries)
}

// bestTables returns those that would gain the most on so many queries like usage.
func (e *wordEngine) bestTables(usage *wordUsage, ahead int) (best int, repays bool) {
	most := 0.0
	for edits := 1; edits <= MaxEdits; edits++ {
		if usage.byReach[edits].queries == 0 || e.has(edits) || e.ledger.tried[edits] || !e.hasRoomFor(edits) {
			continue
		}
		spared, sifts := 0, 0
		for reach := edits; reach > 0 && !e.has(reach); reach-- {
			spared, sifts = spared+usage.byReach[reach].work, sifts+usage.byReach[reach].queries
		}
		for _, beyond := range usage.byReach[edits+1:] {
			sifts += beyond.widening
		}
		each := float64(spared-sifts*e.census().siftWork(edits)) / float64(usage.queries)
		if gain := each*float64(ahead) - float64((edits+1)*copyWork(e.words)); gain > most {
			best, most = edits, gain
		}
	}
	return best, most > 0
}

func (e *wordEngine) hasRoomFor(edits int) bool {
	copies := edits + 1
	for other := range MaxEdits + 1 {
		if e.has(other) {
			copies += other + 1
		}
	}
	return copies <= mostCopies || copies*(e.words.Size()+e.words.Len()) <= spareBytes
}
