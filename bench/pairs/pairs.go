// Package pairs times the distance and the alignment of one pair of strings.
package pairs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/metrics"
)

// Suite returns the benchmarks of one pair.
func Suite() harness.Suite {
	suite := harness.Suite{
		Name: "pairs",
		About: "Seeded random pairs, each measured once in a pass, through the library. " +
			"A row against rapidfuzz's cpdist is the worst of several cells: ASCII and Cyrillic text, pairs 10% apart and unrelated, " +
			"and, with a limit, both limits named. " +
			"Long pairs are DNA with substitutions, insertions and deletions in equal parts, against the faster of edlib and " +
			"WFA2 (edit mode, no heuristics); with CIGAR, the product also writes the text, and the peers only their lists of steps.",
		Needs: harness.Needs{Apt: []string{"libedlib-dev", "libwfa2-dev"}, Conda: []string{"rapidfuzz=3.14", "numpy"}},
	}
	for _, metric := range []metrics.Edit{metrics.Levenshtein, metrics.OSA, metrics.Indel} {
		suite.Cases = append(suite.Cases, harness.Case{Name: metric.String(), Run: func(b *harness.B) { onePair(b, metric) }})
	}
	for _, length := range []int{100, 1000, 10_000, 100_000} {
		suite.Cases = append(suite.Cases, harness.Case{Name: fmt.Sprint("dna-", length), Run: func(b *harness.B) { longPairs(b, length) }})
	}
	suite.Cases = append(suite.Cases, harness.Case{Name: "priced", Run: priced}, harness.Case{Name: "megabase", Run: megabase})
	return suite
}

// unrelated is the rate of edits that stands for a second random string.
const unrelated = 1

// makePairs returns random strings, each with a copy that has a share of its
// letters edited.
func makePairs(alphabet string, length, count int, rate float64) [][2]string {
	rng, letters := rand.New(rand.NewPCG(uint64(length), uint64(rate*1000))), []rune(alphabet)
	pick := func() rune { return letters[rng.IntN(len(letters))] }
	pairs := make([][2]string, count)
	for i := range pairs {
		var a, b strings.Builder
		for range length {
			letter := pick()
			a.WriteRune(letter)
			switch kind := rng.Float64() / rate * 3; {
			case rate == unrelated:
				b.WriteRune(pick())
			case kind >= 3:
				b.WriteRune(letter)
			case kind >= 2:
				b.WriteRune(pick())
				b.WriteRune(letter)
			case kind >= 1:
				other := pick()
				for other == letter {
					other = pick()
				}
				b.WriteRune(other)
			}
		}
		pairs[i] = [2]string{a.String(), b.String()}
	}
	return pairs
}

// fastest times five passes back to back, as the peers do. A collection between
// passes this short would leave one side alone with cold caches.
func fastest(pass func()) time.Duration {
	runtime.GC()
	best := time.Duration(math.MaxInt64)
	for range 5 {
		began := time.Now()
		pass()
		best = min(best, time.Since(began))
	}
	return best
}

// asLine writes distances as the peers do.
func asLine(distances []int) string { return strings.Trim(fmt.Sprint(distances), "[]") }
