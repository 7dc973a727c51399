package fuzzy

import (
	"context"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/search"
)

// A keyedMethod gives an engine the keys of entries and queries, such as their
// folded text, while the index around it keeps them as they were given.
type keyedMethod struct {
	search.Method[string]
	key func(string) string
}

func (m keyedMethod) Build(ctx context.Context, entries []string, threads int) (search.Engine[string], error) {
	keys := make([]string, len(entries))
	if err := parallel.For(ctx, len(entries), threads, func(run *parallel.Run) error {
		for i := range run.All {
			keys[i] = m.key(entries[i])
		}
		return nil
	}); err != nil {
		return nil, err
	}
	engine, err := m.Method.Build(ctx, keys, threads)
	return keyedEngine{engine, m.key}, err
}

type keyedEngine struct {
	search.Engine[string]
	key func(string) string
}

func (e keyedEngine) NewWalker() search.Walker[string] {
	return &keyedWalker{Walker: e.Engine.NewWalker(), key: e.key}
}

type keyedWalker struct {
	search.Walker[string]
	key            func(string) string
	expected, keys []string
	next           int
}

func (w *keyedWalker) Expect(queries []string, l search.Limits) {
	if expecter, ok := w.Walker.(search.Expecter[string]); ok {
		w.expected, w.keys, w.next = append(w.expected[:0], queries...), w.keys[:0], 0
		for _, query := range queries {
			w.keys = append(w.keys, w.key(query))
		}
		expecter.Expect(w.keys, l)
	}
}

func (w *keyedWalker) Walk(query string, c *search.Collector) error {
	if w.next < len(w.expected) && w.expected[w.next] == query {
		w.next++
		return w.Walker.Walk(w.keys[w.next-1], c)
	}
	return w.Walker.Walk(w.key(query), c)
}
