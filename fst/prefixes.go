package fst

import (
	"context"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/repay"
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Prefixes is a [search.Method] for [metrics.Prefix] that takes the quicker way
// for each search. A scan in lanes costs little more for a larger limit, and a
// walk of a transducer little more for a longer list. So it scans, and builds a
// transducer for the small limits once that pays.
type Prefixes struct {
	Metric metrics.Edit
	// Queries is how many searches to expect, or 0 if that is not known.
	Queries int
	// Prepare builds the transducer at once, as before saving.
	Prepare bool
}

// Build implements [search.Method].
func (p Prefixes) Build(ctx context.Context, items []string, threads int) (search.Engine[string], error) {
	scan, err := search.Scan(metrics.Prefix{Edit: p.Metric}).Build(ctx, items, threads)
	e := &prefixEngine{method: Transducer{Metric: p.Metric, Prefix: true}, scan: scan, items: items, size: int64(len(items))}
	if e.meter.Expected = p.Queries; p.Prepare && err == nil {
		err = e.build(ctx)
	}
	return e, err
}

type prefixEngine struct {
	method     Transducer
	scan       search.Engine[string]
	items      []string // none in a saved engine, which builds nothing more
	size       int64
	meter      repay.Meter
	building   atomic.Bool
	transducer atomic.Pointer[engine]
}

func (e *prefixEngine) build(ctx context.Context) error {
	t, err := e.method.build(ctx, e.items)
	if err == nil {
		e.transducer.Store(t)
	}
	return err
}

func (e *prefixEngine) Sections(s *search.Sections) {
	e.scan.Sections(s)
	search.Value(s, &e.size)
	built := e.transducer.Load() != nil
	if search.Value(s, &built); s.Loading() {
		if e.transducer.Store(nil); built {
			s.Fail(e.build(context.Background()))
		}
	}
	if t := e.transducer.Load(); built && t != nil {
		t.Sections(s)
	}
}

// Work is counted in entries of a scan.
const (
	buildWork = 700  // for each entry
	exactWork = 4000 // of a walk with no edits
	editWork  = 14   // is how many times as much each edit makes it
)

// scanWork returns the work of a scan.
func (e *prefixEngine) scanWork() int {
	if e.method.Metric == metrics.LCS {
		return 100 * int(e.size) // which has no lanes
	}
	return int(e.size) * lanes.Slowness(kernels.Active())
}

// walkWork returns the work of a walk within so many edits.
func (e *prefixEngine) walkWork(edits int) int {
	work := exactWork
	for range min(e.method.radius(edits), 4) {
		work *= editWork
	}
	return work
}

// worthWalking returns the most edits at which a walk beats the scan, or -1.
func (e *prefixEngine) worthWalking() int {
	edits := -1
	for edits < 3 && e.walkWork(edits+1) < e.scanWork() {
		edits++
	}
	return edits
}

func (e *prefixEngine) NewWalker() search.Walker[string] {
	return &prefixWalker{prefixEngine: e, scanner: e.scan.NewWalker(), most: e.worthWalking()}
}

type prefixWalker struct {
	*prefixEngine
	scanner search.Walker[string]
	walker  *walker
	most    int // edits to walk within
}

func (w *prefixWalker) Walk(query string, c *search.Collector) error {
	t := w.transducer.Load()
	if t != nil && w.most >= 0 && (wordstore.Reach(c) <= w.most || c.Count() > 0) {
		if w.walker == nil {
			w.walker = t.newWalker()
		}
		if err := w.walker.walkUpTo(w.most, query, c); err != nil || wordstore.Reach(c) <= w.most {
			return err
		}
		c.SetOrder(nil)
	}
	before := c.Spent()
	if err := w.scanner.Walk(query, c); err != nil || t != nil || w.most < 0 || len(w.items) == 0 {
		return err
	}
	saving := 0
	if reach := wordstore.Reach(c); reach <= w.most {
		saving = (c.Spent()-before)*(w.scanWork()/len(w.items)) - w.walkWork(reach)
	} else if c.Count() > 0 {
		saving = -w.walkWork(w.most)
	}
	if w.meter.Add(saving, buildWork*len(w.items)) && !w.building.Swap(true) {
		return w.build(context.Background())
	}
	return nil
}
