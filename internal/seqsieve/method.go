package seqsieve

import (
	"context"

	"github.com/fuzzy/fuzzy/search"
)

// Build implements [search.Method].
func (r Rule) Build(ctx context.Context, items []string, threads int) (search.Engine[string], error) {
	index, err := Build(ctx, NewSet(items), threads)
	if err != nil {
		return nil, err
	}
	return engine{index, r}, nil
}

// Scan is the method that verifies every target, in lanes.
type Scan struct{ Rule Rule }

// Build implements [search.Method].
func (s Scan) Build(_ context.Context, items []string, _ int) (search.Engine[string], error) {
	return engine{Unindexed(NewSet(items)), s.Rule}, nil
}

type engine struct {
	*Index
	rule Rule
}

func (e engine) NewWalker() search.Walker[string] { return &walker{finder: e.NewFinder(e.rule)} }

type walker struct {
	finder    *Finder
	collector *search.Collector
	admits    func(target int32) bool
}

func (w *walker) Walk(query string, c *search.Collector) error {
	if w.collector != c {
		w.collector, w.admits = c, c.Admits
	}
	w.finder.Verified = 0
	for _, hit := range w.finder.Find(query, WholeEdits(c.Limit()), c.Count(), w.admits) {
		c.Offer(int32(hit.Target), float64(hit.Edits))
	}
	c.Spend(w.finder.Verified)
	return nil
}
