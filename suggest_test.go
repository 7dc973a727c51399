package fuzzy_test

import (
	"fmt"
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
