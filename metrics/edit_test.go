package metrics

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
)

func checkEdit(t *testing.T, e Edit, a, b string) {
	t.Helper()
	want := plainEdit(e, reference.Letters(a), reference.Letters(b))
	query := e.Prepare(a)
	if got, prepared := e.Distance(a, b), query.Distance(b); got != want || prepared != want {
		t.Fatalf("%v(%q, %q) = %d, prepared %d; want %d", e, a, b, got, prepared, want)
	}
	for _, limit := range []int{-1, 0, want / 2, want - 1, want, Infinite} {
		got, ok := e.Within(a, b, limit)
		prepared, preparedOK := query.Within(b, limit)
		if ok != (want <= limit && want != Infinite) || ok && got != want || prepared != got || preparedOK != ok {
			t.Fatalf("%v(%q, %q) within %d = %d, %v, prepared %d, %v; the distance is %d", e, a, b, limit, got, ok, prepared, preparedOK, want)
		}
	}
}

func TestEditsOnEveryShortPair(t *testing.T) {
	all := append(everyString("abc", 3), everyString("ab", 5)[15:]...)
	for _, e := range allEdits {
		for _, a := range all {
			for _, b := range all {
				checkEdit(t, e, a, b)
			}
		}
	}
}

func TestEditsAroundWordBoundaries(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		a, b := randomPair(rng, 1, 9, 63, 64, 65, 127, 128, 129, 200)
		for _, e := range allEdits {
			checkEdit(t, e, a, b)
		}
	}
	for i := range 2000 {
		a, b := randomPair(rng, 5, 8, 12, 20, 70)
		if i%20 == 0 {
			a, b = randomPair(rng, 140, 260)
		}
		checkEdit(t, Damerau, a, b)
	}
}

func TestKnownDistances(t *testing.T) {
	for _, c := range []struct {
		edit Edit
		a, b string
		want int
	}{
		{Levenshtein, "кот", "коты", 1},
		{Levenshtein, "🦄", "x", 1},
		{Levenshtein, "\xff", "\xfe", 1},
		{Levenshtein, "ACGT", "", 4},
		{OSA, "ca", "abc", 3},
		{Damerau, "ca", "abc", 2},
		{Damerau, "\xff", "\xfe", 1},
		{Indel, "kitten", "sitting", 5},
		{Hamming, "🦄\xff", "x\xfe", 2},
		{Hamming, "é", "ab", Infinite},
	} {
		if got := c.edit.Distance(c.a, c.b); got != c.want {
			t.Errorf("%v(%q, %q) = %d, want %d", c.edit, c.a, c.b, got, c.want)
		}
	}
}

// The band is at its tightest when all deletions come first, and a swap lies on
// its edge, where one word of rows ends and the next begins.
func TestDamerauSwapsOnTheEdgeOfTheBand(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	for at := 55; at < 70; at++ {
		rest := strings.Join(randomLetters(rng, testAlphabets[2], 150), "")
		for _, swap := range [][2]string{{"12", "21"}, {"1..2", "21"}, {"12", "2..1"}} {
			a, b := "###"+rest[:at]+swap[0]+rest[at:], rest[:at]+swap[1]+rest[at:]+"%%"
			checkEdit(t, Damerau, a, b)
			checkEdit(t, Damerau, b, a)
		}
	}
}
