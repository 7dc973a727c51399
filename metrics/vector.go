package metrics

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/internal/space"
)

// Float is a type of coordinate. Distances are computed in float64 for both.
type Float interface{ float32 | float64 }

// A VectorMetric is a distance between vectors. Each is a true metric.
//
// Vectors of different lengths are +Inf apart, and so never match. So is a
// vector that the metric cannot measure: one with a NaN or an infinity, or
// with a latitude beyond a pole.
type VectorMetric uint8

// The distances between vectors.
const (
	// Euclidean is the length of the straight line.
	Euclidean = VectorMetric(space.Euclidean)
	// Manhattan is the sum of the differences.
	Manhattan = VectorMetric(space.Manhattan)
	// Chebyshev is the greatest difference.
	Chebyshev = VectorMetric(space.Chebyshev)
	// Angular is the angle in radians, from 0 to π. It ranks as cosine
	// similarity does. A zero vector is at a right angle to all others.
	Angular = VectorMetric(space.Angular)
	// Haversine is the great-circle distance in kilometres between places given
	// as latitude and longitude in degrees, on a sphere of [EarthRadius].
	Haversine = VectorMetric(space.Haversine)
)

// EarthRadius is the mean radius of the Earth, in kilometres.
const EarthRadius = space.EarthRadius

var vectorMetricNames = [...]string{"euclidean", "manhattan", "chebyshev", "angular", "haversine"}

// String returns the metric's name in lower case.
func (m VectorMetric) String() string { return vectorMetricNames[m] }

// ParseVectorMetric returns the metric with the given name, in any letter case.
func ParseVectorMetric(name string) (VectorMetric, error) {
	at := slices.Index(vectorMetricNames[:], strings.ToLower(name))
	if at < 0 {
		return 0, fmt.Errorf("no distance between points is called %q; use %s", name, strings.Join(vectorMetricNames[:], ", "))
	}
	return VectorMetric(at), nil
}

// VectorDistance returns the distance between a and b: the very number that
// [Vectors] and every index report for them.
func VectorDistance[F Float](metric VectorMetric, a, b []F) float64 {
	m := space.Metric(metric)
	if len(a) != len(b) {
		return math.Inf(1)
	}
	if m == space.Euclidean || m == space.Manhattan {
		// In a sum, a bad coordinate shows in the result.
		if distance := space.Exact(m, a, b); !math.IsNaN(distance) {
			return distance
		}
		return math.Inf(1)
	}
	if space.Validate(m, a) != nil || space.Validate(m, b) != nil {
		return math.Inf(1)
	}
	if !m.OnSphere() {
		return space.Exact(m, a, b)
	}
	var unitA, unitB [16]float64
	return space.Exact(m, space.Embed(m, unitA[:0], a), space.Embed(m, unitB[:0], b))
}
