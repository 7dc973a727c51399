package pca_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/pointtest"
	"github.com/fuzzy/fuzzy/euclid/pca"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	ctx, points := context.Background(), euclid.Points[float64]{Dims: 2, Coords: []float64{0, 0, 3, 4, 6, 8}}
	model, err := pca.Fit(ctx, points, 1, search.Options{})
	if err != nil {
		panic(err)
	}
	reduced, _ := pca.Reduce(ctx, model, points, search.Options{})
	fmt.Printf("%.1f %.1f\n", model.Components.Coords, reduced.Coords)
	// Output: [0.6 0.8] [-5.0 0.0 5.0]
}

func maker[F euclid.Float](o pca.Options) pointtest.Maker[F] {
	return func(m metrics.VectorMetric) search.Method[[]F] { return pca.LocalMethod[F](m, o) }
}

func TestConforms(t *testing.T) {
	for _, o := range []pca.Options{{Clusters: 1}, {Dims: 3}} {
		pointtest.Conform(t, maker[float32](o), maker[float64](o), 12, 2)
	}
}

// sheets returns points near so many flats, each of rank dimensions.
func sheets(n, dims, flats, rank int) euclid.Points[float64] {
	random := rand.New(rand.NewPCG(1, 1))
	axes, points := pointtest.Uniform[float64](flats*(rank+1), dims), pointtest.Uniform[float64](n, dims)
	floats.AddConst(-0.5, axes.Coords)
	for i, point := range points.Rows() {
		floats.Scale(0.001, point)
		floats.AddScaled(point, 10, axes.At(i%flats*(rank+1)))
		for axis := 1; axis <= rank; axis++ {
			floats.AddScaled(point, random.NormFloat64()/float64(axis), axes.At(i%flats*(rank+1)+axis))
		}
	}
	return points
}

func TestLocalComponentsFilterSheets(t *testing.T) {
	points := sheets(2000, 60, 4, 6)
	evaluations := func(method search.Method[[]float64]) int64 {
		pointtest.Compare(t, "sheets", method, metrics.Euclidean, points)
		index, _ := search.Build(t.Context(), points.Rows(), method, search.Options{})
		for _, query := range points.Rows()[:20] {
			_, _ = index.Search(nil, query, search.Nearest(5))
		}
		return index.Stats().Evaluations / 20
	}
	global, local := evaluations(pca.Method[float64](metrics.Euclidean, pca.Options{Dims: 6})), evaluations(pca.LocalMethod[float64](metrics.Euclidean, pca.Options{Dims: 6, Clusters: 4}))
	if local > 40 || local >= global || global > 500 {
		t.Errorf("local components measure %d points a query, and global ones %d", local, global)
	}
}

func TestFitAgreesWithSingularValues(t *testing.T) {
	for name, points := range map[string]euclid.Points[float64]{
		"small": sheets(50, 5, 1, 5), "tall": sheets(600, 100, 1, 9), "wide": sheets(12, 70, 1, 8), "no gap": pointtest.Uniform[float64](300, 60),
	} {
		const dims = 4
		model, err := pca.Fit(t.Context(), points, dims, search.Options{Threads: 2})
		if err != nil {
			t.Fatal(err)
		}
		var oracle stat.PC
		var vectors mat.Dense
		oracle.PrincipalComponents(mat.NewDense(points.Len(), points.Dims, points.Coords), nil)
		oracle.VectorsTo(&vectors)
		variances := oracle.VarsTo(nil)
		if !floats.EqualApprox(model.Variances, variances[:dims], 1e-10) || math.Abs(model.TotalVariance/floats.Sum(variances)-1) > 1e-10 {
			t.Errorf("%s: variances %v, want %v", name, model.Variances, variances[:dims])
		}
		reduced, _ := pca.Reduce(t.Context(), model, points, search.Options{})
		for i, component := range model.Components.Rows() {
			want := mat.Col(nil, i, &vectors)
			floats.Scale(math.Copysign(1, slices.Max(want)+slices.Min(want)), want)
			if coordinate := floats.Dot(points.At(7), want) - floats.Dot(model.Mean, want); !floats.EqualApprox(component, want, 1e-8) || math.Abs(reduced.At(7)[i]-coordinate) > 1e-8 {
				t.Errorf("%s: component %d is wrong", name, i)
			}
		}
	}
}

func TestComponentsAreOrthonormalOnAnyPoints(t *testing.T) {
	for _, n := range []int{2, 40} {
		for name, points := range pointtest.Shapes[float64](n, 6) {
			model, err := pca.Fit(t.Context(), points, 6, search.Options{})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			components := mat.NewDense(6, 6, model.Components.Coords)
			var products mat.Dense
			if products.Mul(components, components.T()); !mat.EqualApprox(&products, mat.NewDiagDense(6, slices.Repeat([]float64{1}, 6)), 1e-13) {
				t.Errorf("%d %s points: the components are not orthonormal", n, name)
			}
		}
	}
}

func TestReduceLocalKeepsDistancesWithinASheet(t *testing.T) {
	points := sheets(300, 20, 3, 2)
	models, err := pca.FitLocal(t.Context(), points, 3, 2, search.Options{})
	if err != nil {
		t.Fatal(err)
	}
	cluster, reduced, err := pca.ReduceLocal(t.Context(), models, points, search.Options{})
	for i := 3; i < points.Len() && err == nil; i++ {
		whole, kept := floats.Distance(points.At(i), points.At(i-3), 2), floats.Distance(reduced.At(i), reduced.At(i-3), 2)
		if cluster[i] != cluster[i-3] || cluster[i] == cluster[i-1] || math.Abs(whole-kept) > 0.01 {
			err = fmt.Errorf("point %d: cluster %d, distance %v of %v", i, cluster[i], kept, whole)
		}
	}
	if err != nil {
		t.Error(err)
	}
}

func TestSinglePrecisionKeepsFaintComponents(t *testing.T) {
	single := euclid.Convert[float32](sheets(700, 70, 1, 5))
	for dims, tolerance := range map[int]float64{5: 1e-5, 9: 1e-9} {
		got, err := pca.Fit(t.Context(), single, dims, search.Options{})
		want, _ := pca.Fit(t.Context(), euclid.Convert[float64](single), dims, search.Options{})
		if err != nil || !floats.EqualApprox(got.Components.Coords, want.Components.Coords, tolerance) {
			t.Errorf("%d components differ from those in float64 (%v)", dims, err)
		}
	}
}

func TestABadPointIsNamed(t *testing.T) {
	model, _ := pca.Fit(t.Context(), sheets(20, 9, 1, 2), 2, search.Options{})
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		points := sheets(20, 9, 1, 2)
		points.At(7)[3] = bad
		_, fitting := pca.Fit(t.Context(), points, 2, search.Options{})
		_, reducing := pca.Reduce(t.Context(), model, points, search.Options{})
		for _, err := range []error{fitting, reducing} {
			if row, ok := errors.AsType[*euclid.RowError](err); !ok || row.Index != 7 {
				t.Errorf("%v gave %v, want an error for the eighth row", bad, err)
			}
		}
	}
}
