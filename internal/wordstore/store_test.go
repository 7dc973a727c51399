package wordstore_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

// jumble returns words of all lengths in no order, as the leaves of a tree hold them.
func jumble(n int, letters []string) []string {
	random := rand.New(rand.NewPCG(1, uint64(len(letters))))
	words := make([]string, n)
	for i := range words {
		length := random.IntN(14)
		if i%150 == 70 {
			length = 250 + random.IntN(10)
		}
		for range length {
			words[i] += letters[random.IntN(1+random.IntN(len(letters)))]
		}
	}
	return words
}

func alphabets() map[string][]string {
	var chinese []string
	for r := range rune(700) {
		chinese = append(chinese, string('一'+r))
	}
	return map[string][]string{
		"ascii": strings.Split("abcq", ""), "nul": {"a", "\x00", "b"},
		"odd": {"a", "é", "🦄", "\xff", "\xfe", "\ufffd"}, "chinese": chinese,
	}
}

func TestDistancesInBulkEqualTheReference(t *testing.T) {
	for name, letters := range alphabets() {
		words := jumble(400, letters)
		for metric, want := range map[metrics.Edit]func(a, b []rune) int{
			metrics.Levenshtein: reference.Levenshtein[rune], metrics.OSA: reference.OSA[rune],
		} {
			probe, span := metric.Pack(words).NewProbe(), search.Span{Start: 5, End: 391}
			got := make([]float64, span.Len())
			for _, query := range append(words[65:72:72], "", "aж\x00") {
				probe.Reset(query)
				search.Distances(probe, span, got)
				for i, word := range words[span.Start:span.End] {
					if want := want(reference.Letters(query), reference.Letters(word)); got[i] != float64(want) {
						t.Fatalf("%s, %v, %q to %q: got %v, want %d", name, metric, query, word, got[i], want)
					}
				}
			}
		}
	}
}

// unarranged hides a measure's Arrange, so that blocks hold mixed lengths.
type unarranged struct{ search.Measure[string] }

func TestMixedBlocksConform(t *testing.T) {
	for name, letters := range alphabets() {
		words := jumble(2500, letters)
		t.Run(name, func(t *testing.T) {
			searchtest.Run(t, search.Scan(unarranged{metrics.OSA}), metrics.OSA, words[4:], words[:4])
		})
	}
}
