// Package geometry measures the Euclidean structures beside their peers.
package geometry

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

var (
	//go:embed peers/nanoflann.cpp
	nanoflannSource string
	//go:embed peers/boost.cpp
	boostSource string
	//go:embed peers/peers.py
	pythonSource string
)

// Suite returns the benchmarks of points and boxes.
func Suite() harness.Suite {
	return harness.Suite{
		Name: "geometry",
		About: "Library calls on coordinates in memory. Uniform and clustered sets are generated. The real ones are a laser scan of a " +
			"building from CGAL (a street is twelve of it), GeoNames' cities, and Fashion-MNIST, whose 64 dimensions are its first principal components. " +
			"Queries come from the same source as the points, in random order; scipy's time in the k-d cases is scaled from a tenth of them. Peers round differently, so neighbours agree if their " +
			"true distances do.",
		Needs: harness.Needs{
			Apt:   []string{"libboost-dev", "libcgal-demo", "libtimezonemap-data", "dataset-fashion-mnist"},
			Conda: []string{"python=3.12", "numpy", "scipy", "pykdtree", "nanoflann", "faiss-cpu", "scikit-learn"},
		},
		Cases: []harness.Case{
			{Name: "kd-uniform", Run: func(b *harness.B) { kdTree(b, uniform[float32](million+kdQueries, 3), kdQueries) }},
			{Name: "kd-clustered", Run: func(b *harness.B) { kdTree(b, clustered[float32](million+kdQueries, 3), kdQueries) }},
			{Name: "kd-float64", Run: func(b *harness.B) { kdTree(b, uniform[float64](million+kdQueries, 3), kdQueries) }},
			{Name: "kd-building", Run: func(b *harness.B) { kdTree(b, buildings(b, 1), 20_000) }},
			{Name: "kd-street", Run: func(b *harness.B) { kdTree(b, buildings(b, 12), kdQueries) }},
			{Name: "rtree-uniform", Run: func(b *harness.B) { rTree(b, uniform[float32](million+windows, 2), windows, 0.002) }},
			{Name: "rtree-clustered", Run: func(b *harness.B) { rTree(b, clustered[float64](million+windows, 2), windows, 0.0002) }},
			{Name: "rtree-cities", Run: func(b *harness.B) { rTree(b, cities(b), 5000, 0.5) }},
			{Name: "fashion-64", Run: fashion64},
			{Name: "fashion-784", Run: fashion784},
			{Name: "auto", Run: autoAgainstBest},
			{Name: "defaults", Run: defaults},
			{Name: "reduce", Run: reductions},
			{Name: "density-million", Run: densityOfAll},
			{Name: "wspd", Run: wellSeparated},
			{Name: "density-uniform", Run: func(b *harness.B) { kernelDensity(b, uniform[float64](102_000, 2), 0.02) }},
			{Name: "density-clustered", Run: func(b *harness.B) { kernelDensity(b, clustered[float64](102_000, 3), 0.02) }},
			{Name: "density-cities", Run: func(b *harness.B) { kernelDensity(b, cities(b), 2) }},
		},
	}
}

const million, kdQueries, windows = 1_000_000, 200_000, 100_000

func uniform[F euclid.Float](n, dims int) euclid.Points[F] {
	return euclid.Points[F]{Dims: dims, Coords: corpora.UniformPoints[F](n, dims, 1)}
}

func clustered[F euclid.Float](n, dims int) euclid.Points[F] {
	return euclid.Points[F]{Dims: dims, Coords: corpora.ClusteredPoints[F](n, dims, 100, 1)}
}

// holdOut returns the last count points as queries.
func holdOut[F euclid.Float](all euclid.Points[F], count int) (points, queries euclid.Points[F]) {
	return all.Slice(0, all.Len()-count), all.Slice(all.Len()-count, all.Len())
}

func typeName[F euclid.Float]() string { return fmt.Sprintf("%T", F(0)) }

// runCpp runs a C++ peer, whose answers are at b.Temp(name).
func runCpp[F euclid.Float](b *harness.B, name, source string, first, second []F, flags ...string) harness.Result {
	element := map[string]string{"float32": "float", "float64": "double"}[typeName[F]()]
	program := b.CompileCpp(name+"-"+element, source, append(flags, "-DREAL="+element)...)
	return b.Run(harness.Command(program, harness.Save(b, "first", first), harness.Save(b, "second", second), b.Temp(name)))
}

// runPython runs a Python peer, whose answers are at b.Temp(name).
func runPython[F euclid.Float](b *harness.B, name string, points, queries euclid.Points[F], settings ...string) harness.Result {
	args := []string{name, typeName[F](), fmt.Sprint(points.Dims), harness.Save(b, "first", points.Coords), harness.Save(b, "second", queries.Coords), b.Temp(name)}
	return b.Run(b.Python(pythonSource, append(args, settings...)...))
}

// sameNeighbours reports whether a peer's k neighbours of each query that it
// answered lie at the distances of ours, within a relative tolerance.
func sameNeighbours[F euclid.Float](b *harness.B, peer string, metric metrics.VectorMetric, k int, points, queries euclid.Points[F], ours []search.Neighbor, tolerance float64) bool {
	ids := harness.Load[int32](b, fmt.Sprint(b.Temp(peer), ".", k))
	if len(ids) == 0 || len(ids) > len(ours) || len(ours) != k*queries.Len() {
		return false
	}
	distances := make([]float64, k)
	for query := range len(ids) / k {
		for i, id := range ids[query*k:][:k] {
			distances[i] = metrics.VectorDistance(metric, queries.At(query), points.At(int(id)))
		}
		slices.Sort(distances)
		for i, n := range ours[query*k:][:k] {
			if distances[i] < n.Distance || distances[i] > n.Distance*(1+tolerance) {
				return false
			}
		}
	}
	return true
}
