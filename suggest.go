package fuzzy

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// An Entry is something to suggest.
type Entry struct {
	Text string
	// Weight, such as how often it is chosen, puts it ahead of lighter entries
	// that are as close. Equal weights keep the order of the ids.
	Weight float64
}

// A Suggester answers "did you mean" and completes what people type, with no
// tuning: a swap is one edit, case, accents and extra spaces are ignored, and
// longer queries may have more slips. Any number of goroutines may use it, also
// while others add and remove entries.
type Suggester struct{ index *search.Index[suggestion] }

// NewSuggester returns a suggester of entries, whose ids are their positions.
// The first call of Suggest and of Complete each builds the index that it needs.
func NewSuggester(entries []Entry) *Suggester {
	index, err := search.Build(context.Background(), suggestions(entries), new(suggestMethod), search.Options{})
	if err != nil {
		panic(err) // more than search.MaxItems entries
	}
	return &Suggester{index}
}

// Add adds entries and returns the id of the first; the others follow it. To
// change an entry's weight, remove it and add it again.
func (s *Suggester) Add(ctx context.Context, entries ...Entry) (firstID int, err error) {
	return s.index.Add(ctx, suggestions(entries)...)
}

// Remove takes out the entry with the given id, and reports whether it was
// there. Other entries keep their ids.
func (s *Suggester) Remove(id int) bool { return s.index.Remove(id) }

// Len returns the number of entries.
func (s *Suggester) Len() int { return s.index.Len() }

// Suggest returns at most n entries that query may be a slip for: the nearest
// first, then the heaviest. It allows one edit from 3 letters on, two from 6,
// and three from 12.
func (s *Suggester) Suggest(query string, n int) []Match {
	return s.find(wholeKeys, query, n, 3, 6, 12)
}

// Complete returns at most n entries that start with query, or have a word
// that does, in the order of [Suggester.Suggest]. It allows one edit from 4
// letters on, and two from 8. The empty query gives the heaviest entries.
func (s *Suggester) Complete(query string, n int) []Match {
	return s.find(tailKeys, query, n, 4, 8)
}

// find allows an edit for each of the lengths that the query reaches.
func (s *Suggester) find(keys keyKind, query string, n int, lengths ...int) []Match {
	query = plain(query)
	edits, _ := slices.BinarySearch(lengths, utf8.RuneCountInString(query)+1)
	// Each part of the index gives its own best n.
	found, _ := s.index.Search(nil, suggestion{Entry{Text: query}, keys, n}, search.Within(float64(edits)))
	type weighed struct {
		Match
		weight float64
	}
	best := make([]weighed, 0, len(found))
	for _, neighbor := range found {
		if entry, ok := s.index.Item(neighbor.ID); ok {
			best = append(best, weighed{Match{entry.Text, neighbor}, entry.Weight})
		}
	}
	slices.SortStableFunc(best, func(a, b weighed) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(b.weight, a.weight))
	})
	var matches []Match
	for _, b := range best[:min(len(best), max(n, 0))] {
		matches = append(matches, b.Match)
	}
	return matches
}

// plain returns text as it is compared.
func plain(text string) string {
	return strings.Join(strings.Fields(metrics.Fold{Case: true, Accents: true}.Apply(text)), " ")
}
