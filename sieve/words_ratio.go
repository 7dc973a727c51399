// A ratio of at least s leaves two strings of lengths a and b at most (1-s)(a+b)
// insertions and deletions apart. So a high threshold is a small limit, which
// differs from length to length, and each length is cut for its own.

package sieve

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/repay"
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Ratios is a [search.Method] for strings under [metrics.Ratio]. It scans, and
// where searches demand a high score it builds tables as [Words] does, once they pay.
type Ratios struct {
	// Queries is how many searches to expect, or 0 if that is not known.
	Queries int
}

// Build implements [search.Method].
func (r Ratios) Build(ctx context.Context, items []string, threads int) (search.Engine[string], error) {
	scan, err := search.Scan(metrics.Ratio).Build(ctx, items, threads)
	e := &ratioEngine{Engine: scan, items: items, threads: threads}
	e.meter.Expected = r.Queries
	return e, err
}

type ratioEngine struct {
	search.Engine[string] // the scan, of which only the items are saved
	items                 []string
	threads               int
	meter                 repay.Meter
	building              atomic.Bool
	tables                atomic.Pointer[ratioTables]
}

// ratioTables serve scores from least upwards.
type ratioTables struct {
	*wordTables
	words *wordstore.Words
	least float64
}

func (e *ratioEngine) Sections(s *search.Sections) {
	e.Engine.Sections(s)
	if t := e.tables.Load(); t != nil {
		t.words.Sections(s)
		t.wordTables.Sections(s)
	}
}

// mostEdits returns how far from a string of some length another can lie, and
// still score least with it. That is as far as their lengths can differ.
func mostEdits(length int, least float64) int {
	return wordstore.Budget(int(float64(2*length)/least+1e-6), least)
}

// worthSifting reports whether segments for so many edits beat the scan. Past the
// band, candidates are costly, and only long segments leave few enough.
func worthSifting(length, edits int) bool {
	const longSegment = 6
	return edits <= lanes.BandLimit || edits <= MaxEdits && length >= longSegment*(edits+1)
}

func (e *ratioEngine) build(least float64) error {
	if e.building.Swap(true) {
		return nil
	}
	words := wordstore.NewWords(e.items)
	t, err := newWordTables(context.Background(), words, e.threads, func(length int) int {
		if edits := mostEdits(length, least); worthSifting(length, edits) {
			return edits
		}
		return lanes.BandLimit
	})
	if errors.Is(err, errTooManyWords) {
		return nil // and it is not tried again
	}
	if e.building.Store(false); err == nil {
		e.tables.Store(&ratioTables{t, words, least})
	}
	return err
}

func (e *ratioEngine) NewWalker() search.Walker[string] {
	return &ratioWalker{engine: e, scanner: e.Engine.NewWalker()}
}

type ratioWalker struct {
	sifter
	engine  *ratioEngine
	scanner search.Walker[string]
	tables  *ratioTables // that the sifter is for
}

const (
	// Below lowestRatio, most strings of a like length are candidates.
	lowestRatio = 0.75
	// ratioScans is about how many scans cost what tables do.
	ratioScans = 400
)

// tablesFor returns the tables for a query of some length, or nil if it is to scan.
func (e *ratioEngine) tablesFor(length int, least float64) (*ratioTables, error) {
	if least < lowestRatio || least > 1 || length == 0 || len(e.items) <= fewWords {
		return nil, nil
	}
	// Of a scan, tables save less the more edits there are.
	const whole = lanes.BandLimit + 2
	saving := 0
	if edits := mostEdits(length, least); worthSifting(length, edits) {
		saving = whole - min(edits, lanes.BandLimit)
	}
	serve := func(t *ratioTables) bool { return t != nil && t.least <= least }
	if !serve(e.tables.Load()) && e.meter.Add(saving, whole*ratioScans) {
		if err := e.build(least); err != nil {
			return nil, err
		}
	}
	if t := e.tables.Load(); saving > 0 && serve(t) {
		return t, nil
	}
	return nil, nil
}

func (w *ratioWalker) Walk(query string, c *search.Collector) error {
	least, length := -c.Limit(), edit.CountLetters(query)
	t, err := w.engine.tablesFor(length, least)
	if t == nil {
		return cmp.Or(err, w.scanner.Walk(query, c))
	}
	if w.tables != t {
		w.sifter, w.tables = newSifter(t.words, metrics.Indel), t
	}
	w.reset(query)
	groups := t.near(length, mostEdits(length, least))
	for i, g := range groups {
		letters := length + int(g.length)
		edits := wordstore.Budget(letters, -c.Limit())
		// The edits are the letters less twice those in common.
		if edits -= (letters - edits) % 2; edits >= max(length-int(g.length), int(g.length)-length) {
			w.sift(t.wordTables, groups[i:i+1], edits)
			w.probe.BeginShares(&t.layout, c, edits, letters)
			w.probe.VerifyAlike(w.spans)
		}
	}
	return nil
}
