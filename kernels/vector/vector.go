// Package vector holds the inner loops over coordinates.
//
// [Key] and [Keys] define distance: they work in float64 and add in one fixed
// order, so that every processor gives the same bits. The other loops are
// filters, which work in the coordinates' own type and may round differently;
// their callers allow for that, and measure what passes with [Key].
package vector

import (
	"math"
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels"
)

// Float is a type of coordinate.
type Float interface{ float32 | float64 }

// A Norm folds the differences between two points into a key, which orders
// pairs of points as their distance does.
type Norm uint8

// The norms.
const (
	Squares   Norm = iota // the sum of squares
	Absolutes             // the sum of magnitudes
	Greatest              // the greatest magnitude
)

// useAVX2 is a variable so that tests can run the portable twins.
var useAVX2 = kernels.Active() >= kernels.AVX2

// IsSingle reports whether F is float32.
func IsSingle[F Float]() bool { return unsafe.Sizeof(F(0)) == 4 }

// fold adds one difference to a key. The conversion forbids a fused multiply.
func fold[F Float](norm Norm, key, difference F) F {
	switch norm {
	case Squares:
		return key + F(difference*difference) //nolint:unconvert // it rounds the product
	case Absolutes:
		return key + F(math.Abs(float64(difference)))
	}
	return max(key, F(math.Abs(float64(difference))))
}
