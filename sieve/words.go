package sieve

import (
	"context"
	"fmt"
	"slices"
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
// For a limit of d edits it keeps d+1 copies of the words. It makes these tables
// only when they pay: it scans, in lanes, until the queries so far show that
// those to come would save more than building costs. The answers are the same
// either way.
type Words struct {
	// Metric is Levenshtein, OSA, Damerau, Indel or Hamming.
	Metric metrics.Edit
	// Prepare lists limits whose tables are built at once. Tables also serve
	// lower limits, more slowly.
	Prepare []int
	// Fixed stops it from building any others, so that its size and the time
	// of a query never jump.
	Fixed bool
	// Queries is how many searches to expect, and Limits those of a typical one.
	// Without them it plans for as many more as have come, which can take
	// up to three times as long.
	Queries int
	Limits  search.Limits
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
	e := &wordEngine{words: wordstore.NewWords(items), edit: w.Metric, wordEdits: editsOf(w.Metric), threads: threads, fixed: w.Fixed}
	e.ledger.expected, e.wide.meter.Expected = w.Queries, w.Queries
	prepare := w.Prepare
	if edits, repays := e.foresee(w.Queries, w.Limits); repays && !w.Fixed {
		prepare = append(slices.Clip(prepare), edits)
	}
	for _, edits := range prepare {
		if 0 <= edits && edits <= MaxEdits {
			if err := e.build(ctx, edits); err != nil {
				return nil, err
			}
		}
	}
	if !w.Fixed && e.has(1) {
		return e, nil
	}
	_, err := e.anyTables(ctx)
	return e, err
}

// wordEdits say what a metric counts as one edit.
type wordEdits struct {
	swaps, substitutes bool
	aligned            bool // there are no insertions or deletions
}

func editsOf(metric metrics.Edit) wordEdits {
	return wordEdits{
		swaps:       metric == metrics.OSA || metric == metrics.Damerau,
		substitutes: metric != metrics.Indel,
		aligned:     metric == metrics.Hamming,
	}
}

// spread returns how much so many edits can change a length.
func (e wordEdits) spread(edits int) int {
	if e.aligned {
		return 0
	}
	return edits
}

type wordEngine struct {
	wordEdits
	words   *wordstore.Words
	edit    metrics.Edit
	fixed   bool
	threads int

	oneEdit atomic.Pointer[oneEditTable]
	// tables are for each other limit. Those for 0 may be one copy with no segments.
	tables   [MaxEdits + 1]atomic.Pointer[wordTables]
	building sync.Mutex
	ledger   wordLedger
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
	t, err := newWordTables(ctx, e.words, e.threads, func(int) int { return edits })
	if err == nil {
		e.tables[edits].Store(t)
	}
	return err
}

// anyTables returns tables to scan, and lays out the words if there are none.
func (e *wordEngine) anyTables(ctx context.Context) (*wordTables, error) {
	if t := e.tablesFor(0); t != nil {
		return t, nil
	}
	e.building.Lock()
	defer e.building.Unlock()
	if err := e.words.Check(); err != nil || e.tablesFor(0) != nil {
		return e.tablesFor(0), err
	}
	t, err := newWordTables(ctx, e.words, e.threads, func(int) int { return uncut })
	if err == nil {
		e.tables[0].Store(t)
	}
	return t, err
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
	return &wordWalker{engine: e, sifter: newSifter(e.words, e.edit)}
}
