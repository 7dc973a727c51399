package metrics

import (
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/vptree"
)

func found(t *testing.T, method search.Method[string], list []string, query string, limits search.Limits) []search.Neighbor {
	t.Helper()
	return must(must(search.Build(t.Context(), list, method, search.Options{})).Search(nil, query, limits))
}

func TestFourOfFiveMeetsPointEight(t *testing.T) {
	type score interface {
		search.Measure[string]
		AtLeast(a, b string, least float64) (float64, bool)
	}
	for _, s := range []score{Ratio, TokenSort, TokenSet, Weighted, Levenshtein.Normalized(), Hamming.Normalized()} {
		if got, ok := s.AtLeast("abcde", "abcdx", 0.8); got != 0.8 || !ok {
			t.Errorf("%v: got %v, %v", s, got, ok)
		}
		for _, copies := range []int{1, 27_000} {
			if got := found(t, search.Scan(s), slices.Repeat([]string{"abcdx"}, copies), "abcde", search.AtLeast(0.8)); len(got) != copies {
				t.Errorf("%v found %d of %d", s, len(got), copies)
			}
		}
	}
}

func TestSignsAreNotAlikeForWantOfWords(t *testing.T) {
	for _, s := range allScores {
		if got := s.Similarity("+", "-"); got != 0 {
			t.Errorf("%v = %v", s, got)
		}
	}
}

func TestTheEmptyStringIsNoMatch(t *testing.T) {
	for _, e := range allEdits {
		if got := found(t, search.Scan(e), slices.Repeat([]string{""}, 100), "ACGT", search.Within(1)); len(got) > 0 {
			t.Errorf("%v found %v", e, got)
		}
	}
}

// From "ca" to "abc" is 3 by OSA, but 2 by way of "ac".
func TestTreesFindAllThatAScanDoes(t *testing.T) {
	list := everyString("abc", 4)
	uneven := must(WithCosts(Costs[rune]{Insert: 1, Delete: 3, Substitute: 2}))
	for _, m := range []search.Measure[string]{OSA, Damerau, Hamming, LCS, uneven} {
		for _, query := range []string{"ca", "ac", "abc"} {
			for limit := range 4 {
				within := search.Within(float64(limit))
				got, want := found(t, search.Using(m, vptree.VP{}), list, query, within), found(t, search.Scan(m), list, query, within)
				if !slices.Equal(got, want) {
					t.Errorf("%v, %q within %d: got %v, want %v", m, query, limit, got, want)
				}
			}
		}
	}
}

func TestNamesReadBack(t *testing.T) {
	for _, e := range allEdits {
		if got, err := ParseEdit(e.String()); got != e || err != nil {
			t.Errorf("%v came back as %v, %v", e, got, err)
		}
	}
	for _, s := range allScores {
		if got, err := ParseScore(s.String()); got != s || err != nil {
			t.Errorf("%v came back as %v, %v", s, got, err)
		}
	}
	if got, _ := ParseScore("Token_Set"); got != TokenSet {
		t.Errorf("Token_Set is %v", got)
	}
	const want = `unknown metric "euclid"; use levenshtein, osa, damerau, indel, hamming or lcs`
	if _, err := ParseEdit("euclid"); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestPreparedQueriesAndSearchesDoNotAllocate(t *testing.T) {
	list := testLists()["phrases"][7:]
	const a, b = "ab кот ba abc cab ab", "cab ba кот c ab abc ab ba cab ко"
	check := func(what any, f func()) {
		t.Helper()
		for range 2 * lanePasses {
			f()
		}
		if n := testing.AllocsPerRun(3, f); n > 0 {
			t.Errorf("%v allocates %v times", what, n)
		}
	}
	for _, e := range allEdits {
		q := e.Prepare("")
		check(e, func() { q.Reset(a); q.Distance(b) })
	}
	for _, s := range allScores {
		q := s.Prepare("")
		check(s, func() { q.Reset(a); q.Similarity(b) })
	}
	for _, c := range measureCases() {
		searcher := must(search.Build(t.Context(), list, search.Scan(c.measure), search.Options{})).NewSearcher()
		var dst []search.Neighbor
		check("a search by "+c.name, func() { dst, _ = searcher.Search(dst[:0], a, search.Nearest(5)) })
	}
}
