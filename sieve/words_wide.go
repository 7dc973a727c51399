package sieve

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/repay"
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// Seeking the nearest few to a long query often ends in measuring every word in
// full, and a short list leaves most lanes of each length empty. The metric's own
// scan does either in under half the time, but needs another copy of the words.
const (
	wideQuery = 17 // letters
	wideEdits = lanes.BandLimit + 1
	fewWords  = 16 * lanes.Width
)

type wideScan struct {
	meter  repay.Meter
	once   sync.Once
	engine atomic.Pointer[search.Engine[string]]
	err    error
}

// wideWork is what the wide scan of so many words costs, in rows of a block.
func wideWork(words, length, edits int) int {
	// Each letter of the query costs its band, and about so many cells more.
	const cellsInRow, extraCells = 400, 20
	return words * (cellsInRow/2 + length*(min(length, 2*min(edits, length))+extraCells)) / cellsInRow
}

// scan measures all words, of which those within so many edits matter.
func (w *wordWalker) scan(query string, edits int, c *search.Collector) error {
	e, length := w.engine, edit.CountLetters(query)
	wide := !e.fixed && !e.aligned && edits >= wideEdits && (length >= wideQuery || e.words.Len() <= fewWords)
	if engine := e.wide.engine.Load(); wide && engine != nil {
		if w.scanner == nil {
			w.scanner = (*engine).NewWalker()
		}
		before := c.Spent()
		err := w.scanner.Walk(query, c)
		w.probe.Work += wideWork(c.Spent()-before, length, edits)
		return err
	}
	t, err := e.anyTables(context.Background())
	if err != nil {
		return err
	}
	w.probe.Reset(query)
	w.probe.Begin(&t.layout, c, wordstore.Unlimited)
	w.probe.Scan(t.all)
	// The longer the query, the more is saved.
	if wide && e.wide.meter.Add(w.probe.Work*min(length, 40)/64, 4*copyWork(e.words)) {
		e.wide.once.Do(e.widen)
		return e.wide.err
	}
	return nil
}

func (e *wordEngine) widen() {
	if e.wide.err = e.words.Check(); e.wide.err != nil {
		return
	}
	items := make([]string, e.words.Len())
	for i := range items {
		items[i] = e.Item(i)
	}
	engine, _ := search.Scan(e.edit).Build(context.Background(), items, 1) // a scan never fails
	e.wide.engine.Store(&engine)
}
