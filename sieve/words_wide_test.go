package sieve

import (
	"math/rand/v2"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

func TestLongWordsFarApartConform(t *testing.T) {
	random, words := rand.New(rand.NewPCG(1, 2)), make([]string, 300)
	for i := range words {
		for range wideQuery + random.IntN(12) {
			words[i] += string('a' + random.Int32N(6))
		}
	}
	searchtest.Run(t, Words{Queries: 1000, Limits: search.Nearest(5)}, metrics.Levenshtein, words[8:], words[:8])
}
