package metrics

import (
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// Traits reports that no score is a metric. Scan with it: see [search.Scan].
func (Score) Traits() search.Traits { return search.Traits{} }

// Arrange orders items by length, as the score sees them.
func (s Score) Arrange(items []string) []int32 {
	if !s.byTokens() {
		return byLength(items, edit.CountLetters)
	}
	sorted, distinct := tokenForms(items)
	keys := [][]string{distinct, sorted, items} // the last counts most
	switch s {
	case TokenSort:
		return byLength(sorted, edit.CountLetters)
	case TokenSet:
		return byLength(distinct, edit.CountLetters)
	}
	order := byLength(keys[0], edit.CountLetters)
	for _, key := range keys[1:] {
		order = search.Reorder(order, byLength(order, func(item int32) int { return edit.CountLetters(key[item]) }))
	}
	return order
}

// tokenForms returns each item with its tokens sorted, and without repeats too.
func tokenForms(items []string) (sorted, distinct []string) {
	sorted, distinct = make([]string, len(items)), make([]string, len(items))
	var t tokens
	for i, item := range items {
		if t.reset(item); t.sorted != item {
			item = strings.Clone(t.sorted)
		}
		sorted[i], distinct[i] = item, item
		if t.repeats {
			distinct[i] = strings.Join(t.distinct, " ")
		}
	}
	return sorted, distinct
}

// Pack lays out items for an index. The distance of an item is minus its
// score: see [search.AtLeast] and [search.Neighbor.Score].
func (s Score) Pack(items []string) search.Store[string] {
	store := &scoreStore{score: s}
	if !s.byTokens() {
		store.plain = newSheet(items)
		return store
	}
	sorted, distinct := tokenForms(items)
	switch s {
	case TokenSort:
		store.plain = newSheet(sorted)
		return store
	case TokenSet:
		items, sorted = distinct, distinct
	}
	store.plain = newSheet(items)
	store.sorted = store.plain.or(sorted)
	store.distinct = store.sorted.or(distinct)
	store.holders = findHolders(distinct)
	return store
}

// or returns a sheet of texts, which is s if it holds the same.
func (s *sheet) or(texts []string) *sheet {
	if slices.Equal(s.texts, texts) {
		return s
	}
	return newSheet(texts)
}

// A scoreStore holds each form of the items that its score compares.
type scoreStore struct {
	score Score
	// plain is the items as they are, or in the one form that a token score
	// sees. Only TokenSet and Weighted have the others.
	plain, sorted, distinct *sheet
	holders                 holders
}

func (s *scoreStore) Sections(sections *search.Sections) { sections.Opaque() }

func (s *scoreStore) NewProbe() search.Probe[string] {
	p := &scoreProbe{store: s, single: s.score.Prepare(""), sweeper: lanes.NewSweeper(kernels.Active())}
	p.plain.sheet, p.sorted.sheet, p.distinct.sheet = s.plain, s.sorted, s.distinct
	return p
}

// holders list the slots that hold each token.
type holders struct {
	numbers map[string]int32
	ends    []int // of each token's slots
	slots   []int32
}

func findHolders(distinct []string) holders {
	h := holders{numbers: make(map[string]int32, len(distinct))}
	var numbers, slots []int32
	for slot, text := range distinct {
		for token := range strings.SplitSeq(text, " ") {
			number, known := h.numbers[token]
			if !known {
				number = int32(len(h.ends))
				h.numbers[token], h.ends = number, append(h.ends, 0)
			}
			h.ends[number]++
			numbers, slots = append(numbers, number), append(slots, int32(slot))
		}
	}
	start := 0
	for number, count := range h.ends {
		h.ends[number], start = start, start+count
	}
	h.slots = make([]int32, len(slots))
	for i, number := range numbers {
		h.slots[h.ends[number]] = slots[i]
		h.ends[number]++
	}
	return h
}

// of returns the slots that hold token, in order.
func (h *holders) of(token string) []int32 {
	number, known := h.numbers[token]
	if !known {
		return nil
	}
	if number == 0 {
		return h.slots[:h.ends[0]]
	}
	return h.slots[h.ends[number-1]:h.ends[number]]
}
