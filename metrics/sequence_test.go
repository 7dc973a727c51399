package metrics

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

func checkTokens[T comparable](t *testing.T, e Edit, a, b []T) {
	t.Helper()
	tokens, want := Tokens[T](e), plainEdit(e, a, b)
	probe := tokens.Pack([][]T{b}).NewProbe()
	probe.Reset(a)
	if got, prepared, packed := tokens.Distance(a, b), tokens.Prepare(a).Distance(b), wholeLimit(probe.Distance(0, 1e9)); got != want || prepared != want || packed != want {
		t.Fatalf("%v(%v, %v) = %d, prepared %d, packed %d; want %d", e, a, b, got, prepared, packed, want)
	}
	for _, limit := range []int{0, want - 1, want} {
		if got, ok := tokens.Within(a, b, limit); ok != (want <= limit && want != Infinite) || ok && got != want {
			t.Fatalf("%v(%v, %v) within %d = %d, %v; the distance is %d", e, a, b, limit, got, ok, want)
		}
	}
}

func TestBytesAndTokens(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 300 {
		a, b := randomPair(rng, 0, 1, 5, 12, 30, 70)
		for _, e := range allEdits {
			checkTokens(t, e, []byte(a), []byte(b))
			checkTokens(t, e, strings.Split(a, ""), strings.Split(b, ""))
		}
	}
}

func TestManyTokensStayDistinct(t *testing.T) {
	sizes := []int{0xe100, unicode.MaxRune} // past the surrogates, and past all letters
	if testing.Short() {
		sizes = sizes[:1]
	}
	for _, size := range sizes {
		items := make([][]int, size/100+1)
		for token := range 100 * len(items) {
			items[token/100] = append(items[token/100], token)
		}
		probe := Tokens[int](Hamming).Pack(items).NewProbe()
		probe.Reset(items[0xd900/100])
		distances := make([]float64, len(items))
		search.Distances(probe, search.Span{End: int32(len(items))}, distances)
		for slot, distance := range distances {
			if distance != 100 && slot != 0xd900/100 {
				t.Fatalf("of %d tokens, those of item %d were confused: %v", size, slot, distance)
			}
		}
	}
}

func TestSlicesConform(t *testing.T) {
	var words [][]string
	var bytes [][]byte
	for _, text := range testLists()["phrases"][7:110] {
		words, bytes = append(words, strings.Fields(text)), append(bytes, []byte(text))
	}
	for _, m := range []search.Measure[[]string]{Tokens[string](OSA), Tokens[string](Indel).Normalized()} {
		searchtest.Run(t, search.Scan(m), m, words[3:], words[:3])
	}
	searchtest.Run(t, search.Scan(Bytes(Damerau)), Bytes(Damerau), bytes[3:], bytes[:3])
}
