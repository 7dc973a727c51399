package stripe

import (
	"math/rand/v2"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
	"github.com/fuzzy/fuzzy/kernels"
)

func TestFirstUngapped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 3000 {
		length := []int{random.IntN(40), 300}[round%50/49]
		query := string(reference.Random(random, []byte("AC"), length))
		text := string(reference.Random(random, []byte("AC"), random.IntN(length+150)))
		limit, want, fewest := random.IntN(length/2+2)-1, -1, 0
		for place := len(text) - length; place >= 0; place-- {
			count := 0
			for i := range length {
				if query[i] != text[place+i] {
					count++
				}
			}
			if count <= limit {
				want, fewest = place, count
			}
		}
		for _, vectors := range []bool{false, kernels.Active() >= kernels.AVX2} {
			if got, count := firstUngapped(vectors, query, text, limit); got != want || count != fewest {
				t.Fatalf("%s in %s within %d: got %d at %d, want %d at %d", query, text, limit, count, got, fewest, want)
			}
		}
	}
}
