package geo_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	// Suva and Apia lie on either side of the date line; Perth is far from both.
	places := euclid.Points[float64]{Dims: 2, Coords: []float64{-18.14, 178.44, -13.83, -171.76, -31.95, 115.86}}
	err := geo.NearEachOther(context.Background(), places, search.Within(2000), geo.Options{Metric: metrics.Haversine},
		func(place int, found []search.Neighbor) error {
			for _, n := range found {
				fmt.Printf("%d to %d: %.0f km\n", place, n.ID, n.Distance)
			}
			return nil
		})
	if err != nil {
		panic(err)
	}
	// Output:
	// 0 to 1: 1152 km
	// 1 to 0: 1152 km
}

func TestEveryExactIndexGivesTheSameRows(t *testing.T) {
	points := euclid.Points[float32]{Dims: 2, Coords: corpora.UniformPoints[float32](200, 2, 1)}
	for i, x := range points.Coords {
		points.Coords[i] = float32(int(x*13)*15 - 90) // many ties and repeats, and both poles
	}
	for metric := metrics.Euclidean; metric <= metrics.Haversine; metric++ {
		radius := metrics.VectorDistance(metric, []float32{15, 15}, []float32{30, 15})
		for _, l := range []search.Limits{search.Nearest(1), search.Within(radius), search.Within(radius).Best(4)} {
			var want []search.Neighbor
			for _, name := range append(geo.IndexNames(), "auto") {
				var got []search.Neighbor
				err := geo.NearEachOther(t.Context(), points, l, geo.Options{Metric: metric, Index: name}, func(query int, found []search.Neighbor) error {
					got = append(append(got, found...), search.Neighbor{ID: -query})
					return nil
				})
				if want == nil {
					want = got
				}
				if err != nil || !slices.Equal(got, want) && name != "sampling" {
					t.Errorf("%s under %v with %+v differs from the scan (%v)", name, metric, l, err)
				}
			}
		}
	}
}

func TestChoose(t *testing.T) {
	uniform := func(n, dims int) euclid.Points[float32] {
		return euclid.Points[float32]{Dims: dims, Coords: corpora.UniformPoints[float32](n, dims, 1)}
	}
	related := uniform(4000, 64)
	for at := range related.Coords {
		related.Coords[at] = related.Coords[at/64*64+at%5]
	}
	for _, c := range []struct {
		points  euclid.Points[float32]
		options geo.Options
		want    string
	}{
		{uniform(50, 3), geo.Options{}, "kd"},
		{uniform(4000, 64), geo.Options{}, "partial"},
		{related, geo.Options{}, "pca"},
		{related, geo.Options{Metric: metrics.Manhattan}, "partial"},
		{related, geo.Options{Queries: 1}, "scan"},
	} {
		if got, err := geo.Choose(t.Context(), c.points, c.options); got != c.want || err != nil {
			t.Errorf("%d dimensions with %+v: got %q and %v, want %q", c.points.Dims, c.options, got, err, c.want)
		}
	}
}

func TestOverlapIsInOrder(t *testing.T) {
	boxes := euclid.Boxes[float64]{Dims: 3, Coords: corpora.BoxesAround(corpora.UniformPoints[float64](400, 3, 1), 3, 0.3, 1)}
	var got, want [][2]int
	for a := range boxes.Len() {
		for b := a + 1; b < boxes.Len(); b++ {
			if boxes.At(a).Meets(boxes.At(b)) {
				want = append(want, [2]int{a, b})
			}
		}
	}
	err := geo.OverlapEachOther(t.Context(), boxes, search.Options{Threads: 3}, func(a, b int) error {
		got = append(got, [2]int{a, b})
		return nil
	})
	if err != nil || len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %d pairs and %v, want %d", len(got), err, len(want))
	}
}
