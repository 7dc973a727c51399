// Reflections make a symmetric matrix tridiagonal, and rotations then make it
// diagonal. Multiplying those out would cost the most by far, so they are only
// recorded, and undone on the few unit vectors that are wanted.
//
// Golub and Van Loan, "Matrix computations", section 8.3.

package pca

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/kernels/vector"
)

// negligible is far below any entry that matters in a frame, and far above underflow.
const negligible = 0x1p-900

// decompose returns the k greatest eigenvalues of a symmetric matrix, with 0 for
// any that is negative, and their vectors. It overwrites the lower triangle.
func decompose(ctx context.Context, m matrix, k int) ([]float64, matrix, error) {
	diagonal, beside := tridiagonalise(ctx, m)
	sweeps, ok := diagonalise(diagonal, beside)
	if !ok {
		return nil, matrix{}, cmp.Or(ctx.Err(), errors.New("the principal components did not converge"))
	}
	order := sketch.Counting(m.Dims)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(diagonal[b], diagonal[a]) })
	values, columns := make([]float64, k), newMatrix(m.Dims, k)
	for j, i := range order[:k] {
		values[j], columns.At(int(i))[j] = max(0, diagonal[i]), 1
	}
	for at := len(sweeps) - 1; at >= 0 && ctx.Err() == nil; at-- {
		sweeps[at].undo(columns)
	}
	vectors := transposed(columns)
	for i := 1; i < m.Dims && ctx.Err() == nil; i++ {
		for j := range k {
			u, y := m.At(i)[:i], vectors.At(j)[:i]
			floats.AddScaled(y, -floats.Dot(u, y), u)
		}
	}
	return values, vectors, ctx.Err()
}

// tridiagonalise works from the last row up, and leaves in each the u of its
// reflection I − u·uᵀ. Each reflection reaches the rows above during the next
// one's pass over them, as the update by v and w.
func tridiagonalise(ctx context.Context, m matrix) (diagonal, beside []float64) {
	n := m.Dims
	diagonal, beside = make([]float64, n), make([]float64, n)
	v, w, p := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := n - 1; i >= 0 && ctx.Err() == nil; i-- {
		row := m.At(i)[:i+1]
		floats.AddScaled(row, -v[i], w[:i+1])
		floats.AddScaled(row, -w[i], v[:i+1])
		if diagonal[i] = row[i]; i == 0 {
			break
		}
		u := row[:i]
		beside[i-1] = reflection(u)
		clear(p)
		for above := range i {
			vector.Reflect(m.At(above)[:above+1], v, w, u, p)
		}
		floats.AddScaled(p[:i], -floats.Dot(u, p[:i])/2, u)
		v, w, p = u, p, w
	}
	return diagonal, beside
}

// reflection turns x into the u that leaves only its last entry, and returns that.
func reflection(x []float64) float64 {
	length, last := floats.Norm(x, 2), x[len(x)-1]
	if length < negligible {
		clear(x)
		return 0
	}
	x[len(x)-1] += math.Copysign(length, last)
	floats.Scale(1/math.Sqrt(length)/math.Sqrt(length+math.Abs(last)), x)
	return -math.Copysign(length, last)
}

// A sweep rotates each row from first on with the next, the last pair first.
type sweep struct {
	first int
	turns []struct{ cos, sin float64 }
}

// diagonalise leaves the eigenvalues on the diagonal, and reports whether it could.
func diagonalise(diagonal, beside []float64) (sweeps []sweep, ok bool) {
	for first := 0; first < len(diagonal) && len(sweeps) <= 30*len(diagonal); {
		last := first
		for last+1 < len(diagonal) && math.Abs(beside[last]) > 0x1p-53*(math.Abs(diagonal[last])+math.Abs(diagonal[last+1]))+negligible {
			last++
		}
		if beside[last] = 0; last == first {
			first++
		} else {
			sweeps = append(sweeps, newSweep(first, diagonal[first:last+1], beside[first:last]))
		}
	}
	return sweeps, len(sweeps) <= 30*len(diagonal)
}

// newSweep takes one step with Wilkinson's shift, chasing a bulge up the matrix.
func newSweep(first int, diagonal, beside []float64) sweep {
	s, last := sweep{first, make([]struct{ cos, sin float64 }, len(beside))}, len(beside)
	half := (diagonal[1] - diagonal[0]) / 2
	shift := diagonal[0] - beside[0]/(half+math.Copysign(math.Hypot(half, beside[0]), half))*beside[0]
	kept, bulge := diagonal[last]-shift, beside[last-1]
	for i := last - 1; i >= 0; i-- {
		length, cos, sin := math.Hypot(kept, bulge), 1.0, 0.0
		if length > negligible*0x1p-60 {
			cos, sin = kept/length, bulge/length
		}
		if s.turns[i].cos, s.turns[i].sin = cos, sin; i+1 < last {
			beside[i+1] = length
		}
		mixed := (diagonal[i]-diagonal[i+1])*sin + 2*cos*beside[i]
		diagonal[i], diagonal[i+1], beside[i] = diagonal[i]-sin*mixed, diagonal[i+1]+sin*mixed, cos*mixed-beside[i]
		if i > 0 {
			kept, bulge, beside[i-1] = beside[i], sin*beside[i-1], cos*beside[i-1]
		}
	}
	return s
}

func (s sweep) undo(columns matrix) {
	for i, turn := range s.turns {
		upper, lower := columns.At(s.first+i), columns.At(s.first+i+1)
		for j, x := range upper[:len(lower)] {
			upper[j], lower[j] = turn.cos*x+turn.sin*lower[j], turn.cos*lower[j]-turn.sin*x
		}
	}
}
