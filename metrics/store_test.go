package metrics

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

// A measureCase is a measure and its one-pair form, which other tests check.
type measureCase struct {
	name     string
	measure  search.Measure[string]
	distance func(a, b string) float64
}

func measureCases() []measureCase {
	var cases []measureCase
	add := func(name string, d normalizable[string]) {
		cases = append(cases, measureCase{name, d, func(a, b string) float64 {
			if distance := d.upTo(a, b, Infinite); distance != Infinite {
				return float64(distance)
			}
			return math.Inf(1)
		}})
	}
	addScore := func(name string, s search.Measure[string], similarity func(a, b string) float64) {
		cases = append(cases, measureCase{name, s, func(a, b string) float64 { return 0 - similarity(a, b) }})
	}
	for _, e := range allEdits {
		add(e.String(), e)
	}
	for _, s := range allScores {
		addScore(s.String(), s, s.Similarity)
	}
	table := map[[2]rune]int{{'a', 'b'}: 1, {'a', 'c'}: 9, {'c', 'a'}: 0, {'к', 'о'}: 2}
	for i, costs := range []Costs[rune]{{2, 2, 2, nil}, {1, 3, 9, nil}, {200, 55, 101, nil}, {2, 3, 4, table}, {200, 200, 300, nil}} {
		add(fmt.Sprint("costs", i), must(WithCosts(costs)))
	}
	for i, n := range []Normalized[string]{OSA.Normalized(), Hamming.Normalized(), must(WithCosts(Costs[rune]{2, 3, 4, table})).Normalized()} {
		addScore(fmt.Sprint("normalized", i), n, n.Similarity)
	}
	return cases
}

// testLists fill more than a block with short words, with phrases that share
// and repeat tokens, and with a large alphabet. Each has a few long items.
func testLists() map[string][]string {
	var chinese []string
	for r := range rune(400) {
		chinese = append(chinese, string('一'+r))
	}
	lists := map[string][]string{}
	for name, alphabet := range map[string][]string{
		"words":   strings.Split("aabbcdefg", ""),
		"phrases": {"ab ", "ba ", "abc ", "cab ", "a", "c ", " ", "кот ", "ко", "\xff"},
		"chinese": slices.Concat(chinese, slices.Repeat(chinese[:3], 100)),
	} {
		rng := rand.New(rand.NewPCG(11, uint64(len(alphabet))))
		list := []string{"", " ", "  "}
		for _, length := range []int{70, 253, 254, 255} {
			list = append(list, string([]rune(strings.Join(randomLetters(rng, alphabet, length), ""))[:length]))
		}
		for len(list) < 600 {
			list = append(list, strings.Join(randomLetters(rng, alphabet, 1+rng.IntN(9)+len(list)%2*4), ""))
		}
		lists[name] = list
	}
	return lists
}

func TestBatchesEqualOnePair(t *testing.T) {
	for name, list := range testLists() {
		queries := slices.Concat(list[:2], []string{"ab ab abc"}, list[7:12])
		if name == "words" && !testing.Short() {
			queries = append(queries, list[3], list[5], list[6])
		}
		for k, c := range measureCases() {
			if testing.Short() && k%3 != len(name)%3 {
				continue
			}
			matrix := must(search.Matrix[float64](t.Context(), nil, queries, list, c.measure, search.Options{}))
			index := must(search.Build(t.Context(), list, search.Scan(c.measure), search.Options{}))
			for i, query := range queries {
				var all []search.Neighbor
				for j, item := range list {
					want := c.distance(query, item)
					if got := matrix[i*len(list)+j]; got != want {
						t.Fatalf("%s, %s from %q to %q: %v, want %v", name, c.name, query, item, got, want)
					}
					if !math.IsInf(want, 1) {
						all = append(all, search.Neighbor{ID: j, Distance: want})
					}
				}
				slices.SortStableFunc(all, func(a, b search.Neighbor) int { return cmp.Compare(a.Distance, b.Distance) })
				for _, count := range []int{1, 5, 60} {
					if count > len(all) {
						break
					}
					limit := all[count-1].Distance
					nearest, near := must(index.Search(nil, query, search.Nearest(count))), must(index.Search(nil, query, search.Within(limit)))
					if !slices.Equal(nearest, all[:count]) || !slices.Equal(near, all[:len(near)]) || len(near) < len(all) && all[len(near)].Distance <= limit {
						t.Fatalf("%s, %s from %q: the nearest %d are %v, those within %v are %v; want %v", name, c.name, query, count, nearest, limit, near, all[:count])
					}
				}
			}
		}
	}
}

func TestMeasuresConform(t *testing.T) {
	list := testLists()["phrases"][7:]
	for _, c := range measureCases() {
		if slices.Contains([]string{"lcs", "weighted", "jaro-winkler", "costs3", "normalized0"}, c.name) {
			t.Run(c.name, func(t *testing.T) { searchtest.Run(t, search.Scan(c.measure), c.measure, list[3:100], list[:3]) })
		}
	}
}
