// Package pca is principal component analysis: the few directions along which
// points vary most. It reduces points to those, and searches by them exactly.
//
// A projection onto orthonormal directions never lengthens a distance. So what
// lies too far away in the projection lies too far away in truth, and only the
// rest need be measured. Local PCA first clusters the points, and gives each
// cluster directions of its own.
//
// Chakrabarti and Mehrotra, "Local dimensionality reduction", 2000; Halko,
// Martinsson and Tropp, "Finding structure with randomness", 2011.
package pca

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// A Model is the principal components of some points.
type Model struct {
	Mean []float64
	// Components are orthonormal, and in order of falling variance. Each has the
	// sign that makes its longest coordinate positive.
	Components euclid.Points[float64]
	// Variances are the points' sample variances along each component, and
	// TotalVariance is their sum over all directions.
	Variances     []float64
	TotalVariance float64
}

// Fit returns the first dims principal components of the points. It fails with
// a [*euclid.RowError] on a point that is not finite.
//
// Points in float32 with 64 coordinates or more are multiplied in float32, unless
// a component has under a ten-thousandth of the first one's variance.
func Fit[F euclid.Float](ctx context.Context, points euclid.Points[F], dims int, options search.Options) (*Model, error) {
	if err := validateFit(points, dims); err != nil {
		return nil, err
	}
	return fitModel(calculator{ctx, options.Threads}, points, dims)
}

// validateFit leaves it to frameOf to find a point that is not finite.
func validateFit[F euclid.Float](points euclid.Points[F], dims int) error {
	switch {
	case !isWhole(points):
		return points.Validate()
	case points.Len() == 0:
		return errors.New("there are no points")
	case dims < 1 || dims > points.Dims:
		return fmt.Errorf("points with %d coordinates have from 1 to %[1]d components, not %d", points.Dims, dims)
	}
	return nil
}

func isWhole[F euclid.Float](points euclid.Points[F]) bool {
	return len(points.Coords) == points.Len()*points.Dims
}

// frameOf reads the points from memory only once, unless their sum is not finite.
func frameOf[F euclid.Float](points euclid.Points[F]) (sketch.Frame, error) {
	sum, longest := make([]float64, points.Dims), []float64{0}
	for some := range slices.Chunk(points.Coords, (1+4096/points.Dims)*points.Dims) {
		longest[0] = max(longest[0], vector.Length(vector.Greatest, some))
		vector.Accumulate(sum, some, 1)
	}
	if !space.Finite(sum) {
		return sketch.NewFrame(points, sketch.ScaleFor(points)), points.Validate()
	}
	frame := sketch.NewFrame(matrix{Dims: points.Dims, Coords: sum}, sketch.ScaleFor(matrix{Dims: 1, Coords: longest}))
	vector.Divide(frame.Centre, frame.Centre, float64(points.Len()))
	return frame, nil
}

func fitModel[F euclid.Float](c calculator, points euclid.Points[F], dims int) (*Model, error) {
	frame, err := frameOf(points)
	if err != nil {
		return nil, err
	}
	m, err := fit(c, points, &frame, dims, converged)
	if err != nil {
		return nil, err
	}
	for _, x := range frame.Centre {
		m.Mean = append(m.Mean, x/frame.Scale)
	}
	unscaled := func(sum float64) float64 { return sum / float64(max(1, points.Len()-1)) / frame.Scale / frame.Scale }
	m.TotalVariance = unscaled(m.TotalVariance)
	for i, sum := range m.Variances {
		m.Variances[i] = unscaled(sum)
		component := m.Components.At(i)
		if -slices.Min(component) > slices.Max(component) {
			floats.Scale(-1, component)
		}
	}
	return m, nil
}

// fit returns a model with no mean, whose variances are sums of squares in the frame.
func fit[F euclid.Float](c calculator, points euclid.Points[F], frame *sketch.Frame, dims int, e effort) (*Model, error) {
	const manyDims, faintest = 64, 1e-4
	if e == rough || vector.IsSingle[F]() && points.Dims >= manyDims {
		m, err := fitScatter(c, scatter[float32](c, frame, points), points, frame, dims, e)
		if e == rough || err != nil || m.Variances[dims-1] > faintest*m.Variances[0]+0x1p-60 {
			return m, err
		}
	}
	return fitScatter(c, scatter[float64](c, frame, points), points, frame, dims, e)
}

func fitScatter[F euclid.Float](c calculator, scatter matrix, points euclid.Points[F], frame *sketch.Frame, dims int, e effort) (*Model, error) {
	m := &Model{Variances: make([]float64, dims), Components: newMatrix(dims, points.Dims)}
	for i := range scatter.Dims {
		m.TotalVariance += scatter.At(i)[i]
	}
	values, vectors, err := c.leading(scatter, min(dims, scatter.Dims), e)
	if err != nil {
		return nil, err
	}
	if scatter.Dims < points.Dims { // the vectors weigh points
		vectors = c.times(vectors, placed(frame, points))
	}
	copy(m.Variances, values)
	copy(m.Components.Coords, vectors.Coords)
	orthonormalise(m.Components)
	return m, c.ctx.Err()
}

// Reduce returns the coordinates of the points along the model's components,
// from its mean. They are not whitened, so no distance grows.
func Reduce[F euclid.Float](ctx context.Context, m *Model, points euclid.Points[F], options search.Options) (euclid.Points[float64], error) {
	if points.Dims != len(m.Mean) || !isWhole(points) {
		return matrix{Dims: m.Components.Len()}, validateReduce(m, points)
	}
	return reduce(calculator{ctx, options.Threads}, m, points)
}

func validateReduce[F euclid.Float](m *Model, points euclid.Points[F]) error {
	if points.Len() > 0 && points.Dims != len(m.Mean) {
		return fmt.Errorf("the points have %d coordinates, but the model has %d", points.Dims, len(m.Mean))
	}
	return points.Validate()
}

func reduce[F euclid.Float](c calculator, m *Model, points euclid.Points[F]) (matrix, error) {
	out := project(c, &sketch.Frame{Scale: 1, Centre: m.Mean}, points, m.Components)
	if out.Validate() != nil { // a point that is not finite shows here
		return matrix{}, cmp.Or(points.Validate(), errors.New("the reduced coordinates are too great to represent"))
	}
	return out, c.ctx.Err()
}
