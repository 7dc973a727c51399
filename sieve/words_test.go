package sieve

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

func servedEdits() []metrics.Edit {
	all := []metrics.Edit{metrics.Levenshtein, metrics.OSA, metrics.Damerau, metrics.Indel, metrics.Hamming}
	return slices.DeleteFunc(all, func(e metrics.Edit) bool { return !Words{Metric: e}.Serves() })
}

// A wordKind is a family of lists: so many letters from the first, in words of some lengths.
type wordKind struct {
	first                      rune
	letters, shortest, longest int
}

var wordKinds = map[string]wordKind{
	"short":    {'a', 4, 0, 7},
	"cyrillic": {'а', 6, 6, 9},
	"chinese":  {'一', 3000, 2, 5},
	"phrases":  {'a', 20, 40, 42},
	"too long": {'a', 4, 252, 258},
}

// words returns n words, most of them a few edits from an earlier one.
func (k wordKind) words(n int) []string {
	random := rand.New(rand.NewPCG(7, uint64(k.letters)))
	letter := func() rune { return k.first + rune(random.IntN(k.letters)) }
	var words []string
	for len(words) < n {
		var word []rune
		if len(words) > 0 && random.IntN(3) > 0 {
			word = []rune(words[random.IntN(len(words))])
		}
		for len(word) < k.shortest+random.IntN(k.longest-k.shortest+1) {
			word = slices.Insert(word, random.IntN(len(word)+1), letter())
		}
		for edits := random.IntN(4); edits > 0 && len(word) > 1; edits-- {
			switch at := random.IntN(len(word) - 1); random.IntN(3) {
			case 0:
				word = slices.Delete(word, at, at+1)
			case 1:
				word[at] = letter()
			default:
				word[at], word[at+1] = word[at+1], word[at]
			}
		}
		words = append(words, string(word))
	}
	return words
}

func TestWordsConform(t *testing.T) {
	for name, kind := range wordKinds {
		size := 600
		if kind.longest > 100 {
			size = 60
		}
		words := kind.words(size + 8)
		items, queries := words[:size], append(words[size:], "", "é\xff\x00", strings.Repeat("a", 300))
		for _, metric := range servedEdits() {
			for plan, method := range map[string]search.Method[string]{
				"on demand": Words{Metric: metric},
				"prepared":  Words{Metric: metric, Prepare: []int{1, 3, 8}, Fixed: true},
				"scan":      search.Scan(metric),
			} {
				if testing.Short() && (plan != "prepared" || metric > metrics.OSA) {
					continue
				}
				t.Run(fmt.Sprint(name, "/", metric, "/", plan), func(t *testing.T) { searchtest.Run(t, method, metric, items, queries) })
			}
		}
	}
}

func everyWord(alphabet string, longest int) []string {
	words := []string{""}
	for i := 0; len(words[i]) < longest; i++ {
		for _, letter := range alphabet {
			words = append(words, words[i]+string(letter))
		}
	}
	return words
}

// A word among many equal decoys must be found by its segments alone: there
// are too many words to measure them all, and no range leads to it by chance.
func TestWordsLoseNoPairOverTinyAlphabets(t *testing.T) {
	for alphabet, longest := range map[string]int{"ab": 8, "abc": 5} {
		if testing.Short() {
			longest--
		}
		words := everyWord(alphabet, longest)
		items := slices.Clone(words)
		for length := range longest + 1 {
			items = append(items, slices.Repeat([]string{strings.Repeat("z", length)}, 2000)...)
		}
		for _, metric := range servedEdits() {
			truth, _ := search.Build(t.Context(), words, search.Scan(metric), search.Options{})
			for prepared := range 5 {
				index, err := search.Build(t.Context(), items, Words{Metric: metric, Prepare: []int{prepared}, Fixed: true}, search.Options{})
				if err != nil {
					t.Fatal(err)
				}
				var got, want []search.Neighbor
				for edits := max(prepared-1, 0); edits <= prepared; edits++ {
					l := search.Limits{Distance: float64(edits), Filter: func(id int) bool { return id < len(words) }}
					for _, query := range words {
						got, _ = index.Search(got[:0], query, l)
						if want, _ = truth.Search(want[:0], query, l); !slices.Equal(got, want) {
							t.Fatalf("%v, %q within %d by tables for %d: got %v, want %v", metric, query, edits, prepared, got, want)
						}
					}
				}
			}
		}
	}
}

func TestWordsBuildTablesOnlyOnceTheyPay(t *testing.T) {
	words := wordKind{'a', 26, 8, 10}.words(5000)
	for _, fixed := range []bool{false, true} {
		index, _ := search.Build(t.Context(), words, Words{Fixed: fixed}, search.Options{})
		ask := func(queries []string) (bytes int) {
			if err := index.Batch(t.Context(), queries, search.Within(2), func(int, []search.Neighbor) error { return nil }); err != nil {
				t.Fatal(err)
			}
			return index.Bytes()
		}
		if fresh, few, many := ask(nil), ask(words[:10]), ask(words[:1000]); few != fresh || (many == fresh) != fixed {
			t.Errorf("fixed %v: %d bytes, %d after a few queries, %d after many", fixed, fresh, few, many)
		}
	}
}

