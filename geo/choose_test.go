package geo

import (
	"math"
	"slices"
	"testing"
)

func TestRace(t *testing.T) {
	const n = 100_000
	// A cost is a query's nanoseconds on all the points, and its power of their number.
	type costs map[string][2]float64
	even, clustered := costs{"partial": {2e5, 1}, "kd": {9e5, 1}, "pca": {6e5, 1}}, costs{"partial": {2e5, 1}, "kd": {1e4, 0.7}, "pca": {3e4, 0.7}}
	for name, c := range map[string]struct {
		dims, queries int
		costs         costs
		manhattan     bool
		want          string
		builds        []string // on all the points
	}{
		"one query":                {dims: 64, queries: 1, want: "scan"},
		"too few to repay a tree":  {dims: 64, queries: 40, want: "partial"},
		"few dimensions":           {dims: 3, queries: n, want: "kd"},
		"no structure":             {dims: 64, queries: 600, costs: even, want: "partial"},
		"clusters, briefly":        {dims: 64, queries: 150, costs: clustered, want: "partial"},
		"clusters":                 {dims: 64, queries: 3000, costs: clustered, want: "kd"},
		"components":               {dims: 64, queries: 3000, costs: costs{"partial": {2e5, 1}, "kd": {9e5, 1}, "pca": {3e4, 0.7}}, want: "pca"},
		"pivots":                   {dims: 64, queries: n, costs: costs{"partial": {2e5, 1}, "kd": {9e5, 1}, "vp": {2e4, 0.6}}, manhattan: true, want: "vp"},
		"a sample that undersells": {dims: 12, queries: n, costs: costs{"partial": {6e4, 1}, "kd": {3e4, 0.2}}, want: "kd", builds: []string{"kd"}},
		"a sample that oversells":  {dims: 12, queries: n, costs: costs{"partial": {6e4, 1}, "kd": {9e4, 1}}, want: "partial", builds: []string{"kd"}},
	} {
		var builds []string
		r := race{points: n, dims: c.dims, queries: float64(c.queries), squares: !c.manhattan}
		r.try = func(index string, size int, _ float64) (trial, error) {
			cost, ok := c.costs[index]
			if !ok {
				t.Errorf("%s: %s was tried", name, index)
			}
			if size == n {
				builds = append(builds, index)
			}
			return trial{each: cost[0] * math.Pow(float64(size)/n, cost[1])}, nil
		}
		if got, err := r.run(); got != c.want || err != nil || !slices.Equal(builds, c.builds) {
			t.Errorf("%s: got %q and %v after building %v, want %q after %v", name, got, err, builds, c.want, c.builds)
		}
	}
}

func TestABlindBidIsTimedBeforeItWins(t *testing.T) {
	r := race{points: 3000, dims: 1000, queries: 1e5, squares: true}
	r.try = func(index string, size int, _ float64) (trial, error) {
		return trial{map[string]float64{"partial": 25, "kd": 200, "pca": 300}[index] * float64(size), 1}, nil
	}
	if got, err := r.run(); got != "partial" || err != nil {
		t.Errorf("got %q and %v, want partial", got, err)
	}
}
