package space

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/vector"
)

// Finite reports whether no value is a NaN or an infinity.
func Finite[F vector.Float](values []F) bool {
	if len(values) >= 16 {
		return vector.Key(vector.Absolutes, values, values, 0) == 0
	}
	var sum F
	for _, x := range values {
		sum += x * 0
	}
	return sum == 0
}

// Validate says why the metric cannot measure a point, or returns nil.
func Validate[F vector.Float](m Metric, point []F) error {
	switch {
	case !Finite(point):
		return errors.New("a coordinate is not a finite number")
	case m != Haversine:
		return nil
	case len(point) != 2:
		return fmt.Errorf("haversine needs 2 coordinates, latitude and longitude, not %d", len(point))
	case point[0] < -90 || point[0] > 90:
		return fmt.Errorf("latitude %v is not between -90 and 90 (latitude comes before longitude)", point[0])
	}
	return nil
}

// Embed appends to dst the unit vector of a point that passes [Validate], for a
// metric that is [Metric.OnSphere]. A zero vector stays zero.
func Embed[F vector.Float](m Metric, dst []float64, point []F) []float64 {
	if m == Haversine {
		z, across := sinCosDegrees(float64(point[0]))
		y, x := sinCosDegrees(float64(point[1]))
		return append(dst, across*x, across*y, z)
	}
	// Dividing by the longest coordinate first makes multiples of one vector equal.
	start := len(dst)
	dst = slices.Grow(dst, len(point))[:start+len(point)]
	unit := dst[start:]
	vector.Divide(unit, point, max(vector.Length(vector.Greatest, point), math.SmallestNonzeroFloat64))
	vector.Divide(unit, unit, max(vector.Length(vector.Squares, unit), 1))
	return dst
}

// sinCosDegrees is exact at right angles, so that a pole is one point and so
// is each place on the date line.
func sinCosDegrees(degrees float64) (sin, cos float64) {
	if math.Abs(degrees) > 360 {
		degrees = math.Mod(degrees, 360)
	}
	quarters := math.Floor(degrees/90 + 0.5)
	sin, cos = math.Sincos((degrees - 90*quarters) * (math.Pi / 180))
	switch int(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}