func TestWordsBuildAtOnceOnlyForEnoughQueries(t *testing.T) {
	words := wordKind{'a', 26, 8, 10}.words(5000)
	size := func(queries int, edits float64) int {
		index, _ := search.Build(t.Context(), words, Words{Queries: queries, Limits: search.Within(edits)}, search.Options{})
		return index.Bytes()
	}
	if none, few, many, useless := size(0, 2), size(20, 2), size(5000, 2), size(5000, 7); few != none || many == none || useless != none {
		t.Errorf("%d bytes; %d for a few queries, %d for many, %d for many at a large limit", none, few, many, useless)
	}
}

func TestWordsAreCutWhereTheyDiffer(t *testing.T) {
	words := wordKind{'a', 26, 9, 9}.words(6000)
	for i, word := range words {
		words[i] = "https://example.com/all/items/" + word + ".html"
	}
	truth, _ := search.Build(t.Context(), words, search.Scan(metrics.OSA), search.Options{})
	for edits := 1; edits <= 2; edits++ {
		index, _ := search.Build(t.Context(), words, Words{Metric: metrics.OSA, Prepare: []int{edits}}, search.Options{})
		for i, word := range words[:200] {
			at := i % (len(word) - 1)
			query := word[:at] + []string{"", "x", "xy", word[at+1:at+2] + word[at:at+1]}[i%4] + word[at+1+i%4/3:]
			got, _ := index.Search(nil, query, search.Within(float64(edits)))
			if want, _ := truth.Search(nil, query, search.Within(float64(edits))); !slices.Equal(got, want) {
				t.Fatalf("%q within %d: got %v, want %v", query, edits, got, want)
			}
		}
		if stats := index.Stats(); stats.Evaluations > stats.Queries*int64(len(words))/10 {
			t.Errorf("within %d: %+v", edits, stats)
		}
	}
}

func TestRatiosEqualTheScan(t *testing.T) {
	kinds := maps.Clone(wordKinds)
	kinds["mixed"] = wordKind{'a', 5, 1, 120}
	for name, kind := range kinds {
		words := kind.words(1500)
		if kind.longest > 200 {
			words = words[:fewWords+50]
		}
		truth, _ := search.Build(t.Context(), words[20:], search.Scan(metrics.Ratio), search.Options{})
		index, _ := search.Build(t.Context(), words[20:], Ratios{Queries: 1e6}, search.Options{})
		// Falling thresholds replace the tables, which then serve a higher one.
		for _, least := range []float64{1, 0.98, 0.9, 0.8, 0.75, 6.0 / 7} {
			for i, query := range append(words[:30:30], "") {
				l := search.AtLeast(least).Best(i % 3)
				got, _ := index.Search(nil, query, l)
				if want, _ := truth.Search(nil, query, l); !slices.Equal(got, want) {
					t.Fatalf("%s, %q with %+v: got %v, want %v", name, query, l, got, want)
				}
			}
		}
		if index.Bytes() == truth.Bytes() {
			t.Errorf("%s: no tables were built", name)
		}
	}
	words := wordKinds["short"].words(1000)
	searchtest.Run(t, Ratios{Queries: 1e6}, metrics.Ratio, words[10:], words[:10])
}

func TestWordsSearchAllocatesNothing(t *testing.T) {
	words := wordKinds["cyrillic"].words(2000)
	index, _ := search.Build(t.Context(), words, Words{Metric: metrics.OSA, Prepare: []int{2}, Fixed: true}, search.Options{})
	searcher, found := index.NewSearcher(), make([]search.Neighbor, 0, len(words))
	defer searcher.Close()
	for _, l := range []search.Limits{search.Within(2), search.Within(5), search.Nearest(5)} {
		if allocations := testing.AllocsPerRun(5, func() { found, _ = searcher.Search(found[:0], words[9], l) }); allocations > 0 {
			t.Errorf("%+v: %v allocations", l, allocations)
		}
	}
}

func ExampleWords() {
	words := []string{"receive", "relieve", "recipe", "deceive"}
	method := Words{Metric: metrics.OSA, Prepare: []int{1}}
	index, err := search.Build(context.Background(), words, method, search.Options{})
	if err != nil {
		panic(err)
	}
	found, _ := index.Search(nil, "recieve", search.Within(1))
	for _, n := range found {
		fmt.Println(words[n.ID], n.Distance)
	}
	// Output:
	// receive 1
	// relieve 1
}
