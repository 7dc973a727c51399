package edit

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
)

func TestAgainstReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range rng.IntN(200) {
			s += []string{"a", "b", "я", "\xff"}[rng.IntN(4)]
		}
		return s
	}
	for range 1000 {
		a, b := text(), text()
		x, y := reference.Letters(a), reference.Letters(b)
		got := [3]int{Levenshtein(a, b, math.MaxInt), OSA(a, b, math.MaxInt), IndelCodes(x, y, math.MaxInt)}
		if want := [3]int{reference.Levenshtein(x, y), reference.OSA(x, y), reference.Indel(x, y)}; got != want {
			t.Fatalf("%q, %q: got %v, want %v", a, b, got, want)
		}
	}
}
