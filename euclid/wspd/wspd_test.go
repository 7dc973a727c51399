package wspd_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/pointtest"
	"github.com/fuzzy/fuzzy/euclid/wspd"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	points := euclid.Points[float64]{Dims: 1, Coords: []float64{0, 10, 11, 30}}
	tree, err := wspd.Build(context.Background(), points, wspd.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(tree.ClosestPair(context.Background(), search.Options{}))
	// Output: {1 2 1} true <nil>
}

func TestConforms(t *testing.T) {
	pointtest.Conform(t, wspd.Method[float32], wspd.Method[float64], 2, 3)
}

func eachTree(t *testing.T, n int, test func(name string, points euclid.Points[float64], tree *wspd.Tree[float64], leafSize int)) {
	for dims := 1; dims <= 3; dims++ {
		for name, points := range pointtest.Shapes[float64](n, dims) {
			for _, leafSize := range []int{1, 6} {
				tree, err := wspd.Build(t.Context(), points, wspd.Options{LeafSize: leafSize})
				if err != nil {
					t.Fatal(err)
				}
				test(fmt.Sprintf("%s in %d dimensions, leaves of %d", name, dims, leafSize), points, tree, leafSize)
			}
		}
	}
}

func TestEveryNodeIsAFairSplit(t *testing.T) {
	eachTree(t, 500, func(name string, points euclid.Points[float64], tree *wspd.Tree[float64], _ int) {
		for i, node := range tree.Nodes {
			tight := euclid.Box[float64](slices.Repeat(tree.Points.At(int(node.Start)), 2))
			for slot := node.Start; slot < node.End; slot++ {
				tight.Cover(slices.Repeat(points.At(int(tree.Order[slot])), 2))
			}
			if !slices.Equal(tight, tree.Boxes.At(i)) {
				t.Fatalf("%s: node %d has box %v, want %v", name, i, tree.Boxes.At(i), tight)
			}
			if dim := tight.Longest(); !node.IsLeaf() && tight.Side(dim) > 0 {
				if middle := tight.Middle(dim); tree.Boxes.At(int(node.Left)).Max()[dim] > middle || tree.Boxes.At(int(node.Right))[dim] <= middle {
					t.Fatalf("%s: node %d is not cut in the middle", name, i)
				}
			}
		}
	})
}

func TestPairsCoverEachPairOfPointsOnce(t *testing.T) {
	const n, separation = 120, 2
	eachTree(t, n, func(name string, _ euclid.Points[float64], tree *wspd.Tree[float64], leafSize int) {
		var covered [n][n]int
		for pair := range tree.Pairs(separation) {
			a, b := tree.Nodes[pair.A], tree.Nodes[pair.B]
			gap := separation * max(tree.Radius(pair.A), tree.Radius(pair.B))
			if !pair.Separated && (leafSize == 1 || !a.IsLeaf() || !b.IsLeaf()) {
				t.Fatalf("%s: %v is not separated", name, pair)
			}
			for p := a.Start; p < a.End; p++ {
				if pair.A == pair.B {
					b.Start = p + 1
				}
				for q := b.Start; q < b.End; q++ {
					covered[min(p, q)][max(p, q)]++
					if pair.Separated && metrics.VectorDistance(metrics.Euclidean, tree.Points.At(int(p)), tree.Points.At(int(q))) < gap*0.999 {
						t.Fatalf("%s: %v has points too close", name, pair)
					}
				}
			}
		}
		for p := range n {
			if at := slices.IndexFunc(covered[p][p+1:], func(times int) bool { return times != 1 }); at >= 0 {
				t.Fatalf("%s: slots %d and %d are covered %d times", name, p, p+1+at, covered[p][p+1+at])
			}
		}
	})
}

func TestPairsAreLinearInNumber(t *testing.T) {
	each := func(n int) (pairs float64) {
		tree, _ := wspd.Build(t.Context(), pointtest.Uniform[float32](n, 2), wspd.Options{})
		for range tree.Pairs(2) {
			pairs++
		}
		return pairs / float64(n)
	}
	if few, many := each(1000), each(10_000); many > 1.25*few {
		t.Errorf("%v pairs a point among 1,000, but %v among 10,000", few, many)
	}
}

func TestAllNearest(t *testing.T) {
	eachTree(t, 100, func(name string, points euclid.Points[float64], tree *wspd.Tree[float64], _ int) {
		compareAllNearest(t, name, points, tree, 1, 1)
		compareAllNearest(t, name, points, tree, 5, 1)
		compareAllNearest(t, name, points, tree, 200, 20)
	})
	points := pointtest.Uniform[float64](20_000, 2)
	tree, _ := wspd.Build(t.Context(), points, wspd.Options{LeafSize: 8})
	compareAllNearest(t, "large", points, tree, 2, 200)
}

func compareAllNearest(t *testing.T, name string, points euclid.Points[float64], tree *wspd.Tree[float64], k, step int) {
	all, err := tree.AllNearest(t.Context(), k, search.Options{Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	scan, _ := search.Build(t.Context(), points.Rows(), search.Scan(metrics.Vectors[float64](metrics.Euclidean)), search.Options{})
	for i := 0; i < points.Len(); i += step {
		l := search.Nearest(k)
		l.Filter = func(id int) bool { return id != i }
		if want, _ := scan.Search(nil, points.At(i), l); !slices.Equal(all[i], want) {
			t.Fatalf("%s: the %d nearest to point %d are %v, want %v", name, k, i, all[i], want)
		}
	}
}

func TestFewPoints(t *testing.T) {
	for n := range 3 {
		tree, _ := wspd.Build(t.Context(), pointtest.Uniform[float32](n, 2), wspd.Options{})
		if _, ok, err := tree.ClosestPair(t.Context(), search.Options{}); ok != (n == 2) || err != nil || len(tree.Regions()) != max(0, 2*n-1) {
			t.Errorf("%d points: a closest pair is %v, with error %v", n, ok, err)
		}
	}
}
