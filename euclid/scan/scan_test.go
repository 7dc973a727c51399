package scan_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/pointtest"
	"github.com/fuzzy/fuzzy/euclid/scan"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	points := [][]float32{{1, 0, 0, 0}, {0, 2, 0, 0}, {3, 3, 0, 0}}
	index, err := search.Build(context.Background(), points, scan.Partial[float32](metrics.Angular), search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(index.Search(nil, []float32{1, 1, 0, 0}, search.Nearest(1)))
	// Output: [{2 0}] <nil>
}

func TestPartialConforms(t *testing.T) {
	pointtest.Conform(t, scan.Partial[float32], scan.Partial[float64], 19, 2, 70)
	pointtest.Compare(t, "many panels", scan.Partial[float32](metrics.Euclidean), metrics.Euclidean, pointtest.Uniform[float32](3000, 40))
}

func TestManyNeighboursSurviveAWrongGuess(t *testing.T) {
	// The sampled panels, which the queries are also like, lie nearer than all others.
	points := pointtest.Uniform[float32](2000, 9)
	for i, point := range points.Rows() {
		if i%(24*16) < 4 || i >= points.Len()-8 {
			point[0] += 10
		}
	}
	for _, metric := range []metrics.VectorMetric{metrics.Euclidean, metrics.Manhattan} {
		pointtest.Compare(t, "striped", scan.Partial[float32](metric), metric, points)
	}
}

// recall returns the share of the true answers that sampling finds.
func recall(t *testing.T, points euclid.Points[float32], options scan.SamplingOptions, l search.Limits) float64 {
	rows := points.Rows()
	exact, _ := search.Build(t.Context(), rows[50:], scan.Partial[float32](metrics.Euclidean), search.Options{})
	index, err := search.Build(t.Context(), rows[50:], scan.Sampling[float32](metrics.Euclidean, options), search.Options{})
	if err != nil {
		t.Fatal(err)
	}
	found, wanted := 0, 0
	for _, query := range rows[:50] {
		got, _ := index.Search(nil, query, l)
		want, _ := exact.Search(nil, query, l)
		wanted += len(want)
		for _, n := range got {
			if n.Distance != metrics.VectorDistance(metrics.Euclidean, query, rows[50+n.ID]) || n.Distance > l.Distance {
				t.Fatalf("%v is not a true match", n)
			}
			if slices.Contains(want, n) {
				found++
			}
		}
	}
	return float64(found) / float64(wanted)
}

func TestSamplingRecall(t *testing.T) {
	independent := pointtest.Uniform[float32](2000, 64)
	related := pointtest.Uniform[float32](2000, 64)
	for _, point := range related.Rows() {
		for dim := 8; dim < len(point); dim++ {
			point[dim] = (point[dim%8] + point[dim/8] + point[dim]/8) / 2
		}
	}
	for name, c := range map[string]struct {
		points      euclid.Points[float32]
		options     scan.SamplingOptions
		limits      search.Limits
		least, most float64
	}{
		"related coordinates": {related, scan.SamplingOptions{}, search.Nearest(10), 0.99, 1},
		"related, by radius":  {related, scan.SamplingOptions{}, search.Within(1), 0.95, 1},
		"independent":         {independent, scan.SamplingOptions{}, search.Nearest(10), 0.5, 0.95},
		"every coordinate":    {independent, scan.SamplingOptions{Dims: 64}, search.Nearest(10), 1, 1},
	} {
		if got := recall(t, c.points, c.options, c.limits); !(c.least <= got && got <= c.most) {
			t.Errorf("%s: recall is %v, want from %v to %v", name, got, c.least, c.most)
		}
	}
}
