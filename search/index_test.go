package search_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

func gap(a, b float64) float64 { return math.Abs(a - b) }

func numbers(seed uint64, n int, step float64) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	all := make([]float64, n)
	for i := range all {
		all[i] = float64(random.IntN(n)) * step
	}
	return all
}

func numberIndex(t *testing.T, items []float64, threads int) *search.Index[float64] {
	t.Helper()
	index, err := search.Build(t.Context(), items, search.Scan(search.Func(gap)), search.Options{Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	return index
}

func TestScanConforms(t *testing.T) {
	for name, step := range map[string]float64{"whole": 1, "fractions": 0.1, "huge": 1e9} {
		t.Run(name, func(t *testing.T) {
			measure := search.Func(gap)
			searchtest.Run(t, search.Scan(measure), measure, numbers(1, 600, step), numbers(2, 30, 20*step))
		})
	}
}

func TestScoresAndInfiniteDistancesConform(t *testing.T) {
	measure := search.Func(func(a, b float64) float64 {
		if int(a)%3 != int(b)%3 {
			return math.Inf(1)
		}
		return -1 / (1 + gap(a, b))
	})
	searchtest.Run(t, search.Scan(measure), measure, numbers(1, 300, 1), numbers(2, 20, 7))
}

// stutter offers every item three times, as overlapping ranges do.
type stutter struct{ search.Method[float64] }

func (s stutter) Build(ctx context.Context, items []float64, threads int) (search.Engine[float64], error) {
	engine, err := s.Method.Build(ctx, items, threads)
	return stutterEngine{engine}, err
}

type stutterEngine struct{ search.Engine[float64] }

func (e stutterEngine) NewWalker() search.Walker[float64] { return stutterWalker{e.Engine.NewWalker()} }

type stutterWalker struct{ once search.Walker[float64] }

func (w stutterWalker) Walk(query float64, c *search.Collector) error {
	return errors.Join(w.once.Walk(query, c), w.once.Walk(query, c), w.once.Walk(query, c))
}

func TestRepeatedOffersCountOnce(t *testing.T) {
	measure := search.Func(gap)
	searchtest.Run(t, stutter{search.Scan(measure)}, measure, numbers(3, 300, 1), numbers(4, 20, 9))
}

func TestBadLimitsAreRefused(t *testing.T) {
	index := numberIndex(t, []float64{1}, 1)
	for _, l := range []search.Limits{{Distance: math.NaN()}, {Count: -1}, {Epsilon: -1}, {Epsilon: math.NaN()}} {
		if _, err := index.Search(nil, 1, l); err == nil {
			t.Errorf("%+v was accepted", l)
		}
	}
}

func TestSearcherAllocatesNothing(t *testing.T) {
	searcher := numberIndex(t, numbers(1, 500, 1), 1).NewSearcher()
	defer searcher.Close()
	found := make([]search.Neighbor, 0, 500)
	for _, l := range []search.Limits{search.Within(40), search.Nearest(5), search.Nearest(100)} {
		if allocations := testing.AllocsPerRun(5, func() { found, _ = searcher.Search(found[:0], 250, l) }); allocations > 0 {
			t.Errorf("%+v: %v allocations", l, allocations)
		}
	}
}

func TestBatchStopsAtTheFirstError(t *testing.T) {
	full := errors.New("full")
	for _, threads := range []int{1, 4} {
		calls := 0
		err := numberIndex(t, numbers(1, 20, 1), threads).Batch(t.Context(), numbers(2, 50000, 1), search.Nearest(1),
			func(query int, _ []search.Neighbor) error {
				if calls++; query == 3000 {
					return full
				}
				return nil
			})
		if !errors.Is(err, full) || calls != 3001 {
			t.Errorf("%d threads: error %v after %d calls", threads, err, calls)
		}
	}
}

func TestSearchesRunDuringChanges(t *testing.T) {
	const size = 2000
	index := numberIndex(t, []float64{0}, 1)
	var readers sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	for range 2 {
		readers.Go(func() {
			for ctx.Err() == nil {
				// Item i has the value i, and the even ones are never removed.
				even := (index.NextID() - 1) &^ 1
				found, err := index.Search(nil, float64(even), search.Within(0))
				if err != nil || !slices.Equal(found, []search.Neighbor{{ID: even}}) {
					t.Errorf("item %d: found %v, error %v", even, found, err)
					return
				}
			}
		})
	}
	for id := 1; id < size; id++ {
		if _, err := index.Add(ctx, float64(id)); err != nil {
			t.Error(err)
		}
		if id%4 == 3 {
			index.Remove(id/2 | 1)
		}
	}
	stop()
	readers.Wait()
	if got := index.Len(); got != size-size/4 {
		t.Errorf("%d items remain, want %d", got, size-size/4)
	}
}

func TestStatsCountTheWork(t *testing.T) {
	index := numberIndex(t, []float64{1, 2, 3, 10}, 1)
	if _, err := index.Search(nil, 2, search.Within(1)); err != nil {
		t.Fatal(err)
	}
	if got, want := index.Stats(), (search.Stats{Queries: 1, Evaluations: 4, Matches: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func Example() {
	years := []float64{1969, 1989, 2001, 1991}
	apart := search.Func(func(a, b float64) float64 { return math.Abs(a - b) })
	index, err := search.Build(context.Background(), years, search.Scan(apart), search.Options{})
	if err != nil {
		panic(err)
	}
	nearest, _ := index.Search(nil, 1990, search.Nearest(3))
	for _, n := range nearest {
		fmt.Println(years[n.ID], n.Distance)
	}
	// Output:
	// 1989 1
	// 1991 1
	// 2001 11
}
