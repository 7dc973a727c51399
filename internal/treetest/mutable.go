package treetest

import (
	"slices"
	"sync"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// RunMutable tests a tree that changes in place against the scan, through
// random insertions and deletions.
func RunMutable(t *testing.T, loaders ...search.Loader) {
	t.Helper()
	if testing.Short() {
		churn(t, "words", loaders[len(loaders)-1], metrics.Levenshtein, Words(300), 100)
		return
	}
	for _, loader := range loaders {
		for _, loaded := range []int{0, 150} {
			churn(t, "words", loader, metrics.Levenshtein, Words(400), loaded)
			churn(t, "swaps", loader, metrics.OSA, Words(200), loaded)
			churn(t, "collinear", loader, search.Func(planar), diagonal(400), loaded)
			churn(t, "islands", loader, Wholes(islands), numbers(300, 3000), loaded)
			churn(t, "equal", loader, Wholes(apart), numbers(300, 2), loaded)
		}
		churn(t, "vectors", loader, metrics.Vectors[float32](metrics.Euclidean), Points[float32](1500, 4), 1000)
	}
}

func churn[T any](t *testing.T, name string, loader search.Loader, measure search.Measure[T], all []T, loaded int) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		tree, err := search.NewMutable(t.Context(), all[:loaded], measure, loader, search.Options{})
		if err != nil {
			t.Fatal(err)
		}
		scan, _ := search.Build(t.Context(), all[:loaded], search.Scan(measure), search.Options{})
		random := seeded()
		agree := func() {
			t.Helper()
			if err := tree.Check(); err != nil || tree.Len() != scan.Len() {
				t.Fatalf("%d items, want %d; error %v", tree.Len(), scan.Len(), err)
			}
			for range 4 {
				sameAnswers(t, tree, scan, all[random.IntN(len(all))])
			}
		}
		remove := func(id int) {
			t.Helper()
			if got, want := tree.Remove(id), scan.Remove(id); got != want {
				t.Fatalf("Delete(%d) = %v", id, got)
			}
		}
		insert := func(item T) {
			t.Helper()
			want, _ := scan.Add(t.Context(), item)
			if id, err := tree.Add(item); id != want || err != nil {
				t.Fatalf("Insert gave id %d and error %v, want id %d", id, err, want)
			}
		}
		var reader sync.WaitGroup
		defer reader.Wait()
		reader.Go(func() {
			for _, query := range all[:50] {
				_, _ = tree.Search(nil, query, search.Nearest(2))
			}
		})
		for id := loaded; id < len(all); id++ {
			if (id-loaded)%(len(all)/6) == 0 {
				agree()
			}
			if insert(all[id]); id%3 == 0 {
				remove(random.IntN(id + 2))
			}
		}
		for id := range all {
			if remove(id); id%(len(all)/5) == 0 {
				agree()
			}
		}
		agree()
		insert(all[0])
		agree()
	})
}

func sameAnswers[T any](t *testing.T, tree *search.Mutable[T], scan *search.Index[T], query T) {
	t.Helper()
	limits := []search.Limits{search.Within(0), search.Nearest(1), search.Nearest(6)}
	if near, _ := scan.Search(nil, query, search.Nearest(9)); len(near) > 0 {
		limits = append(limits, search.Within(near[len(near)-1].Distance))
	}
	for _, l := range limits {
		want, _ := scan.Search(nil, query, l)
		if got, err := tree.Search(nil, query, l); err != nil || !slices.Equal(got, want) {
			t.Fatalf("query %v with %+v: got %v and error %v, want %v", query, l, got, err, want)
		}
	}
}
