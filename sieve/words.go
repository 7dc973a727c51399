package sieve

import (
	"context"
	"fmt"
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
		words: wordstore.NewWords(items), threads: threads, fixed: w.Fixed,
		swaps: w.Metric == metrics.OSA || w.Metric == metrics.Damerau, aligned: w.Metric == metrics.Hamming,
	}
	e.metric, _ = wordstore.MetricOf(w.Metric)
	for _, edits := range w.Prepare {
		if 0 <= edits && edits <= MaxEdits && e.tables[edits].Load() == nil {
			if err := e.build(ctx, edits); err != nil {
				return nil, err
			}
		}
	}
	if e.tablesFor(0) == nil {
		return e, e.build(ctx, 0)
	}
	return e, nil
}

type wordEngine struct {
	words   *wordstore.Words
	metric  wordstore.Metric
	swaps   bool // a swap is one edit
	aligned bool // there are no insertions or deletions
	fixed   bool
	threads int

	tables [MaxEdits + 1]atomic.Pointer[wordTables] // by limit; at least one is set
	spent  [MaxEdits + 1]atomic.Int64               // work done for lack of each
	copies atomic.Int64                             // of the words, in all tables
}

func (e *wordEngine) build(ctx context.Context, edits int) error {
	t, err := newWordTables(ctx, e.words, edits, e.threads)
	if err == nil {
		e.tables[edits].Store(t)
		e.copies.Add(int64(edits + 1))
	}
	return err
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
func (e *wordEngine) charge(edits, work int) {
	if e.fixed || edits > MaxEdits || e.tables[edits].Load() != nil {
		return
	}
	// Copying a letter costs about as much as measuring a row of a block.
	size := int64(e.words.Size() + e.words.Len())
	cost, spent := int64(edits+1)*size, e.spent[edits].Add(int64(work))
	if spent <= cost || spent-int64(work) > cost {
		return
	}
	if copies := e.copies.Load() + int64(edits+1); copies <= mostCopies || copies*size <= spareBytes {
		_ = e.build(context.Background(), edits) // fails only if cancelled
	}
}

func (e *wordEngine) Sections(s *search.Sections) {
	e.words.Sections(s)
	for edits := range e.tables {
		old := e.tables[edits].Load()
		t := old
		if t == nil {
			t = new(wordTables)
		}
		t.Sections(s)
		if len(t.groups) == 0 {
			t = nil
		}
		e.tables[edits].CompareAndSwap(old, t)
	}
}

func (e *wordEngine) NewWalker() search.Walker[string] {
	return &wordWalker{wordEngine: e, probe: e.words.NewProbe(e.metric)}
}
