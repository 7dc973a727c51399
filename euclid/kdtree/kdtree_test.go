package kdtree_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/pointtest"
	"github.com/fuzzy/fuzzy/euclid/kdtree"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	points := euclid.Points[float64]{Dims: 2, Coords: []float64{3, 4, 1, 1, 9, 9}}
	tree, err := kdtree.Build(context.Background(), points, kdtree.Options{}, search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(tree.Search(nil, []float64{0, 0}, search.Within(5)))
	fmt.Println(tree.Window(nil, euclid.Box[float64]{5, 5, 9, 9}))
	// Output:
	// [{1 1.4142135623730951} {0 5}] <nil>
	// [2] <nil>
}

func maker[F euclid.Float](o kdtree.Options) pointtest.Maker[F] {
	return func(m metrics.VectorMetric) search.Method[[]F] { return kdtree.Method[F](m, o) }
}

func TestConforms(t *testing.T) {
	for dims, o := range map[int]kdtree.Options{9: {}, 1: {Split: kdtree.Median, LeafSize: 1}} {
		pointtest.Conform(t, maker[float32](o), maker[float64](o), 3, dims)
	}
}

func TestLargeTreesBuildOnSeveralThreads(t *testing.T) {
	shapes := pointtest.Shapes[float32](40_000, 2)
	for _, name := range []string{"clustered", "grid", "exponential"} {
		pointtest.Compare(t, name, kdtree.Method[float32](metrics.Euclidean, kdtree.Options{}), metrics.Euclidean, shapes[name])
	}
}

func TestEqualPointsShareALeaf(t *testing.T) {
	points := euclid.Points[float64]{Dims: 1, Coords: slices.Repeat([]float64{1, 2}, 100_000)}
	for _, split := range []kdtree.Split{kdtree.SlidingMidpoint, kdtree.Median} {
		index, _ := search.Build(t.Context(), points.Rows(), kdtree.Method[float64](metrics.Euclidean, kdtree.Options{Split: split}), search.Options{})
		got, _ := index.Search(nil, []float64{1.25}, search.Nearest(2))
		if want := []search.Neighbor{{ID: 0, Distance: 0.25}, {ID: 2, Distance: 0.25}}; !slices.Equal(got, want) || index.Stats().Evaluations > 64 {
			t.Errorf("got %v after %d evaluations, want %v", got, index.Stats().Evaluations, want)
		}
	}
}

func TestRegionsAreShallowAndTileTheBox(t *testing.T) {
	grid := euclid.Points[float64]{Dims: 2}
	for i := range 100 * 100 {
		grid.Coords = append(grid.Coords, float64(i/100), float64(i%100))
	}
	for name, points := range map[string]euclid.Points[float64]{"sorted grid": grid, "exponential": pointtest.Shapes[float64](10_000, 2)["exponential"]} {
		regions, err := kdtree.Regions(points, kdtree.Options{})
		area, depth := 0.0, 0
		for _, r := range regions {
			if depth = max(depth, r.Depth); r.Leaf {
				area += r.Box.Side(0) / regions[0].Box.Side(0) * (r.Box.Side(1) / regions[0].Box.Side(1))
			}
		}
		if err != nil || depth > 40 || math.Abs(area-1) > 1e-9 {
			t.Errorf("%s: depth %d, leaves cover %v, error %v", name, depth, area, err)
		}
	}
}

func TestPrunesWhereSquaresOverflowOrUnderflow(t *testing.T) {
	points := pointtest.Shapes[float64](20_000, 2)["exponential"]
	index, _ := search.Build(t.Context(), points.Rows(), kdtree.Method[float64](metrics.Euclidean, kdtree.Options{}), search.Options{})
	for _, query := range points.Rows()[:100] {
		_, _ = index.Search(nil, query, search.Nearest(2))
	}
	if each := index.Stats().Evaluations / 100; each > 500 {
		t.Errorf("%d evaluations a query", each)
	}
}

func TestWindow(t *testing.T) {
	for name, points := range pointtest.Shapes[float32](2000, 3) {
		tree, _ := kdtree.Build(t.Context(), points, kdtree.Options{}, search.Options{})
		for i := range 20 {
			box := euclid.Box[float32](slices.Repeat(points.At(i), 2))
			box.Cover(slices.Repeat(points.At(i*i), 2))
			var want []int
			for id, point := range points.Rows() {
				if box.Contains(point) {
					want = append(want, id)
				}
			}
			got, err := tree.Window(nil, box)
			if slices.Sort(got); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%s, box %v: got %d points and %v, want %d", name, box, len(got), err, len(want))
			}
		}
	}
}

func TestBatchKeepsTheOrderOfQueries(t *testing.T) {
	points := pointtest.Uniform[float32](3000, 3)
	tree, _ := kdtree.Build(t.Context(), points, kdtree.Options{}, search.Options{Threads: 2})
	for _, l := range []search.Limits{search.Nearest(3), search.Within(0.1)} {
		next := 0
		err := tree.Batch(t.Context(), points.Rows(), l, func(i int, got []search.Neighbor) error {
			want, err := tree.Search(nil, points.At(i), l)
			if next++; i != next-1 || !slices.Equal(got, want) {
				return fmt.Errorf("query %d: got %v, want %v", i, got, want)
			}
			return err
		})
		if err != nil || next != points.Len() {
			t.Errorf("after %d queries: %v", next, err)
		}
	}
}

func TestSearchAllocatesNothing(t *testing.T) {
	points := pointtest.Uniform[float64](1000, 3)
	index, _ := search.Build(t.Context(), points.Rows(), kdtree.Method[float64](metrics.Euclidean, kdtree.Options{}), search.Options{})
	s, found := index.NewSearcher(), make([]search.Neighbor, 0, 10)
	defer s.Close()
	if n := testing.AllocsPerRun(20, func() { _, _ = s.Search(found, points.At(5), search.Nearest(10)) }); n > 0 {
		t.Errorf("%v allocations a search", n)
	}
}
