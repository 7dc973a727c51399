package indexes_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/covertree"
	"github.com/fuzzy/fuzzy/indexes"
	"github.com/fuzzy/fuzzy/internal/treetest"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/mtree"
	"github.com/fuzzy/fuzzy/search"
)

// eachTree builds every metric tree on items.
func eachTree[T any](t *testing.T, items []T, measure search.Measure[T], test func(t *testing.T, index *search.Index[T])) {
	t.Helper()
	for _, c := range indexes.Candidates(measure) {
		if slices.Contains([]string{"scan", "aesa", "laesa"}, c.Name) {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			index, err := search.Build(t.Context(), items, c, search.Options{})
			if err != nil {
				t.Fatal(err)
			}
			test(t, index)
		})
	}
}

func treeDepth[T any](index *search.Index[T]) (depth int) {
	for _, region := range index.Regions() {
		depth = max(depth, region.Depth)
	}
	return depth
}

func TestTreesOfEqualEntriesStayShallow(t *testing.T) {
	entries := append(slices.Repeat([]string{"same"}, 27_000), "sane", "other")
	eachTree(t, entries, metrics.Levenshtein, func(t *testing.T, index *search.Index[string]) {
		if found, _ := index.Search(nil, "same", search.Within(0)); len(found) != 27_000 || treeDepth(index) > 20 {
			t.Errorf("found %d, in a tree of depth %d", len(found), treeDepth(index))
		}
	})
}

func TestTreesOfEquidistantItemsStayShallow(t *testing.T) {
	items := make([]int, 5000)
	for i := range items {
		items[i] = i
	}
	unequal := search.Func(func(a, b int) float64 { return min(math.Abs(float64(a-b)), 1) })
	eachTree(t, items, unequal, func(t *testing.T, index *search.Index[int]) {
		if found, _ := index.Search(nil, 77, search.Nearest(1)); found[0].ID != 77 || treeDepth(index) > 30 {
			t.Errorf("found %v, in a tree of depth %d", found, treeDepth(index))
		}
	})
}

func TestTreesPruneAndAllocateNothing(t *testing.T) {
	points := treetest.Points[float64](4000, 2)
	eachTree(t, points[1:], metrics.Vectors[float64](metrics.Euclidean), func(t *testing.T, index *search.Index[[]float64]) {
		searcher, found := index.NewSearcher(), make([]search.Neighbor, 0, 100)
		for _, l := range []search.Limits{search.Within(0.02), search.Nearest(5)} {
			if allocations := testing.AllocsPerRun(3, func() { found, _ = searcher.Search(found[:0], points[0], l) }); allocations > 0 {
				t.Errorf("%+v: %v allocations", l, allocations)
			}
		}
		searcher.Close()
		if stats := index.Stats(); stats.Evaluations > 200*stats.Queries {
			t.Errorf("%+v", stats)
		}
	})
}

func TestRegionsHoldTheirItems(t *testing.T) {
	points := treetest.Points[float64](600, 2)
	eachTree(t, points, metrics.Vectors[float64](metrics.Euclidean), func(t *testing.T, index *search.Index[[]float64]) {
		regions, seen := index.Regions(), map[int]bool{}
		for at, region := range regions {
			for _, pivot := range region.Pivots {
				seen[pivot.Centre] = true
			}
			for _, id := range region.Items {
				seen[id] = true
				for above := at; above >= 0; above = regions[above].Parent {
					for _, ring := range slices.Concat(regions[above].Rings, regions[above].Pivots) {
						if d := metrics.VectorDistance(metrics.Euclidean, points[id], points[ring.Centre]); d < ring.Inner-1e-6 || d > ring.Outer+1e-6 {
							t.Fatalf("point %d is %v from the centre of %+v", id, d, ring)
						}
					}
				}
			}
		}
		if len(seen) != len(points) {
			t.Errorf("the regions name %d of %d points", len(seen), len(points))
		}
	})
}

