package fuzzy

import (
	"context"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A foldedMethod folds entries and queries on their way to an engine, so that
// the index around it keeps them as they were given.
type foldedMethod struct {
	search.Method[string]
	fold metrics.Fold
}

func (m foldedMethod) Build(ctx context.Context, entries []string, threads int) (search.Engine[string], error) {
	engine, err := m.Method.Build(ctx, m.fold.ApplyAll(entries), threads)
	return foldedEngine{engine, m.fold}, err
}

type foldedEngine struct {
	search.Engine[string]
	fold metrics.Fold
}

func (e foldedEngine) NewWalker() search.Walker[string] {
	return &foldedWalker{Walker: e.Engine.NewWalker(), fold: e.fold}
}

type foldedWalker struct {
	search.Walker[string]
	fold             metrics.Fold
	expected, folded []string
	next             int
}

func (w *foldedWalker) Expect(queries []string, l search.Limits) {
	if expecter, ok := w.Walker.(search.Expecter[string]); ok {
		w.expected, w.folded, w.next = append(w.expected[:0], queries...), w.folded[:0], 0
		for _, query := range queries {
			w.folded = append(w.folded, w.fold.Apply(query))
		}
		expecter.Expect(w.folded, l)
	}
}

func (w *foldedWalker) Walk(query string, c *search.Collector) error {
	if w.next < len(w.expected) && w.expected[w.next] == query {
		w.next++
		return w.Walker.Walk(w.folded[w.next-1], c)
	}
	return w.Walker.Walk(w.fold.Apply(query), c)
}
