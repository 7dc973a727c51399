package metrics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

func ExampleVectorDistance() {
	paris, tokyo := []float64{48.8566, 2.3522}, []float64{35.6762, 139.6503}
	fmt.Printf("%.0f km\n", metrics.VectorDistance(metrics.Haversine, paris, tokyo))
	// Output: 9712 km
}

func TestVectorDistance(t *testing.T) {
	type v = []float64
	inf, degree := math.Inf(1), metrics.EarthRadius*math.Pi/180
	for _, c := range []struct {
		metric metrics.VectorMetric
		a, b   v
		want   float64
	}{
		{metrics.Euclidean, v{0, 0}, v{3, 4}, 5},
		{metrics.Euclidean, v{0, 0}, v{3e200, 4e200}, 5e200},
		{metrics.Euclidean, v{0, 0}, v{3e-200, 4e-200}, 5e-200},
		{metrics.Euclidean, v{}, v{}, 0},
		{metrics.Euclidean, v{1}, v{1, 2}, inf},
		{metrics.Euclidean, v{inf}, v{inf}, inf},
		{metrics.Manhattan, v{1, -1}, v{3, 4}, 7},
		{metrics.Chebyshev, v{1, -1}, v{3, 4}, 5},
		{metrics.Chebyshev, v{1, math.NaN(), 1, 1}, v{3, 4, 1, 1}, inf},
		{metrics.Angular, v{1, 3}, v{7, 21}, 0},
		{metrics.Angular, v{1, 0}, v{1, 1e-9}, 1e-9},
		{metrics.Angular, v{1, 0}, v{-1, 1e-9}, math.Pi - 1e-9},
		{metrics.Angular, v{1e300, 0}, v{0, 1e-300}, math.Pi / 2},
		{metrics.Angular, v{0, 0}, v{2, 5}, math.Pi / 2},
		{metrics.Angular, v{0, 0}, v{0, 0}, 0},
		{metrics.Haversine, v{0, 179.5}, v{0, -179.5}, degree},
		{metrics.Haversine, v{12, 180}, v{12, -180}, 0},
		{metrics.Haversine, v{90, 10}, v{90, -133}, 0},
		{metrics.Haversine, v{89, 0}, v{89, 180}, 2 * degree},
		{metrics.Haversine, v{30, 20}, v{-30, 200}, 180 * degree},
		{metrics.Haversine, v{91, 0}, v{0, 0}, inf},
	} {
		got := metrics.VectorDistance(c.metric, c.a, c.b)
		if got != c.want && (c.want == inf || !(math.Abs(got-c.want) <= 1e-13*c.want)) {
			t.Errorf("%v from %v to %v is %v, want %v", c.metric, c.a, c.b, got, c.want)
		}
		probe := metrics.Vectors[float64](c.metric).Pack([]v{{1, 2, 3}, c.b}).NewProbe()
		probe.Reset(c.a)
		if packed := probe.Distance(1, got); packed != got {
			t.Errorf("%v from %v to %v is %v packed, but %v as a pair", c.metric, c.a, c.b, packed, got)
		}
	}
}

func TestVectorsConform(t *testing.T) {
	t.Run("float32", testVectorsConform[float32])
	t.Run("float64", testVectorsConform[float64])
}

func testVectorsConform[F metrics.Float](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for metric, dims := range []int{70, 5, 3, 9, 2} {
		metric := metrics.VectorMetric(metric)
		points := make([][]F, 110)
		for i := range points {
			for range dims {
				points[i] = append(points[i], F(r.IntN(7)-3)*29.9)
			}
		}
		plain := search.Func(func(a, b []F) float64 { return metrics.VectorDistance(metric, a, b) })
		searchtest.Run(t, search.Scan(metrics.Vectors[F](metric)), plain, points[:100], points[95:])
	}
}
