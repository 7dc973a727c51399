package fuzzy

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/fst"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

// An Entry is something to suggest.
type Entry struct {
	Text string
	// Weight, such as how often it is chosen, puts it ahead of lighter entries
	// that are as close. Equal weights keep the order of the list.
	Weight float64
}

// A Suggester answers "did you mean" and completes what people type, with no
// tuning: a swap is one edit, case, accents and extra spaces are ignored, and
// longer queries may have more slips. Any number of goroutines may use it. Its
// entries never change.
type Suggester struct {
	entries []Entry
	// Keys are indexed heaviest first, so that the lowest id wins a tie.
	whole func() keyIndex
	tails func() keyIndex
}

// A keyIndex holds some keys for each entry.
type keyIndex struct {
	index   *search.Index[string]
	entries []int32 // of each key
}

// NewSuggester returns a suggester of entries, whose ids are their positions.
// It keeps the slice, so the caller must not change it afterwards. The first
// call of Suggest and of Complete each builds the index that it needs.
func NewSuggester(entries []Entry) *Suggester {
	s := &Suggester{entries: entries}
	s.whole = sync.OnceValue(func() keyIndex {
		return s.index(sieve.Words{Metric: metrics.OSA}, func(keys []string, text string) []string { return append(keys, text) })
	})
	s.tails = sync.OnceValue(func() keyIndex {
		return s.index(fst.Transducer{Metric: metrics.OSA, Prefix: true}, appendTails)
	})
	return s
}

// Suggest returns at most n entries that query may be a slip for: the nearest
// first, then the heaviest. It allows one edit from 3 letters on, two from 6,
// and three from 12.
func (s *Suggester) Suggest(query string, n int) []Match {
	return s.find(s.whole(), query, n, 3, 6, 12)
}

// Complete returns at most n entries that start with query, or have a word
// that does, in the order of [Suggester.Suggest]. It allows one edit from 4
// letters on, and two from 8. The empty query gives the heaviest entries.
func (s *Suggester) Complete(query string, n int) []Match {
	return s.find(s.tails(), query, n, 4, 8)
}

// plain returns text as it is compared.
func plain(text string) string {
	return strings.Join(strings.Fields(metrics.Fold{Case: true, Accents: true}.Apply(text)), " ")
}

// mostTails bounds the keys of one entry, whose bytes grow with their square.
const mostTails = 32

// appendTails appends text from its start, and from each later word on.
func appendTails(keys []string, text string) []string {
	keys = append(keys, text)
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

func (s *Suggester) index(method search.Method[string], appendKeys func(keys []string, text string) []string) keyIndex {
	order := make([]int32, len(s.entries))
	for id := range order {
		order[id] = int32(id)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(s.entries[b].Weight, s.entries[a].Weight), cmp.Compare(a, b))
	})
	var keys []string
	var entries []int32
	for _, id := range order {
		keys = appendKeys(keys, plain(s.entries[id].Text))
		for len(entries) < len(keys) {
			entries = append(entries, id)
		}
	}
	index, err := search.Build(context.Background(), keys, method, search.Options{})
	if err != nil {
		panic(err) // more than search.MaxItems keys
	}
	return keyIndex{index, entries}
}

// find allows an edit for each of the lengths that the query reaches.
func (s *Suggester) find(keys keyIndex, query string, n int, lengths ...int) []Match {
	query = plain(query)
	edits, _ := slices.BinarySearch(lengths, utf8.RuneCountInString(query)+1)
	n = min(n, len(s.entries))
	var matches []Match
	var found []search.Neighbor
	// One entry may match by several keys, so n keys may not be enough.
	for count := n; len(matches) < n; count *= 4 {
		found, _ = keys.index.Search(found[:0], query, search.Within(float64(edits)).Best(count))
		seen := make(map[int32]bool, len(found))
		matches = matches[:0]
		for _, key := range found {
			if id := keys.entries[key.ID]; !seen[id] && len(matches) < n {
				seen[id] = true
				matches = append(matches, Match{s.entries[id].Text, search.Neighbor{ID: int(id), Distance: key.Distance}})
			}
		}
		if len(found) < count {
			break
		}
	}
	return matches
}
