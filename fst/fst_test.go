package fst_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/fst"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

func TestConforms(t *testing.T) {
	for name, letters := range map[string][]string{"ascii": {"a", "b", "c"}, "odd": {"\x00", "é", "è", "🦄", "\xff", "\xc3"}} {
		random := rand.New(rand.NewPCG(1, 2))
		words := make([]string, 220)
		for i := range words {
			for range random.IntN(9) {
				words[i] += letters[random.IntN(len(letters))]
			}
		}
		for metric := metrics.Levenshtein; metric <= metrics.LCS; metric++ {
			for prefix, measure := range map[bool]search.Measure[string]{false: metric, true: metrics.Prefix{Edit: metric}} {
				if testing.Short() && metric > metrics.Damerau {
					continue
				}
				t.Run(fmt.Sprint(name, "/", metric, "/prefix=", prefix), func(t *testing.T) {
					searchtest.Run(t, fst.Transducer{Metric: metric, Prefix: prefix}, measure, words[20:], words[:20])
				})
			}
			t.Run(fmt.Sprint(name, "/", metric, "/scan"), func(t *testing.T) {
				searchtest.Run(t, fst.Prefixes{Metric: metric, Prepare: true}, metrics.Prefix{Edit: metric}, words[20:], words[:20])
			})
		}
	}
}

func TestPrefixesWalkLongListsAndScanTheRest(t *testing.T) {
	random, words := rand.New(rand.NewPCG(3, 4)), make([]string, 5000)
	for i := range words {
		words[i] = fmt.Sprint(random.IntN(1e7))
	}
	// Entries and queries past what the lanes hold.
	words[1], words[2] = strings.Repeat("12", 100), strings.Repeat("12", 70)+"3"+strings.Repeat("12", 30)
	queries := append(words[:6:6], "", "1", "999", "abc", strings.Repeat("12", 80))
	for _, metric := range []metrics.Edit{metrics.Levenshtein, metrics.Damerau, metrics.LCS} {
		index, _ := search.Build(t.Context(), words, fst.Prefixes{Metric: metric, Queries: 1e6}, search.Options{})
		scanning := index.Bytes()
		prefix := metrics.Prefix{Edit: metric}
		truth, _ := search.Build(t.Context(), words, search.Scan(search.Func(func(a, b string) float64 { return float64(prefix.Distance(a, b)) })), search.Options{})
		for _, query := range queries {
			all, _ := truth.Search(nil, query, search.Nearest(len(words)))
			for _, l := range []search.Limits{search.Within(0), search.Within(1), search.Nearest(1), search.Nearest(70)} {
				want := slices.DeleteFunc(slices.Clone(all[:cmp.Or(l.Count, len(all))]), func(n search.Neighbor) bool { return n.Distance > l.Distance })
				if got, _ := index.Search(nil, query, l); !slices.Equal(got, want) {
					t.Fatalf("%v, %q with %+v: got %v, want %v", metric, query, l, got, want)
				}
			}
		}
		if index.Bytes() == scanning {
			t.Errorf("%v: no transducer was built", metric)
		}
	}
}

func Example() {
	cities := []string{"amsterdam", "ankara", "antwerp", "athens"}
	index, err := search.Build(context.Background(), cities, fst.Transducer{Prefix: true}, search.Options{})
	if err != nil {
		panic(err)
	}
	found, _ := index.Search(nil, "antv", search.Within(1))
	for _, n := range found {
		fmt.Println(cities[n.ID], n.Distance)
	}
	// Output: antwerp 1
}
