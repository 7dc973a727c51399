package dedup_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/internal/wordfold"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/vptree"
)

// An oracle groups items by measuring every pair.
type oracle struct {
	n, reference int
	score        func(a, b int) float64
	reaches      func(score float64) bool
	better       func(a, b float64) bool
}

func (o oracle) pairs() (pairs []dedup.Pair) {
	for a := range o.n {
		for b := max(a+1, o.reference); b < o.n && (o.reference == 0 || a < o.reference); b++ {
			if score := o.score(a, b); o.reaches(score) {
				pairs = append(pairs, dedup.Pair{A: a, B: b, Score: score})
			}
		}
	}
	return pairs
}

func (o oracle) duplicates(pairs []dedup.Pair, linkage cluster.Linkage) (duplicates []dedup.Duplicate) {
	kept := make([]int, o.n)
	for item := range kept {
		kept[item] = item
	}
	for changed := true; changed; {
		changed = false
		for _, p := range pairs {
			switch {
			case linkage == cluster.ConnectedLinkage && o.reference == 0:
				if kept[p.A] != kept[p.B] {
					kept[p.A], kept[p.B], changed = min(kept[p.A], kept[p.B]), min(kept[p.A], kept[p.B]), true
				}
			case kept[p.A] == p.A && (kept[p.B] == p.B || o.better(p.Score, o.score(kept[p.B], p.B))):
				kept[p.B] = p.A
			}
		}
	}
	for item, k := range kept {
		if k != item {
			duplicates = append(duplicates, dedup.Duplicate{Item: item, Kept: k, Score: o.score(k, item)})
		}
	}
	return duplicates
}

func allPairs(t *testing.T, finder *dedup.Finder) (pairs []dedup.Pair) {
	t.Helper()
	if err := finder.Pairs(t.Context(), func(p dedup.Pair) error { pairs = append(pairs, p); return nil }); err != nil {
		t.Fatal(err)
	}
	return pairs
}

func (o oracle) check(t *testing.T, finder *dedup.Finder, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	want := o.pairs()
	if got := allPairs(t, finder); len(want) == 0 || !slices.Equal(got, want) {
		t.Fatalf("got %d pairs, want %d", len(got), len(want))
	}
	for _, linkage := range []cluster.Linkage{cluster.GreedyLinkage, cluster.ConnectedLinkage} {
		got, err := finder.Duplicates(t.Context(), linkage)
		if want := o.duplicates(want, linkage); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%v: got %v and error %v, want %v", linkage, got, err, want)
		}
	}
}

func plainShingles(text string, size int) map[string]bool {
	var folder wordfold.Folder
	words := strings.Fields(string(folder.Append(nil, text)))
	if len(words) == 0 {
		return map[string]bool{" " + text: true}
	}
	set := map[string]bool{}
	for size = min(size, len(words)); len(words) >= size; words = words[1:] {
		set[strings.Join(words[:size], " ")] = true
	}
	return set
}

