package seqsieve

import (
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/reference"
	"github.com/fuzzy/fuzzy/search"
)

// families returns distinct sequences of many lengths, most with close relatives.
func families(seed uint64) []string {
	made := corpora.NewSequencer(seed)
	var all []string
	for _, short := range reference.Every([]byte("AC"), 5) {
		all = append(all, string(short))
	}
	for _, length := range []int{9, 16, 18, 48, 70} {
		all = append(all, letters(made.Reads(made.Species(3, length, 0.2), 60, 0, 1.5/float64(length)))...)
		all = append(all, minus(all[len(all)-1]), strings.Replace(all[len(all)-2], "G", "N", 1))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestTagsEqualTheScan(t *testing.T) {
	// Copies that match nothing make the index choose keys of more segments.
	for _, padding := range []int{0, 3000, 60000} {
		queries := families(uint64(padding))
		items := slices.Clone(queries)
		made := corpora.NewSequencer(9)
		for range padding {
			items = append(items, made.Bases(12))
		}
		for edits := range 5 {
			rule := Rule{Global: true, Hamming: (edits+padding/3000)%3 == 2, BothStrands: edits == 1}
			tags, err := search.Build(t.Context(), items, Tags{rule, edits}, search.Options{})
			scan, _ := search.Build(t.Context(), queries, search.Scan(rule.Measure()), search.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for i, query := range queries {
				if testing.Short() && i%4 > 0 {
					continue
				}
				limits := search.Limits{Distance: float64(edits - i%5/4), Filter: func(id int) bool { return id < len(queries) }}
				got, _ := tags.Search(nil, query, limits)
				if want, _ := scan.Search(nil, query, limits); !slices.Equal(got, want) {
					t.Fatalf("%+v, %d edits, %d items, %q: got %v, want %v", rule, edits, len(items), query, got, want)
				}
			}
		}
	}
}

func TestTagsGiveWayToSeedsOnASharedAdapter(t *testing.T) {
	made := corpora.NewSequencer(1)
	items := make([]string, 3000)
	for i := range items {
		items[i] = "AGATCGGAAGAGCACACGTCTGAACTC" + made.Bases(12)
	}
	built, err := Tags{Rule{Global: true}, 1}.Build(t.Context(), items, 1)
	if _, bySeeds := built.(engine); err != nil || !bySeeds {
		t.Errorf("got %T, %v", built, err)
	}
}

func TestOneEditApartFindsEveryPair(t *testing.T) {
	items, linked := families(1), map[[2]int]bool{}
	if err := oneEditApart(t.Context(), items, 1, func(a, b int) { linked[[2]int{min(a, b), max(a, b)}] = true }); err != nil {
		t.Fatal(err)
	}
	for b := range items {
		for a := range b {
			want := abs(len(items[a])-len(items[b])) <= 1 && plainEdits(Rule{Global: true}, items[a], items[b]) == 1
			if linked[[2]int{a, b}] != want {
				t.Fatalf("%q and %q: want %v", items[a], items[b], want)
			}
		}
	}
}
