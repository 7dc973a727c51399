// A few leading eigenvectors of a large matrix come sooner by subspace
// iteration than by decomposing it: multiply a block of vectors by the matrix, make
// them orthonormal, and now and then solve the small problem within their span.

package pca

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// An effort says how good eigenvectors must be.
type effort bool

const (
	rough     effort = false // orthonormal, and near enough to filter by
	converged effort = true
)

// leading returns the k greatest eigenvalues of a symmetric matrix, none of
// which is negative, and their vectors. It may overwrite the matrix.
func (c calculator) leading(m matrix, k int, e effort) ([]float64, matrix, error) {
	block := 2*k + 16
	// More rounds would cost more than the decomposition, and fewer seldom settle.
	switch rounds := m.Dims / (6*block + 120); {
	case e == rough && 3*k <= 2*m.Dims:
		return c.refine(m, randomMatrix(k, m.Dims))
	case e == converged && rounds >= 4:
		if values, vectors, err := c.iterate(m, k, block, rounds); values != nil || err != nil {
			return values, vectors, err
		}
	}
	return decompose(c.ctx, m, k)
}

func randomMatrix(rows, columns int) matrix {
	m, random := newMatrix(rows, columns), rand.New(rand.NewPCG(1, 1))
	for i := range m.Coords {
		m.Coords[i] = random.NormFloat64()
	}
	return m
}

// iterate returns no values if they have not settled in so many rounds.
func (c calculator) iterate(m matrix, k, block, rounds int) (values []float64, q matrix, err error) {
	for q = randomMatrix(block, m.Dims); rounds > 0 && err == nil; rounds-- {
		if values, q, err = c.refine(m, q); err == nil && c.settled(m, values, q.Slice(0, k)) {
			return values[:k], q.Slice(0, k), nil
		}
	}
	return nil, matrix{}, err
}

// refine is one round: it brings the rows of q nearer to the leading vectors.
func (c calculator) refine(m, q matrix) ([]float64, matrix, error) {
	const steps = 3
	// The matrix is the left factor, since only the right one is packed.
	times := func(q matrix) matrix { return transposed(c.products(m, q)) }
	for range steps {
		q = times(q)
		orthonormalise(q)
	}
	values, turn, err := decompose(c.ctx, c.products(times(q), q), q.Len())
	if err != nil {
		return nil, matrix{}, err
	}
	return values, c.times(turn, q), nil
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
