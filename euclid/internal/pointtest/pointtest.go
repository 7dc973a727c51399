// Package pointtest holds the awkward points that every Euclidean structure is
// tested on.
package pointtest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

// Uniform returns n points in the unit cube.
func Uniform[F euclid.Float](n, dims int) euclid.Points[F] {
	return euclid.Points[F]{Dims: dims, Coords: corpora.UniformPoints[F](n, dims, uint64(n+dims))}
}

// Shapes returns sets of n points that tie, repeat, cancel, overflow and underflow.
func Shapes[F euclid.Float](n, dims int) map[string]euclid.Points[F] {
	exponents, ulp := 1020.0, 0x1p-52
	if vector.IsSingle[F]() {
		exponents, ulp = 125, 0x1p-23
	}
	shape := func(coordinate func(i int, random float64) float64) euclid.Points[F] {
		points := Uniform[F](n, dims)
		for at, x := range points.Coords {
			points.Coords[at] = F(coordinate(at/dims, float64(x)))
		}
		return points
	}
	return map[string]euclid.Points[F]{
		"uniform":   Uniform[F](n, dims),
		"clustered": {Dims: dims, Coords: corpora.ClusteredPoints[F](n, dims, 5, 1)},
		"grid":      shape(func(_ int, x float64) float64 { return math.Floor(4*x) / 10 }),
		"repeats":   shape(func(i int, _ float64) float64 { return float64(i % 3) }),
		"line":      shape(func(i int, _ float64) float64 { return float64(i) }),
		"roundings": shape(func(_ int, x float64) float64 { return 1 + math.Floor(6*x)*ulp }),
		"exponential": shape(func(i int, x float64) float64 {
			return (1 + x) * math.Exp2(exponents*float64(2*(i*7919%n)-n)/float64(n))
		}),
		"outlier": shape(func(i int, x float64) float64 { return x * map[bool]float64{false: 1, true: 1e30}[i%(n-1) == 0] }),
		"huge":    shape(func(_ int, x float64) float64 { return (2*x - 1) * math.Exp2(exponents+2) }),
		"tiny":    shape(func(_ int, x float64) float64 { return x * math.Exp2(-exponents-10) }),
	}
}

// A Maker returns a method for a metric.
type Maker[F euclid.Float] func(metrics.VectorMetric) search.Method[[]F]

// Conform tests an exact method in both types of coordinate: by the conformance
// suite, and on every shape in each number of dimensions and under every metric.
func Conform(t *testing.T, single Maker[float32], double Maker[float64], dims ...int) {
	t.Run("float32", func(t *testing.T) { conform(t, single, dims) })
	t.Run("float64", func(t *testing.T) { conform(t, double, dims) })
}

func conform[F euclid.Float](t *testing.T, method Maker[F], dims []int) {
	rows := Shapes[F](160, dims[0])["grid"].Rows()
	metric := map[bool]metrics.VectorMetric{true: metrics.Euclidean, false: metrics.Angular}[vector.IsSingle[F]()]
	searchtest.Run(t, method(metric), metrics.Vectors[F](metric), rows[:150], rows[150:])
	refusesBadPoints(t, method(metrics.Euclidean))

	places := Uniform[F](400, 2)
	for i := range places.Len() {
		p := places.At(i)
		p[0], p[1] = F(math.Round(float64(p[0])*18)*10-90), F(math.Round(float64(p[1])*24)*15-180)
	}
	Compare(t, "places", method(metrics.Haversine), metrics.Haversine, places)
	for i, d := range dims {
		for name, points := range Shapes[F](300, d) {
			Compare(t, name, method(metrics.Euclidean), metrics.Euclidean, points)
			if other := metrics.VectorMetric(1 + (i+len(name))%3); !testing.Short() {
				Compare(t, name, method(other), other, points)
			}
		}
	}
}

// Compare checks a method against the scan, singly and in batches. It indexes all
// but the last few points, and asks for those and some more.
func Compare[F euclid.Float](t *testing.T, name string, method search.Method[[]F], metric metrics.VectorMetric, points euclid.Points[F]) {
	t.Helper()
	rows := points.Rows()
	items, queries := rows[:len(rows)-8], rows[len(rows)-16:]
	index, err := search.Build(t.Context(), items, method, search.Options{Threads: 3})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	truth, _ := search.Build(t.Context(), items, search.Scan(metrics.Vectors[F](metric)), search.Options{})
	limits := []search.Limits{search.Nearest(1), search.Nearest(7), search.Nearest(70), search.Within(0), search.Within(-1)}
	if near, _ := truth.Search(nil, queries[0], search.Nearest(20)); len(near) > 0 {
		limits = append(limits, search.Within(near[len(near)-1].Distance))
	}
	err = index.Check()
	for _, l := range limits {
		err = errors.Join(err, index.Batch(t.Context(), queries, l, func(i int, got []search.Neighbor) error {
			want, _ := truth.Search(nil, queries[i], l)
			single, err := index.Search(nil, queries[i], l)
			if !slices.Equal(got, want) || !slices.Equal(single, want) {
				return fmt.Errorf("query %d with %+v: got %.300s, want %.300s", i, l, fmt.Sprint(got, single), fmt.Sprint(want))
			}
			return err
		}))
	}
	if err != nil {
		t.Errorf("%s in %d dimensions, %v: %v", name, points.Dims, metric, err)
	}
}

func refusesBadPoints[F euclid.Float](t *testing.T, method search.Method[[]F]) {
	index, _ := search.Build(t.Context(), [][]F{{1, 2}}, method, search.Options{})
	for _, bad := range [][]F{{1, F(math.NaN())}, {F(math.Inf(-1)), 1}, {1}, {}} {
		_, err := search.Build(t.Context(), [][]F{{1, 2}, {3, 4}, bad}, method, search.Options{})
		if row, ok := errors.AsType[*euclid.RowError](err); !ok || row.Index != 2 {
			t.Errorf("building with %v gave %v, want an error for the third row", bad, err)
		}
		if _, err := index.Search(nil, bad, search.Nearest(1)); err == nil {
			t.Errorf("the query %v gave no error", bad)
		}
		answered := 0
		err = index.Batch(t.Context(), [][]F{{0, 0}, bad}, search.Nearest(1), func(int, []search.Neighbor) error {
			answered++
			return nil
		})
		if err == nil || answered > 1 {
			t.Errorf("a batch with the query %v answered %d and gave %v", bad, answered, err)
		}
	}
}
