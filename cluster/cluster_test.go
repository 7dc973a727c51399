package cluster_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/search"
)

func gap(a, b float64) float64 { return math.Abs(a - b) }

func onLine() search.Method[float64] { return search.Scan(search.Func(gap)) }

// layouts are sparse, tied, crowded, and crowded only after a sparse start.
func layouts() map[string][]float64 {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n, spread int) (points []float64) {
		for range n {
			points = append(points, float64(random.IntN(spread)))
		}
		return points
	}
	sorted := draw(600, 60)
	slices.Sort(sorted)
	late := draw(500, 5000)
	for _, x := range draw(500, 12) {
		late = append(late, x-100)
	}
	return map[string][]float64{"none": nil, "one": {1}, "sparse": draw(600, 3000), "dense": draw(600, 400), "sorted": sorted, "late": late}
}

func TestGreedyEqualsItsDefinition(t *testing.T) {
	for name, points := range layouts() {
		want := make([]search.Neighbor, len(points))
		for i := range points {
			want[i].ID = i
			for j := range i {
				if d := gap(points[i], points[j]); want[j].ID == j && d <= 3 && (want[i].ID == i || d < want[i].Distance) {
					want[i] = search.Neighbor{ID: j, Distance: d}
				}
			}
		}
		for _, threads := range []int{1, 3} {
			done := 0
			got, err := cluster.Greedy(t.Context(), points, onLine(), cluster.Options{Distance: 3, Threads: threads, Progress: func(n, _ int) { done = n }})
			if err != nil || !slices.Equal(got, want) || done != len(points) {
				t.Errorf("%s on %d threads: wrong groups or progress (%d), error %v", name, threads, done, err)
			}
		}
	}
}

func TestGreedyIsNotQuadraticInCopies(t *testing.T) {
	points := make([]float64, 20000)
	for i := range points {
		points[i] = float64(i / 10000 * 100)
	}
	var measured atomic.Int64
	counting := search.Func(func(a, b float64) float64 { measured.Add(1); return gap(a, b) })
	if _, err := cluster.Greedy(t.Context(), points, search.Scan(counting), cluster.Options{Distance: 1, Threads: 1}); err != nil {
		t.Fatal(err)
	}
	if got := measured.Load(); got > 10*int64(len(points)) {
		t.Errorf("%d distances for %d items in two groups", got, len(points))
	}
}

// flood gives each item, in order, all that it reaches and nobody has yet.
func flood(order []int, linked func(a, b int) bool) []int {
	leaders := slices.Repeat([]int{-1}, len(order))
	var claim func(leader, a int)
	claim = func(leader, a int) {
		if leaders[a] >= 0 {
			return
		}
		leaders[a] = leader
		for b := range leaders {
			if linked(a, b) {
				claim(leader, b)
			}
		}
	}
	for _, a := range order {
		claim(a, a)
	}
	return leaders
}

func TestChainsEqualTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, points := range layouts() {
		if testing.Short() {
			points = points[len(points)*2/3:]
		}
		index, err := search.Build(t.Context(), points, onLine(), search.Options{})
		if err != nil {
			t.Fatal(err)
		}
		order, sizes := make([]int, len(points)), make([]int, len(points))
		for i := range order {
			order[i], sizes[i] = i, 1+random.IntN(9)
		}
		near := func(a, b int) bool { return gap(points[a], points[b]) <= 2 }
		connected := flood(order, near)
		slices.SortStableFunc(order, func(a, b int) int { return sizes[b] - sizes[a] })
		directional := flood(order, func(a, b int) bool { return near(a, b) && sizes[a] >= 2*sizes[b]-1 })
		for _, threads := range []int{1, 3} {
			options := cluster.Options{Distance: 2, Threads: threads}
			if got, err := cluster.Connected(t.Context(), index, options); err != nil || !slices.Equal(got, connected) {
				t.Errorf("%s, connected, %d threads: wrong groups, error %v", name, threads, err)
			}
			if got, err := cluster.Directional(t.Context(), index, sizes, options); err != nil || !slices.Equal(got, directional) {
				t.Errorf("%s, directional, %d threads: wrong groups, error %v", name, threads, err)
			}
		}
	}
}

func TestCancelledWorkIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := cluster.Greedy(ctx, make([]float64, 1000), onLine(), cluster.Options{Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLinkageNames(t *testing.T) {
	if got, err := cluster.ParseLinkage("Directional"); err != nil || got.String() != "directional" {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := cluster.ParseLinkage("single"); err == nil {
		t.Error("an unknown linkage passed")
	}
}
