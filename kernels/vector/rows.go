// These loops pass over whole rows in float64. The assembly takes values four at
// a time, and Go the rest.

package vector

import (
	"math"
	"unsafe"
)

// inLanes returns how many of a row's first values go to the assembly.
func inLanes(n int) int {
	if !useAVX2 || n < 8 {
		return 0
	}
	return n &^ 3
}

// origin is never written.
var origin [1024]float64

// Length returns the distance of a point from the origin, in a norm. Under
// [Squares] it may overflow or underflow.
func Length[F Float](norm Norm, point []F) (length float64) {
	zeros := unsafe.Slice((*F)(unsafe.Pointer(&origin)), len(origin))
	for ; len(point) > 0; point = point[min(len(point), len(zeros)):] {
		length = join(norm, length, Key(norm, point[:min(len(point), len(zeros))], zeros, math.Inf(1)))
	}
	if norm == Squares {
		return math.Sqrt(length)
	}
	return length
}

// Place writes row·scale − centre for each of rows, which lie end to end.
func Place[E, F Float](dst []E, rows []F, scale float64, centre []float64) {
	dims, first := len(centre), inLanes(len(centre))
	for at := 0; at < len(rows); at += dims {
		to, row := dst[at:][:dims], rows[at:][:dims]
		if first > 0 {
			placeAVX2(to, row[:first], scale, centre)
		}
		for i := first; i < dims; i++ {
			to[i] = E(float64(float64(row[i])*scale) - centre[i])
		}
	}
}

// Accumulate adds row·scale to sums for each of rows, which lie end to end.
func Accumulate[F Float](sums []float64, rows []F, scale float64) {
	dims, first := len(sums), inLanes(len(sums))
	for at := 0; at < len(rows); at += dims {
		row := rows[at:][:dims]
		if first > 0 {
			accumulateAVX2(sums, row[:first], scale)
		}
		for i := first; i < dims; i++ {
			sums[i] += float64(float64(row[i]) * scale)
		}
	}
}

// Divide writes row/by. dst may be row itself.
func Divide[F Float](dst []float64, row []F, by float64) {
	dst, first := dst[:len(row)], inLanes(len(row))
	if first > 0 {
		divideAVX2(dst, row[:first], by)
	}
	for i := first; i < len(row); i++ {
		dst[i] = float64(row[i]) / by
	}
}

// Reflect does for one row, up to the diagonal, its part of two steps on a
// symmetric matrix A: A −= v·wᵀ + w·vᵀ, and then p += A·u.
func Reflect(row, v, w, u, p []float64) {
	last := len(row) - 1
	vi, wi, ui, first, sum := v[last], w[last], u[last], inLanes(last), p[last]
	if first > 0 {
		sum += reflectAVX2(row[:first], v, w, u, p, vi, wi, ui)
	}
	for j := first; j < last; j++ {
		row[j] -= vi*w[j] + wi*v[j]
		sum += row[j] * u[j]
		p[j] += row[j] * ui
	}
	row[last] -= 2 * vi * wi
	p[last] = sum + row[last]*ui
}
