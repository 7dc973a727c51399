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
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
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
func Fit[F euclid.Float](ctx context.Context, points euclid.Points[F], dims int, options search.Options) (*Model, error) {
	if err := checkFit(points, dims); err != nil {
		return nil, err
	}
	return fitModel(calculator{ctx, options.Threads}, points.Rows(), dims)
}

func checkFit[F euclid.Float](points euclid.Points[F], dims int) error {
	switch err := points.Check(); {
	case err != nil:
		return err
	case points.Len() == 0:
		return errors.New("there are no points")
	case dims < 1 || dims > points.Dims:
		return fmt.Errorf("points with %d coordinates have from 1 to %[1]d components, not %d", points.Dims, dims)
	}
	return nil
}

func fitModel[F euclid.Float](c calculator, rows [][]F, dims int) (*Model, error) {
	frame := sketch.NewFrame(len(rows[0]), rows, sketch.ScaleFor(rows))
	m, err := fit(c, rows, &frame, dims, converged)
	if err != nil {
		return nil, err
	}
	for _, x := range frame.Centre {
		m.Mean = append(m.Mean, x/frame.Scale)
	}
	unscaled := func(sum float64) float64 { return sum / float64(max(1, len(rows)-1)) / frame.Scale / frame.Scale }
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

// chunk is how many rows are placed in a frame at a time.
const chunk = 256

func placed[F euclid.Float](frame *sketch.Frame, rows [][]F) matrix {
	m := newMatrix(len(rows), len(frame.Centre))
	for i, row := range rows {
		sketch.Place(frame, m.At(i), row)
	}
	return m
}

// fit returns a model with no mean, whose variances are sums of squares in the frame.
func fit[F euclid.Float](c calculator, rows [][]F, frame *sketch.Frame, dims int, e effort) (*Model, error) {
	width := len(frame.Centre)
	// With fewer points than coordinates, the products of points are the smaller matrix.
	wide := len(rows) < width
	scatter := newMatrix(min(len(rows), width), min(len(rows), width))
	var all matrix
	if wide {
		all = placed(frame, rows)
		c.addProducts(scatter, all, all, true)
	} else {
		for some := range slices.Chunk(rows, chunk) {
			if err := c.ctx.Err(); err != nil {
				return nil, err
			}
			columns := transposed(placed(frame, some))
			c.addProducts(scatter, columns, columns, true)
		}
	}
	mirror(scatter)
	m := &Model{Variances: make([]float64, dims), Components: newMatrix(dims, width)}
	for i := range scatter.Dims {
		m.TotalVariance += scatter.At(i)[i]
	}
	values, vectors, err := c.leading(scatter, min(dims, scatter.Dims), e)
	if err != nil {
		return nil, err
	}
	if wide {
		vectors = c.times(vectors, all)
	}
	copy(m.Variances, values)
	copy(m.Components.Coords, vectors.Coords)
	orthonormalise(m.Components)
	return m, c.ctx.Err()
}

// Reduce returns the coordinates of the points along the model's components,
// from its mean. They are not whitened, so no distance grows.
func Reduce[F euclid.Float](ctx context.Context, m *Model, points euclid.Points[F], options search.Options) (euclid.Points[float64], error) {
	if err := checkReduce(m, points); err != nil {
		return matrix{}, err
	}
	return reduce(calculator{ctx, options.Threads}, m, points.Rows())
}

func checkReduce[F euclid.Float](m *Model, points euclid.Points[F]) error {
	if points.Len() > 0 && points.Dims != len(m.Mean) {
		return fmt.Errorf("the points have %d coordinates, but the model has %d", points.Dims, len(m.Mean))
	}
	return points.Check()
}

func reduce[F euclid.Float](c calculator, m *Model, rows [][]F) (matrix, error) {
	out := project(c, &sketch.Frame{Scale: 1, Centre: m.Mean}, rows, m.Components)
	if out.Check() != nil {
		return matrix{}, errors.New("the reduced coordinates are too great to represent")
	}
	return out, c.ctx.Err()
}

// project returns the product of each row, placed in the frame, with each of onto.
func project[F euclid.Float](c calculator, frame *sketch.Frame, rows [][]F, onto matrix) matrix {
	out := newMatrix(len(rows), onto.Len())
	step := max(chunk, 1<<20/onto.Dims)
	for from := 0; from < len(rows) && c.ctx.Err() == nil; from += step {
		to := min(from+step, len(rows))
		c.addProducts(rowsOf(out, from, to), placed(frame, rows[from:to]), onto, false)
	}
	return out
}
