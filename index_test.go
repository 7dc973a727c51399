package fuzzy_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

func texts(matches []fuzzy.Match) []string {
	var all []string
	for _, m := range matches {
		all = append(all, m.Text)
	}
	return all
}

func TestDistanceCountsCodePoints(t *testing.T) {
	for _, pair := range [][2]string{{"кот", "коты"}, {"🦄", "x"}, {"\xff", "\xfe"}} {
		if got := fuzzy.Distance(pair[0], pair[1]); got != 1 {
			t.Errorf("%q: got %d, want 1", pair, got)
		}
		if got := fuzzy.NewIndex(pair[:1]).Nearest(pair[1], 1); len(got) != 1 || got[0].Distance != 1 {
			t.Errorf("%q in an index: got %v", pair, got)
		}
	}
}

func TestEveryEngineGivesTheSameAnswers(t *testing.T) {
	entries := []string{"abc", "ca", "", "ACGT", "Über", "uber", "ac", "cab", "bca", "über", "ca"}
	for metric := metrics.Levenshtein; metric <= metrics.Hamming; metric++ {
		fold := metrics.Fold{Case: true}
		for _, engine := range fuzzy.IndexNames() {
			if engine == "sieve" && !(sieve.Words{Metric: metric}).Serves() {
				continue
			}
			index, err := fuzzy.Build(t.Context(), entries, fuzzy.Options{Metric: metric, Fold: fold, Index: engine})
			if err != nil {
				t.Fatalf("%v by %s: %v", metric, engine, err)
			}
			for _, query := range entries {
				for edits := range 4 {
					var want []string
					for distance := range edits + 1 {
						for _, entry := range entries {
							if metric.Distance(fold.Apply(query), fold.Apply(entry)) == distance {
								want = append(want, entry)
							}
						}
					}
					if got := texts(index.Within(query, edits)); !slices.Equal(got, want) {
						t.Fatalf("%v by %s, %q within %d: got %q, want %q", metric, engine, query, edits, got, want)
					}
				}
			}
		}
	}
}

func TestEveryOneOfManyEqualEntriesIsFound(t *testing.T) {
	entries := slices.Repeat([]string{"same"}, 27000)
	for _, engine := range []string{"auto", "scan", "sieve", "fst", "bk", "vp"} {
		index, err := fuzzy.Build(t.Context(), entries, fuzzy.Options{Index: engine, Queries: 1000, Limits: search.Within(1)})
		if err != nil {
			t.Fatal(err)
		}
		if got := index.Within("some", 1); len(got) != len(entries) || got[26999].ID != 26999 {
			t.Errorf("%s found %d", engine, len(got))
		}
	}
}

func TestTheEmptyEntryIsAsFarAsTheQueryIsLong(t *testing.T) {
	index := fuzzy.NewIndex([]string{""})
	if near, far := index.Within("ACGT", 1), index.Within("ACGT", 4); len(near) != 0 || len(far) != 1 {
		t.Errorf("within 1: %v; within 4: %v", near, far)
	}
}

func Example() {
	index := fuzzy.NewIndex([]string{"receive", "relieve", "recipe", "deceive"})
	for _, m := range index.Within("recieve", 2) {
		fmt.Println(m.Text, m.Distance)
	}
	// Output:
	// relieve 1
	// receive 2
	// recipe 2
}

func ExampleBuild() {
	names := []string{"Gabriel García Márquez", "Isabel Allende", "Jorge Luis Borges"}
	index, err := fuzzy.Build(context.Background(), names, fuzzy.Options{
		Metric: metrics.TokenSort,
		Fold:   metrics.Fold{Case: true, Accents: true},
	})
	if err != nil {
		panic(err)
	}
	for _, m := range index.AtLeast("garcia marques gabriel", 0.9) {
		fmt.Printf("%s %.2f\n", m.Text, m.Score())
	}
	// Output: Gabriel García Márquez 0.95
}

func ExampleIndex_changes() {
	index := fuzzy.NewIndex([]string{"colour", "cooler"})
	id, _ := index.Add(context.Background(), "color")
	index.Remove(0)
	best := index.Nearest("colour", 1)[0]
	fmt.Println(best.Text, best.ID == id)
	// Output: color true
}