func TestCheckNoticesAChangedMetric(t *testing.T) {
	points, stretch := treetest.Points[float64](300, 1), 1.0
	measure := search.Func(func(a, b []float64) float64 { return stretch * math.Abs(a[0]-b[0]) })
	for _, c := range indexes.Candidates(measure)[1:] {
		stretch = 1
		index, err := search.Build(t.Context(), points, c, search.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if stretch = 1.01; index.Check() == nil {
			t.Errorf("%s passed its check", c.Name)
		}
	}
}

// buildEach builds every metric index of numbers, and both that change in place.
func buildEach(ctx func() context.Context, measure search.Measure[int], built func(name string, err error)) {
	items := make([]int, 300)
	for i := range items {
		items[i] = i
	}
	for _, c := range indexes.Candidates(measure)[1:] {
		index, err := search.Build(ctx(), items, c, search.Options{Threads: 1})
		if err == nil {
			_, err = index.Search(nil, 7, search.Nearest(3))
		}
		built(c.Name, err)
	}
	for _, loader := range []search.Loader{mtree.M{}, covertree.Cover{}} {
		tree, err := search.NewMutable(ctx(), items, measure, loader, search.Options{Threads: 1})
		for id := 0; err == nil && id < 50; id++ {
			tree.Remove(id)
			_, err = tree.Add(id)
		}
		built(fmt.Sprintf("%T", loader), err)
	}
}

func TestBuildsStopWhenCancelled(t *testing.T) {
	for _, allowed := range []int{1, 100, 450, 700, 1000} {
		var cancel context.CancelFunc
		calls := 0
		measure := search.Func(func(a, b int) float64 {
			if calls++; calls == allowed {
				cancel()
			}
			return math.Abs(float64(a - b))
		})
		buildEach(func() (ctx context.Context) {
			calls = 0
			ctx, cancel = context.WithCancel(t.Context())
			return ctx
		}, measure, func(name string, err error) {
			if !errors.Is(err, context.Canceled) || calls > allowed+1024 {
				t.Errorf("%s, cancelled after %d evaluations, made %d and gave error %v", name, allowed, calls, err)
			}
		})
	}
}

func TestAFunctionThatIsNoMetricCausesNoCrash(t *testing.T) {
	for _, values := range [][]float64{{1}, {-3, 0, 2, 7}, {math.NaN(), math.Inf(1), math.Inf(-1), 1e300, 1e-300, 0.5}} {
		measure := search.Func(func(a, b int) float64 { return values[(a*a+7*b+a*b/5)%len(values)] })
		buildEach(t.Context, measure, func(name string, err error) {
			if err != nil {
				t.Errorf("%s on %v: %v", name, values, err)
			}
		})
	}
}

func TestTrialsAgreeWithAndWithoutKernels(t *testing.T) {
	words := treetest.Words(600)
	var want indexes.Trial
	for i, c := range append(indexes.Candidates(indexes.Opaque(metrics.OSA)), indexes.Candidates(metrics.OSA)...) {
		got, err := indexes.Try(t.Context(), words[20:], words[:20], c, search.Within(1), search.Options{})
		if i == 0 {
			if want = got; got.Evaluations != 580 || got.Matches == 0 {
				t.Errorf("the scan gave %+v", got)
			}
		}
		if err != nil || got.Digest != want.Digest || got.Matches != want.Matches || got.Bytes == 0 {
			t.Errorf("%s gave %+v and error %v; the scan gave %+v", c.Name, got, err, want)
		}
	}
	if other, _ := indexes.Try(t.Context(), words[20:], words[:20], search.Scan(metrics.OSA), search.Within(2), search.Options{}); other.Digest == want.Digest {
		t.Error("other answers have the same digest")
	}
	if _, err := indexes.Try(t.Context(), words, nil, indexes.Candidates(indexes.Opaque(metrics.Jaro))[1], search.Within(0), search.Options{}); !errors.Is(err, search.ErrNotMetric) {
		t.Errorf("an opaque score gave error %v", err)
	}
}

func TestChooseScansWhereNoIndexCanRepay(t *testing.T) {
	words := treetest.Words(2000)
	for name, c := range map[string]struct {
		words    []string
		measure  search.Measure[string]
		workload indexes.Workload
	}{
		"a score":     {words, metrics.JaroWinkler, indexes.Workload{}},
		"few items":   {words[:20], metrics.Levenshtein, indexes.Workload{}},
		"few queries": {words, metrics.Levenshtein, indexes.Workload{Queries: 3}},
	} {
		if got, err := indexes.Choose(t.Context(), c.words, c.measure, c.workload); err != nil || got.Name != "scan" {
			t.Errorf("%s: chose %s, with error %v", name, got.Name, err)
		}
	}
	if _, err := indexes.Choose(t.Context(), words, metrics.Levenshtein, indexes.Workload{Limits: &search.Limits{Count: -1}}); err == nil {
		t.Error("bad limits were accepted")
	}
}

func TestChooseIndexesPointsInThePlane(t *testing.T) {
	// A tree is hundreds of times faster here, so no clock can turn the choice.
	points := treetest.Points[float64](50_000, 2)
	plane := search.Func(func(a, b []float64) float64 { return math.Hypot(a[0]-b[0], a[1]-b[1]) })
	if got, err := indexes.Choose(t.Context(), points, plane, indexes.Workload{}); err != nil || got.Name == "scan" {
		t.Errorf("chose %s, with error %v", got.Name, err)
	}
}

func TestChooseTakesATableForACostlyMetric(t *testing.T) {
	sequencer := corpora.NewSequencer(1)
	var genes []string
	for range 100 {
		ancestor := sequencer.Bases(40)
		for range 6 {
			genes = append(genes, sequencer.Mutate(ancestor, 0.02))
		}
	}
	slow := search.Func(func(a, b string) float64 {
		for began := time.Now(); time.Since(began) < 3*time.Microsecond; {
			continue
		}
		return float64(metrics.Levenshtein.Distance(a, b))
	})
	if got, err := indexes.Choose(t.Context(), genes, slow, indexes.Workload{}); err != nil || got.Name != "laesa" {
		t.Errorf("chose %s, with error %v", got.Name, err)
	}
}

func TestDimensionsGrowWithTheSpace(t *testing.T) {
	var last indexes.Dimensions
	for _, dimensions := range []int{1, 3, 8} {
		got, err := indexes.EstimateDimensions(t.Context(), treetest.Points[float64](3000, dimensions), metrics.Vectors[float64](metrics.Euclidean), search.Options{})
		if perAxis := got.Intrinsic / float64(dimensions); err != nil || got.Expansion <= last.Expansion || got.Doubling <= last.Doubling || perAxis < 0.8 || perAxis > 1.8 {
			t.Errorf("%d dimensions: %+v and error %v, after %+v", dimensions, got, err, last)
		}
		last = got
	}
	for _, words := range [][]string{nil, {"a"}, {"a", "a", "a"}} {
		if got, err := indexes.EstimateDimensions(t.Context(), words, metrics.OSA, search.Options{}); err != nil || got != (indexes.Dimensions{Expansion: 1, Doubling: 1}) {
			t.Errorf("%q: %+v and error %v", words, got, err)
		}
	}
}

func TestCheckMetricFindsEachKindOfFlaw(t *testing.T) {
	points := treetest.Points[float64](500, 1)
	on := func(f func(gap float64) float64) search.Measure[[]float64] {
		return search.Func(func(a, b []float64) float64 { return f(a[0] - b[0]) })
	}
	for name, c := range map[string]struct {
		measure search.Measure[[]float64]
		items   int
	}{
		"negative":   {on(func(gap float64) float64 { return gap }), 2},
		"NaN":        {on(func(gap float64) float64 { return math.Abs(gap * gap / gap) }), 1},
		"never 0":    {on(func(gap float64) float64 { return math.Abs(gap) + 1 }), 1},
		"asymmetric": {on(func(gap float64) float64 { return max(gap, -2*gap) }), 2},
		"squared":    {on(func(gap float64) float64 { return gap * gap }), 3},
	} {
		var violation *indexes.Violation
		if err := indexes.CheckMetric(t.Context(), points, c.measure); !errors.As(err, &violation) || len(violation.Items) != c.items {
			t.Errorf("%s: got %v", name, err)
		}
	}
	words := treetest.Words(3000)
	if indexes.CheckMetric(t.Context(), words, metrics.OSA) == nil {
		t.Error("OSA passed for a metric")
	}
	rounded := on(func(gap float64) float64 { return float64(float32(math.Abs(gap))) })
	if err := errors.Join(indexes.CheckMetric(t.Context(), words, metrics.Damerau), indexes.CheckMetric(t.Context(), words, metrics.Hamming),
		indexes.CheckMetric(t.Context(), points, rounded), indexes.CheckMetric(t.Context(), nil, rounded)); err != nil {
		t.Error(err)
	}
}

func TestLongStringsAreSearchedWithoutLanes(t *testing.T) {
	for length, want := range map[int]bool{10: true, 1000: false} {
		for _, count := range []int{3, 300} {
			items := slices.Repeat([]string{corpora.NewSequencer(1).Bases(length)}, count)
			if got := search.NewSpace(t.Context(), metrics.Levenshtein, items, 1).Traits.Lanes; got != want {
				t.Errorf("%d strings of %d letters: Lanes is %v", count, length, got)
			}
		}
	}
}
