package sieve

import (
	"context"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Seeking the nearest few to a long query often ends in measuring every word in
// full. The metric's own scan does that in a third of the time, but needs
// another copy of the words, so it is built only after wideScans such queries.
const (
	wideQuery = 17 // letters
	wideEdits = lanes.BandLimit + 1
	wideScans = 8
)

type wideScan struct {
	metric metrics.Edit
	asked  atomic.Int32
	once   sync.Once
	engine search.Engine[string]
	err    error
}

// scan measures all words, of which those within so many edits matter.
func (w *wordWalker) scan(query string, edits int, c *search.Collector) error {
	wide := !w.fixed && !w.aligned && edits >= wideEdits && utf8.RuneCountInString(query) >= wideQuery
	if wide && (w.scanner != nil || w.wide.asked.Add(1) > wideScans) {
		if err := w.widen(); err != nil {
			return err
		}
		w.probe.Work += w.words.Size() / lanes.Width / 4 // roughly, so that tables still get built
		return w.scanner.Walk(query, c)
	}
	t, err := w.anyTables()
	if err == nil {
		w.probe.Reset(query)
		w.probe.Begin(&t.layout, c, wordstore.Unlimited)
		w.probe.Scan(t.all)
	}
	return err
}

// widen gives the walker its scanner.
func (w *wordWalker) widen() error {
	s := &w.wide
	s.once.Do(func() {
		if s.err = w.words.Check(); s.err != nil {
			return
		}
		items := make([]string, w.words.Len())
		for i := range items {
			items[i] = w.Item(i)
		}
		s.engine, s.err = search.Scan(s.metric).Build(context.Background(), items, 1)
	})
	if s.err == nil && w.scanner == nil {
		w.scanner = s.engine.NewWalker()
	}
	return s.err
}
