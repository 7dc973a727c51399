package lexicon

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func TestScanEqualsBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() (w string) {
		for range random.IntN(9) {
			w += []string{"a", "b", "c", "é", "я", "}"}[random.IntN(6)] // } shares the planes of a
		}
		return w
	}
	words := []string{strings.Repeat("a", 100)}
	for range 3000 {
		words = append(words, word())
	}
	index, err := search.Build(t.Context(), words, new(scan), search.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for round := range 400 {
		query, edits := word(), round%4
		var want []search.Neighbor
		for id, w := range words {
			if distance, ok := metrics.OSA.Within(query, w, edits); ok {
				want = append(want, search.Neighbor{ID: id, Distance: float64(distance)})
			}
		}
		got, err := index.Search(nil, query, search.Within(float64(edits)))
		if search.SortByID(got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q within %d: got %v (%v), want %v", query, edits, got, err, want)
		}
	}
}

func TestLargeLexiconIsSievedAndSaved(t *testing.T) {
	var source Source
	for i := range 12 {
		source.Entries = append(source.Entries, Entry{Text: strings.Repeat(string(rune('a'+i)), mostScanned/10), Count: 1})
	}
	source.Entries = append(source.Entries, Entry{Text: "word", Count: 1})
	built, err := Build(t.Context(), source, 1)
	if err != nil {
		t.Fatal(err)
	}
	var saved bytes.Buffer
	if err := built.Save(&saved); err != nil {
		t.Fatal(err)
	}
	f, err := search.OpenBytes("saved", saved.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	x, err := Open(f, 1)
	if err != nil {
		t.Fatal(err)
	}
	if found, err := x.Common.Search(nil, "wrod", search.Within(1)); !x.sieved || len(found) != 1 || x.Key(found[0].ID) != "word" {
		t.Errorf("sieved is %v, and it found %v (%v)", x.sieved, found, err)
	}
}
