// Package space defines the distances between vectors, once for the measures
// and for every Euclidean index, so that all report the same bits.
//
// Each distance rises with a key from package vector. Angles and great circles
// are measured between unit vectors, where the key is the squared chord.
package space

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels/vector"
)

// A Metric is a distance between vectors.
type Metric uint8

// The metrics.
const (
	Euclidean Metric = iota
	Manhattan
	Chebyshev
	Angular
	Haversine
)

// EarthRadius is the mean radius of the Earth, in kilometres.
const EarthRadius = 6371.0088

// leastSquare is the least sum of squares that lost no digit to underflow.
const leastSquare = 0x1p-900

// Norm returns the norm of the metric's keys.
func (m Metric) Norm() vector.Norm {
	switch m {
	case Manhattan:
		return vector.Absolutes
	case Chebyshev:
		return vector.Greatest
	}
	return vector.Squares
}

// OnSphere reports whether points go through [Embed] before they are measured.
func (m Metric) OnSphere() bool { return m >= Angular }

// EmbeddedDims returns how many coordinates are measured for points that have dims.
func (m Metric) EmbeddedDims(dims int) int {
	if m == Haversine && dims > 0 {
		return 3
	}
	return dims
}

func (m Metric) radius() float64 {
	if m == Haversine {
		return EarthRadius
	}
	return 1
}

// Radius returns a distance in the metric's norm that no two embedded points
// within limit exceed, whatever the rounding.
func (m Metric) Radius(limit float64) float64 {
	if m.OnSphere() {
		limit = m.chord(limit)
	}
	return limit * (1 + 0x1p-40)
}

func (m Metric) chord(limit float64) float64 {
	angle := limit / m.radius()
	switch {
	case angle < 0.01: // the arc is barely longer than its chord
		return angle
	case angle < math.Pi:
		return 2 * math.Sin(angle/2)
	}
	return math.Inf(1)
}

// Bound returns a key that no two embedded points within limit exceed.
func (m Metric) Bound(limit float64) float64 {
	radius := m.Radius(limit)
	if m == Manhattan || m == Chebyshev {
		return radius
	}
	return radius*radius + leastSquare
}

// Distance measures between embedded points of one length. It is exact if it
// is at most limit, and otherwise some value above limit.
func Distance[F vector.Float](m Metric, a, b []F, limit float64) float64 {
	bound := m.Bound(limit)
	key := vector.Key(m.Norm(), a, b, bound)
	if key > bound {
		return math.Inf(1)
	}
	return Finish(m, key, a, b)
}

// Exact is [Distance] with no limit.
func Exact[F vector.Float](m Metric, a, b []F) float64 {
	return Finish(m, vector.Key(m.Norm(), a, b, math.Inf(1)), a, b)
}

// Finish turns the exact key between a and b into their distance.
func Finish[F vector.Float](m Metric, key float64, a, b []F) float64 {
	if m == Manhattan || m == Chebyshev {
		return key
	}
	length := math.Sqrt(key)
	if !Ordinary(key) {
		length = scaledLength(a, b)
	}
	if m == Euclidean {
		return length
	}
	return m.radius() * angle(length, a, b)
}

// Ordinary reports whether a sum of squares neither overflowed nor underflowed,
// so that its root is the Euclidean distance.
func Ordinary(key float64) bool { return key >= leastSquare && key <= math.MaxFloat64 }

// scaledLength is the Euclidean distance where squares overflow or underflow.
func scaledLength[F vector.Float](a, b []F) float64 {
	longest := vector.Key(vector.Greatest, a, b, math.Inf(1))
	if longest == 0 || longest > math.MaxFloat64 {
		return longest
	}
	scale := 0x1p-600
	if longest < 1 {
		scale = 0x1p600
	}
	sum := 0.0
	for i, x := range a {
		d := (float64(x) - float64(b[i])) * scale
		sum += float64(d * d)
	}
	return math.Sqrt(sum) / scale
}

// angle returns the angle between unit vectors that lie chord apart. The
// arcsine loses digits near a straight angle, and is wrong for a zero vector,
// whose chord to any other is 1; Kahan's formula serves both.
func angle[F vector.Float](chord float64, a, b []F) float64 {
	if chord < 1.75 && math.Abs(chord-1) > 1e-9 {
		return 2 * math.Asin(chord/2)
	}
	if chord > math.MaxFloat64 {
		return chord
	}
	apart, together := 0.0, 0.0
	for i, x := range a {
		d, s := float64(x)-float64(b[i]), float64(x)+float64(b[i])
		apart += float64(d * d)
		together += float64(s * s)
	}
	return 2 * math.Atan2(math.Sqrt(apart), math.Sqrt(together))
}
