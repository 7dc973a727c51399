// A few leading eigenvectors come far sooner by subspace iteration than from a
// full decomposition: multiply a block of vectors by the matrix, make them
// orthonormal, and now and then solve the small problem within their span.

package pca

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// An effort says how good eigenvectors must be.
type effort bool

const (
	rough     effort = false // orthonormal, and near enough to filter by
	converged effort = true
)

// leading returns the k greatest eigenvalues of a symmetric matrix, none of
// which is negative, and their vectors.
func (c calculator) leading(m matrix, k int, e effort) ([]float64, matrix, error) {
	const stepsARound = 3
	n, block, rounds := m.Dims, k, 1
	if e == converged {
		block = 2*k + 16
		rounds = 2 * n / block // more would cost more than the full decomposition
	}
	if 3*block > 2*n {
		rounds = 0
	}
	var q matrix
	if rounds > 0 {
		q = newMatrix(block, n)
		random := rand.New(rand.NewPCG(1, 1))
		for i := range q.Coords {
			q.Coords[i] = random.NormFloat64()
		}
	}
	for range rounds {
		for range stepsARound {
			q = c.products(q, m)
			orthonormalise(q)
		}
		values, turn, err := decompose(c.products(c.products(q, m), q))
		if err := errors.Join(err, c.ctx.Err()); err != nil {
			return nil, matrix{}, err
		}
		q = c.times(turn, q)
		if e == rough || c.settled(m, values, rowsOf(q, 0, k)) {
			return values[:k], rowsOf(q, 0, k), c.ctx.Err()
		}
	}
	values, vectors, err := decompose(m)
	if err != nil {
		return nil, matrix{}, err
	}
	return values[:k], rowsOf(vectors, 0, k), nil
}

// settled reports whether m only stretches each vector by its value.
func (c calculator) settled(m matrix, values []float64, vectors matrix) bool {
	images := c.products(vectors, m)
	for i := range vectors.Len() {
		floats.AddScaled(images.At(i), -values[i], vectors.At(i))
		if floats.Norm(images.At(i), 2) > 1e-11*values[i]+1e-14*values[0] {
			return false
		}
	}
	return true
}

// decompose returns all eigenvalues of a symmetric matrix, the greatest first,
// and their vectors. It overwrites the matrix.
func decompose(m matrix) ([]float64, matrix, error) {
	var solver gonum.Implementation
	n := m.Dims
	values, size := make([]float64, n), []float64{0}
	solver.Dsyev(lapack.EVCompute, blas.Upper, n, m.Coords, n, values, size, -1)
	work := make([]float64, max(int(size[0]), 3*n))
	if !solver.Dsyev(lapack.EVCompute, blas.Upper, n, m.Coords, n, values, work, len(work)) {
		return nil, matrix{}, errors.New("the principal components did not converge")
	}
	slices.Reverse(values)
	for row := range n {
		values[row] = max(values[row], 0)
		slices.Reverse(m.At(row))
	}
	return values, transposed(m), nil
}

// orthonormalise makes the rows orthonormal, by Gram and Schmidt's method. A row
// that depends on those before it is replaced by one that does not.
func orthonormalise(m matrix) {
	random := rand.New(rand.NewPCG(2, 2))
	for i := range m.Len() {
		// A pass that shortens a row much leaves its roundings large, so it is repeated.
		for row, kept := m.At(i), 0.0; kept < 0.5; {
			length := floats.Norm(row, 2)
			if length < 0x1p-500 || math.IsNaN(length) {
				for dim := range row {
					row[dim] = random.NormFloat64()
				}
				continue
			}
			floats.Scale(1/length, row)
			for j := range i {
				floats.AddScaled(row, -floats.Dot(row, m.At(j)), m.At(j))
			}
			switch kept = floats.Norm(row, 2); {
			case kept < 1e-13:
				clear(row)
			case kept >= 0.5:
				floats.Scale(1/kept, row)
			}
		}
	}
}
