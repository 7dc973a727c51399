package metrics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
)

func TestPrefixIsTheLeastOverAllPrefixes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() []rune {
		letters := make([]rune, random.IntN(10))
		for i := range letters {
			letters[i] = []rune("abé")[random.IntN(3)]
		}
		return letters
	}
	for e := metrics.Levenshtein; e <= metrics.LCS; e++ {
		for range 3000 {
			query, entry := string(word()), word()
			want := metrics.Infinite
			for end := range len(entry) + 1 {
				want = min(want, e.Distance(query, string(entry[:end])))
			}
			prefix := metrics.Prefix{Edit: e}
			if got := prefix.Distance(query, string(entry)); got != want {
				t.Fatalf("%v, %q to %q: got %d, want %d", e, query, string(entry), got, want)
			}
			probe, limit := prefix.Pack([]string{string(entry)}).NewProbe(), float64(random.IntN(5)-1)
			probe.Reset(query)
			if got := probe.Distance(0, limit); math.Min(got, limit+1) != math.Min(float64(want), limit+1) {
				t.Fatalf("%v, %q to %q within %v: got %v, want %d", e, query, string(entry), limit, got, want)
			}
		}
	}
}
