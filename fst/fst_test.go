package fst_test

import (
	"context"
	"fmt"
	"math/rand/v2"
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
