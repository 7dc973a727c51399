package fuzzy_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy"
)

func TestSuggestAndComplete(t *testing.T) {
	s := fuzzy.NewSuggester([]fuzzy.Entry{
		{Text: "ten", Weight: 5}, {Text: "tea", Weight: 9}, {Text: "the", Weight: 100}, {Text: "Yorkshire", Weight: 2}, {Text: "New York", Weight: 8}, {Text: "york and york", Weight: 7},
		{Text: "São Paulo", Weight: 3}, {Text: "Saint-Étienne", Weight: 1}, {Text: "北京大学", Weight: 1}, {Text: "internationalisation", Weight: 1}, {Text: "hi", Weight: 1},
	})
	for _, c := range []struct {
		ask   func(string, int) []fuzzy.Match
		query string
		n     int
		want  []string
	}{
		{s.Suggest, "teh", 5, []string{"the", "tea", "ten"}},
		{s.Suggest, "TEN", 2, []string{"ten", "tea"}},
		{s.Suggest, " sao  pualo", 5, []string{"São Paulo"}},
		{s.Suggest, "intrenashionalisation", 5, []string{"internationalisation"}},
		{s.Suggest, "xqzvkw", 5, nil},
		{s.Suggest, "ho", 5, nil},
		{s.Suggest, "", 5, nil},
		{s.Suggest, "the", 0, nil},
		{s.Complete, "york", 3, []string{"New York", "york and york", "Yorkshire"}},
		{s.Complete, "yrok", 1, []string{"New York"}},
		{s.Complete, "new y", 5, []string{"New York"}},
		{s.Complete, "etie", 5, []string{"Saint-Étienne"}},
		{s.Complete, "大学", 5, []string{"北京大学"}},
		{s.Complete, "ork", 5, nil},
		{s.Complete, "", 2, []string{"the", "tea"}},
	} {
		if got := texts(c.ask(c.query, c.n)); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.query, got, c.want)
		}
	}
}

func TestAChangedSuggesterEqualsAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string { return fmt.Sprintf("%o %o", random.IntN(600), random.IntN(64)) }
	var all []fuzzy.Entry
	var live []int
	s := fuzzy.NewSuggester(nil)
	for range 40 {
		first := len(all)
		for range 1 + random.IntN(12) {
			live, all = append(live, len(all)), append(all, fuzzy.Entry{Text: text(), Weight: float64(random.IntN(4))})
		}
		if id, err := s.Add(t.Context(), all[first:]...); id != first || err != nil {
			t.Fatalf("Add gave id %d and error %v, want id %d", id, err, first)
		}
		at := random.IntN(len(live))
		if !s.Remove(live[at]) || s.Remove(live[at]) || s.Len() != len(live)-1 {
			t.Fatalf("entry %d was not removed exactly once", live[at])
		}
		live = slices.Delete(live, at, at+1)
		var left []fuzzy.Entry
		for _, id := range live {
			left = append(left, all[id])
		}
		fresh, query := fuzzy.NewSuggester(left), text()
		start := query[:random.IntN(len(query))]
		want := append(fresh.Suggest(query, 4), fresh.Complete(start, 4)...)
		for i := range want {
			want[i].ID = live[want[i].ID]
		}
		if got := append(s.Suggest(query, 4), s.Complete(start, 4)...); !slices.Equal(got, want) {
			t.Fatalf("%q and %q: got %v, want %v", query, start, got, want)
		}
	}
}

func ExampleSuggester() {
	places := fuzzy.NewSuggester([]fuzzy.Entry{
		{Text: "Yorktown", Weight: 1}, {Text: "New York", Weight: 8000}, {Text: "Zürich", Weight: 400},
	})
	fmt.Println(places.Suggest("zurihc", 1)[0].Text)
	for _, m := range places.Complete("york", 5) {
		fmt.Println(m.Text)
	}
	// Output:
	// Zürich
	// New York
	// Yorktown
}
