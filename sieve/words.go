package sieve

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// MaxEdits is the greatest limit that [Words] has tables for. Beyond it, it scans.
const MaxEdits = 15

// Words is a [search.Method] for strings of any length under an edit distance.
//
// For a limit of d edits it keeps d+1 copies of the words. It makes these
// tables when they pay: it scans, in lanes, until the queries at some limit
// have cost what building the tables for that limit would. So a few queries
// cost no more than a scan, and many cost no more than twice the best plan.
// The answers are the same either way.
type Words struct {
	// Metric is Levenshtein, OSA, Damerau, Indel or Hamming.
	Metric metrics.Edit
	// Prepare lists limits whose tables are built at once. Tables also serve
	// lower limits, more slowly.
	Prepare []int
	// Fixed stops it from building any others, so that its size and the time
	// of a query never jump.
	Fixed bool
}

// Serves reports whether the sieve supports its Metric.
func (w Words) Serves() bool {
	_, inLanes := wordstore.MetricOf(w.Metric)
	return inLanes && w.Metric <= metrics.Hamming
}

// Build implements [search.Method].
func (w Words) Build(ctx context.Context, items []string, threads int) (search.Engine[string], error) {
	if !w.Serves() {
		return nil, fmt.Errorf("the word sieve does not serve the metric %v", w.Metric)
	}
	e := &wordEngine{
		words: wordstore.NewWords(items), edit: w.Metric, threads: threads, fixed: w.Fixed,
		swaps:       w.Metric == metrics.OSA || w.Metric == metrics.Damerau,
		substitutes: w.Metric != metrics.Indel,
		aligned:     w.Metric == metrics.Hamming,
	}
	e.metric, _ = wordstore.MetricOf(w.Metric)
	e.wide.metric = w.Metric
	for _, edits := range w.Prepare {
		if 0 <= edits && edits <= MaxEdits && !e.has(edits) {
			if err := e.build(ctx, edits); err != nil {
				return nil, err
			}
		}
	}
	if e.tablesFor(0) == nil && (w.Fixed || !e.has(1)) {
		return e, e.build(ctx, 0)
	}
	return e, nil
}

type wordEngine struct {
	words       *wordstore.Words
	metric      wordstore.Metric
	edit        metrics.Edit
	swaps       bool // a swap is one edit
	substitutes bool // so is a substitution
	aligned     bool // there are no insertions or deletions
	fixed       bool
	threads     int

	oneEdit  atomic.Pointer[oneEditTable]
	tables   [MaxEdits + 1]atomic.Pointer[wordTables] // for each other limit
	spent    [MaxEdits + 1]atomic.Int64               // work done for lack of each
	building sync.Mutex
	wide     wideScan
}

func (e *wordEngine) has(edits int) bool {
	return edits == 1 && e.oneEdit.Load() != nil || edits <= MaxEdits && e.tables[edits].Load() != nil
}

func (e *wordEngine) build(ctx context.Context, edits int) error {
	e.building.Lock()
	defer e.building.Unlock()
	if err := e.words.Check(); err != nil || e.has(edits) {
		return err
	}
	if edits == 1 {
		t, err := newOneEditTable(ctx, e.words, e.swaps, e.threads)
		if err == nil {
			e.oneEdit.Store(t)
		}
		return err
	}
	t, err := newWordTables(ctx, e.words, edits, e.threads)
	if err == nil {
		e.tables[edits].Store(t)
	}
	return err
}

// anyTables returns tables to scan.
func (e *wordEngine) anyTables() (t *wordTables, err error) {
	if e.tablesFor(0) == nil {
		err = e.build(context.Background(), 0)
	}
	return e.tablesFor(0), err
}

// tablesFor returns the best tables that serve a limit, or nil.
func (e *wordEngine) tablesFor(edits int) *wordTables {
	for ; edits <= MaxEdits; edits++ {
		if t := e.tables[edits].Load(); t != nil {
			return t
		}
	}
	return nil
}

// Tables built on demand stop at so many copies of the words, or so many
// bytes of them if that is more.
const (
	mostCopies = MaxEdits + 2
	spareBytes = 64 << 20
)

// charge records work that tables for a limit would have spared, and builds
// them once it matches their cost. Other goroutines search on meanwhile.
func (e *wordEngine) charge(edits, work int) error {
	edits = max(edits, 1) // whose table serves 0 as well
	if e.fixed || edits > MaxEdits || e.has(edits) {
		return nil
	}
	// Copying a letter costs about as much as measuring a row of a block.
	size, copies := int64(e.words.Size()+e.words.Len()), int64(edits+1)
	if spent := e.spent[edits].Add(int64(work)); spent <= copies*size || spent-int64(work) > copies*size {
		return nil
	}
	for other := range MaxEdits + 1 {
		if e.has(other) {
			copies += int64(other + 1)
		}
	}
	if copies > mostCopies && copies*size > spareBytes {
		return nil
	}
	if err := e.build(context.Background(), edits); !errors.Is(err, errTooManyWords) {
		return err
	}
	return nil
}

func (e *wordEngine) Sections(s *search.Sections) {
	s.Label(e.edit.String())
	e.words.Sections(s)
	optionalSections(s, &e.oneEdit)
	for edits := range e.tables {
		optionalSections(s, &e.tables[edits])
	}
}

// optionalSections lists a table that may not have been built.
func optionalSections[T any, P interface {
	*T
	search.Flat
}](s *search.Sections, table *atomic.Pointer[T]) {
	t := table.Load()
	built := t != nil
	if search.Value(s, &built); s.Loading() {
		if t = nil; built {
			t = new(T)
		}
		table.Store(t)
	}
	if built {
		P(t).Sections(s)
	}
}

// Item implements [search.Keeper].
func (e *wordEngine) Item(position int) string { return e.words.Text(int32(position)) }

func (e *wordEngine) NewWalker() search.Walker[string] {
	return &wordWalker{wordEngine: e, probe: e.words.NewProbe(e.metric), text: wordText{words: e.words}}
}