func plainJaccard(a, b map[string]bool) float64 {
	shared := 0
	for shingle := range a {
		if b[shingle] {
			shared++
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}

func TestDocumentsEqualBruteForce(t *testing.T) {
	g := corpora.NewNearDuplicates(1)
	texts := slices.Concat(g.Documents(90, 70, 0.7), g.Documents(30, 3, 0.5), []string{"", "?!", "", "?!", "!?"})
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	for _, size := range []int{1, 5} {
		scores := make([][]float64, len(texts))
		var sets []map[string]bool
		for a, text := range texts {
			sets = append(sets, plainShingles(text, size))
			for _, earlier := range sets {
				scores[a] = append(scores[a], plainJaccard(earlier, sets[a]))
			}
		}
		for i, method := range []search.Method[[]uint64]{nil, nil, search.Using(metrics.Jaccard, vptree.VP{})} {
			for _, threshold := range []float64{0.3, 0.8, 1} {
				for _, reference := range []int{0, 40} {
					finder, err := dedup.Documents(t.Context(), texts, dedup.DocumentOptions{
						Options: dedup.Options{Reference: reference, Threads: 1 + i}, Threshold: threshold, Shingle: size, Method: method,
					})
					oracle{
						len(texts), reference, func(a, b int) float64 { return scores[b][a] },
						func(s float64) bool { return s >= threshold }, func(a, b float64) bool { return a > b },
					}.check(t, finder, err)
				}
			}
		}
	}
}

func TestHashesEqualBruteForce(t *testing.T) {
	codes := corpora.NewNearDuplicates(2).Hashes(700, 64, 0.6, 5)
	for _, distance := range []int{0, 3, 8} {
		for _, reference := range []int{0, 300} {
			finder, err := dedup.Hashes(codes, dedup.HashOptions{Options: dedup.Options{Reference: reference}, Distance: distance})
			oracle{
				len(codes), reference, func(a, b int) float64 { return float64(metrics.BitHamming.Distance(codes[a], codes[b])) },
				func(d float64) bool { return d <= float64(distance) }, func(a, b float64) bool { return a < b },
			}.check(t, finder, err)
		}
	}
}

func TestShinglesOfLongTextsInManyScripts(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	parts := []string{" ", " ", "\n", "=", "\u0338", "a", "B", "long_words_ÉCLAIR", "e\u0301", "東京", "ｶﾞ", "Straße", "\xff", "…", strings.Repeat("x", 40), strings.Repeat("plain text ", 9)}
	for round := range 60 {
		var text strings.Builder
		for range r.IntN(1 << (round % 12)) {
			text.WriteString(parts[r.IntN(len(parts))])
		}
		var folder wordfold.Folder
		folded := string(folder.Append(nil, text.String()))
		got := dedup.Shingles(text.String(), 3)
		if want := plainShingles(text.String(), 3); len(got) != len(want) {
			t.Fatalf("got %d shingles of %q, want %d", len(got), text.String(), len(want))
		}
		if strings.TrimSpace(folded) != "" && !slices.Equal(got, dedup.Shingles(folded, 3)) {
			t.Fatalf("%q has other shingles than its words", text.String())
		}
	}
}

func TestKnownDocuments(t *testing.T) {
	for _, c := range []struct {
		texts   []string
		options dedup.DocumentOptions
		want    string
	}{
		{[]string{"red fox", "blue hen", "red fox"}, dedup.DocumentOptions{}, "[{2 0 1}]"},
		{[]string{"", "red fox", "...", " "}, dedup.DocumentOptions{}, "[]"},
		{[]string{"a b c d", "a b c d e", "a b c d e f"}, dedup.DocumentOptions{Shingle: 1}, "[{1 0 0.8}]"},
		{[]string{"a b", "b, A a", "a b c"}, dedup.DocumentOptions{Shingle: 1, Threshold: 1}, "[{1 0 1}]"},
		{[]string{"मस्सा x", "मस सा x", "x"}, dedup.DocumentOptions{Shingle: 1, Threshold: 0.5}, "[{2 0 0.5}]"},
		{[]string{"a b c d e", "e d c b a"}, dedup.DocumentOptions{}, "[]"},
		{nil, dedup.DocumentOptions{}, "[]"},
	} {
		finder, err := dedup.Documents(t.Context(), c.texts, c.options)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := finder.Duplicates(t.Context(), cluster.GreedyLinkage); err != nil || fmt.Sprint(got) != c.want {
			t.Errorf("%q: got %v and error %v, want %s", c.texts, got, err, c.want)
		}
	}
}

func TestBadOptionsAndCancelling(t *testing.T) {
	for _, o := range []dedup.DocumentOptions{{Threshold: 1.5}, {Threshold: -1}, {Shingle: -1}, {Options: dedup.Options{Reference: 2}}} {
		if _, err := dedup.Documents(t.Context(), []string{"a"}, o); err == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
	if _, err := dedup.Records(t.Context(), [][]string{{"a"}, {"a", "b"}}, dedup.RecordOptions{}); err == nil {
		t.Error("ragged rows are accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, documentsErr := dedup.Documents(ctx, []string{"a"}, dedup.DocumentOptions{})
	_, recordsErr := dedup.Records(ctx, [][]string{{"a"}}, dedup.RecordOptions{})
	if !errors.Is(documentsErr, context.Canceled) || !errors.Is(recordsErr, context.Canceled) {
		t.Errorf("cancelled calls returned %v and %v", documentsErr, recordsErr)
	}
}
