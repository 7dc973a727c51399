// Package fst indexes strings in a finite-state transducer, which shares both
// their beginnings and their endings. It is the smallest index of a word list,
// and the one that finds entries by their prefix.
//
// A search walks the transducer as a trie, fills a row of the edit table for
// each letter, and turns back where a whole row is past the limit.
//
// Oflazer, "Error-tolerant finite-state recognition with applications to
// morphological analysis and spelling correction", 1996.
package fst

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/vellum"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Transducer is a [search.Method] for strings under an edit distance.
type Transducer struct {
	Metric metrics.Edit
	// Prefix measures to each entry's closest prefix, as [metrics.Prefix] does.
	Prefix bool
}

// Build implements [search.Method].
func (t Transducer) Build(ctx context.Context, items []string, _ int) (search.Engine[string], error) {
	return t.build(ctx, items)
}

func (t Transducer) build(ctx context.Context, items []string) (*engine, error) {
	type entry struct {
		key      string
		position int32
	}
	e := &engine{Transducer: t, order: make([]int32, len(items))}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{keyOf(item), int32(i)}
		e.longest = max(e.longest, int64(len(item)))
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })

	var data bytes.Buffer
	// The registry finds shared endings, and need not outgrow the list.
	builder, err := vellum.New(&data, &vellum.BuilderOpts{Encoder: 1, RegistryTableSize: min(len(items)+1, 50000), RegistryMRUSize: 2})
	if err != nil {
		return nil, err
	}
	var key []byte
	for slot, entry := range entries {
		e.order[slot] = entry.position
		if slot > 0 && entry.key == entries[slot-1].key {
			continue
		}
		key = append(key[:0], entry.key...)
		if err := errors.Join(ctx.Err(), builder.Insert(key, uint64(len(e.starts)))); err != nil {
			return nil, err
		}
		e.starts = append(e.starts, int32(slot))
	}
	if err := builder.Close(); err != nil {
		return nil, err
	}
	if e.starts = append(e.starts, int32(len(items))); len(e.starts) > len(items) {
		e.starts = nil
	}
	e.data = slices.Clip(data.Bytes())
	e.load = sync.OnceValues(func() (*vellum.FST, error) { return vellum.Load(e.data) })
	return e, nil
}

// An engine maps each distinct key to its rank, so that the keys under a prefix
// are a run of slots.
type engine struct {
	Transducer
	data    []byte
	order   []int32 // the positions of the items, by key
	starts  []int32 // the first slot of each rank; empty if no key repeats
	longest int64   // in bytes

	load func() (*vellum.FST, error) // waits for a saved engine's data
}

func (e *engine) Sections(s *search.Sections) {
	search.Section(s, &e.data)
	search.Section(s, &e.order)
	search.Section(s, &e.starts)
	search.Value(s, &e.longest)
}

func (e *engine) firstSlot(rank uint64) int32 {
	if len(e.starts) == 0 {
		return int32(rank)
	}
	return e.starts[rank]
}
