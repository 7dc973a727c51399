package metrics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

func randomGraph(t *testing.T, random *rand.Rand, nodes int) (*metrics.Graph, []metrics.Edge) {
	t.Helper()
	edges := make([]metrics.Edge, nodes+random.IntN(nodes))
	for i := range edges {
		edges[i] = metrics.Edge{A: random.IntN(nodes), B: random.IntN(nodes), Weight: float64(random.IntN(9)) / 4}
	}
	graph, err := metrics.NewGraph(nodes, edges)
	if err != nil {
		t.Fatal(err)
	}
	return graph, edges
}

func TestGraphEqualsBellmanFord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for nodes := 1; nodes < 40; nodes++ {
		graph, edges := randomGraph(t, random, nodes)
		for a := range nodes {
			want := slices.Repeat([]float64{math.Inf(1)}, nodes)
			want[a] = 0
			for range nodes {
				for _, e := range edges {
					want[e.A], want[e.B] = min(want[e.A], want[e.B]+e.Weight), min(want[e.B], want[e.A]+e.Weight)
				}
			}
			for b := range nodes {
				near, ok := graph.Within(a, b, 2)
				if got := graph.Distance(a, b); got != want[b] || ok != (got <= 2) || ok && near != got {
					t.Fatalf("%v: from %d to %d is %v, within 2 is %v, %v; want %v", edges, a, b, got, near, ok, want[b])
				}
			}
		}
	}
}

func TestGraphScanConforms(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	graph, _ := randomGraph(t, random, 200)
	items := append(random.Perm(200)[:120], 5, 5, -1, 200)
	searchtest.Run(t, search.Scan(graph), graph, items, []int{0, 1, 2, 3, 4, 5, 999})
}

func TestBadGraphsAreRefused(t *testing.T) {
	for _, e := range []metrics.Edge{{A: 2}, {B: -1}, {Weight: -1}, {Weight: math.NaN()}, {Weight: math.Inf(1)}} {
		if _, err := metrics.NewGraph(2, []metrics.Edge{e}); err == nil {
			t.Errorf("%+v was accepted", e)
		}
	}
}

func ExampleGraph() {
	roads, err := metrics.NewGraph(4, []metrics.Edge{{A: 0, B: 1, Weight: 2}, {A: 1, B: 2, Weight: 3}, {A: 0, B: 2, Weight: 9}})
	if err != nil {
		panic(err)
	}
	fmt.Println(roads.Distance(0, 2), roads.Distance(0, 3))
	// Output: 5 +Inf
}
