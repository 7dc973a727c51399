package sieve

import (
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/search"
)

type wordWalker struct {
	sifter
	engine  *wordEngine
	plans   oneEditPlans
	scanner search.Walker[string] // of the wide scan, once there is one
	usage   wordUsage             // not yet in the engine's ledger
}

func (w *wordWalker) Walk(query string, c *search.Collector) error {
	e, reach := w.engine, wordstore.Reach(c)
	// The nearest few are sought ever further out, by each table in turn.
	edits := reach
	if c.Count() > 0 {
		edits = min(1, reach)
	}
	for done := -1; done < reach; edits, reach = done+1, wordstore.Reach(c) {
		for edits < min(reach, MaxEdits) && !e.has(edits) {
			edits++
		}
		w.probe.Work = 0
		if one := e.oneEdit.Load(); one != nil && edits <= 1 {
			w.siftOneEdit(one, query, edits, c)
		} else if !w.siftTables(query, edits, c) {
			if err := w.scan(query, edits, c); err != nil {
				return err
			}
			edits = wordstore.Unlimited
		}
		done = edits
	}
	if w.usage.queries++; w.probe.Work == 0 || e.fixed {
		return nil
	}
	return w.charge(reach, c.Count() > 0)
}

// siftTables offers every word within so many edits, unless it reports that a
// scan would be quicker.
func (w *wordWalker) siftTables(query string, edits int, c *search.Collector) (done bool) {
	t := w.engine.tablesFor(edits)
	if t == nil {
		return false
	}
	w.reset(query)
	if narrow := w.sift(t, t.near(w.text.length, w.spread(edits)), edits); !narrow && edits >= wideEdits {
		return false
	}
	w.probe.Begin(&t.layout, c, edits)
	w.probe.VerifyAlike(w.spans)
	return true
}
