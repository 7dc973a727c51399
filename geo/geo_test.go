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

func TestAutoGivesTheScansRowsAfterTrials(t *testing.T) {
	points := euclid.Points[float32]{Dims: 24, Coords: corpora.ClusteredPoints[float32](2000, 24, 40, 1)}
	for _, l := range []search.Limits{search.Nearest(3), search.Within(0.05), {Distance: 9, Count: 60, FirstID: 1800}} {
		rows := map[string][]search.Neighbor{}
		for _, name := range []string{"scan", "auto"} {
			chosen := ""
			o := geo.Options{Index: name, Chosen: func(index string) { chosen = index }}
			err := geo.NearEachOther(t.Context(), points, l, o, func(_ int, found []search.Neighbor) error {
				rows[name] = append(rows[name], found...)
				return nil
			})
			if err != nil || !slices.Contains(geo.IndexNames(), chosen) {
				t.Fatalf("%s: chose %q, with the error %v", name, chosen, err)
			}
		}
		if len(rows["scan"]) == 0 || !slices.Equal(rows["auto"], rows["scan"]) {
			t.Errorf("with %+v, auto differs from the scan", l)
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
