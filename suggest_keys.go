package fuzzy

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/fuzzy/fuzzy/fst"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

// A suggestion is an item of a [Suggester]'s index: an entry, or a query with
// the keys to look in and the number of entries that it wants.
type suggestion struct {
	Entry
	keys  keyKind
	count int
}

func suggestions(entries []Entry) []suggestion {
	items := make([]suggestion, len(entries))
	for i, entry := range entries {
		items[i].Entry = entry
	}
	return items
}

type keyKind uint8

const (
	wholeKeys keyKind = iota // an entry's text
	tailKeys                 // and its text from each later word on
	keyKinds
)

// A suggestMethod indexes each kind of key when a query first needs it. From then
// on it does so at once, so that no query waits for an addition.
type suggestMethod struct{ needed [keyKinds]atomic.Bool }

func (m *suggestMethod) Build(_ context.Context, items []suggestion, _ int) (search.Engine[suggestion], error) {
	e := new(suggestEngine)
	for kind := range keyKinds {
		e.keys[kind] = sync.OnceValue(func() keyIndex {
			m.needed[kind].Store(true)
			return newKeyIndex(kind, items)
		})
		if m.needed[kind].Load() {
			e.keys[kind]()
		}
	}
	return e, nil
}

// A keyIndex holds keys heaviest first, so that the lowest id wins a tie.
type keyIndex struct {
	index   *search.Index[string]
	entries []int32 // of each key
}

func newKeyIndex(kind keyKind, items []suggestion) keyIndex {
	order := make([]int32, len(items))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(items[b].Weight, items[a].Weight), cmp.Compare(a, b))
	})
	var keys []string
	var entries []int32
	for _, i := range order {
		if keys = append(keys, plain(items[i].Text)); kind == tailKeys {
			keys = appendTails(keys, keys[len(keys)-1])
		}
		for len(entries) < len(keys) {
			entries = append(entries, i)
		}
	}
	var method search.Method[string] = sieve.Words{Metric: metrics.OSA}
	if kind == tailKeys {
		method = fst.Prefixes{Metric: metrics.OSA}
	}
	index, err := search.Build(context.Background(), keys, method, search.Options{})
	if err != nil {
		panic(err) // more than search.MaxItems keys
	}
	return keyIndex{index, entries}
}

// mostTails bounds the keys of one entry, whose bytes grow with their square.
const mostTails = 32

// appendTails appends text from each word after the first on.
func appendTails(keys []string, text string) []string {
	most, inWord := len(keys)+mostTails-1, false
	for at, r := range text {
		wasInWord := inWord
		inWord = unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
		// Chinese and Japanese put no spaces between words.
		if at > 0 && inWord && (!wasInWord || unicode.Is(unicode.Han, r)) && len(keys) < most {
			keys = append(keys, text[at:])
		}
	}
	return keys
}

type suggestEngine struct{ keys [keyKinds]func() keyIndex }

func (e *suggestEngine) Sections(s *search.Sections) { s.Opaque() }

func (e *suggestEngine) NewWalker() search.Walker[suggestion] {
	return &suggestWalker{suggestEngine: e, offered: map[int32]bool{}}
}

type suggestWalker struct {
	*suggestEngine
	found   []search.Neighbor
	offered map[int32]bool
}

// Walk offers only the query's count of entries: the nearest, then the heaviest.
func (w *suggestWalker) Walk(query suggestion, c *search.Collector) (err error) {
	keys := w.keys[query.keys]()
	l := search.Within(c.Limit()).Best(min(query.count, len(keys.entries)))
	l.Filter = func(key int) bool { return c.Admits(keys.entries[key]) }
	// One entry may match by several keys, so as many keys may not be enough.
	for clear(w.offered); l.Count > 0 && len(w.offered) < query.count; l.Count *= 4 {
		if w.found, err = keys.index.Search(w.found[:0], query.Text, l); err != nil {
			return err
		}
		for _, key := range w.found {
			if entry := keys.entries[key.ID]; !w.offered[entry] && len(w.offered) < query.count {
				w.offered[entry] = true
				c.Offer(entry, key.Distance)
			}
		}
		if len(w.found) < l.Count {
			break
		}
	}
	return nil
}
