// Package exact says on which side of a line or a plane a point lies, with no
// error from rounding. It tries plain arithmetic first, and otherwise sums the
// determinant's terms without loss. Products must neither overflow nor underflow.
//
// Shewchuk, "Adaptive precision floating-point arithmetic and fast robust
// geometric predicates", 1997.
package exact

import (
	"fmt"
	"math"
)

// Largest is the greatest coordinate for which nothing overflows.
const Largest = 1e100

// Validate reports a coordinate that is not a number, or is beyond [Largest].
func Validate(coords []float64) error {
	for _, x := range coords {
		if !(math.Abs(x) <= Largest) {
			return fmt.Errorf("%v is not a number within ±%v", x, Largest)
		}
	}
	return nil
}

// A sum is parts that do not overlap, from the least in magnitude, with no zeros.
type sum []float64

func (s sum) add(x float64) sum {
	if x == 0 {
		return s
	}
	kept := s[:0]
	for _, part := range s {
		total := x + part
		taken := total - x
		if lost := (x - (total - taken)) + (part - taken); lost != 0 {
			kept = append(kept, lost)
		}
		x = total
	}
	if x != 0 {
		kept = append(kept, x)
	}
	return kept
}

func product(a, b float64) (rounded, lost float64) {
	rounded = float64(a * b)
	return rounded, math.FMA(a, b, -rounded)
}

func (s sum) addProduct(a, b float64) sum {
	rounded, lost := product(a, b)
	return s.add(lost).add(rounded)
}

func (s sum) value() (total float64) {
	for _, part := range s {
		total += part
	}
	return total
}

// Area returns twice the signed area of a triangle: positive if c is to the left
// of the line from a to b. Its sign is exact, and its relative error under 2⁻⁴⁴.
func Area(a, b, c [2]float64) float64 {
	p, q := float64((b[0]-a[0])*(c[1]-a[1])), float64((b[1]-a[1])*(c[0]-a[0]))
	if math.Abs(p-q) >= 0x1p-7*(math.Abs(p)+math.Abs(q)) {
		return p - q
	}
	if c == a || c == b {
		return 0
	}
	s := make(sum, 0, 12)
	for range 3 {
		s = s.addProduct(a[0], b[1]).addProduct(-a[1], b[0])
		a, b, c = b, c, a
	}
	return s.value()
}

// Turn returns the sign of [Area], faster.
func Turn(a, b, c [2]float64) int {
	p, q := (b[0]-a[0])*(c[1]-a[1]), (b[1]-a[1])*(c[0]-a[0])
	if math.Abs(p-q) >= 0x1p-50*(math.Abs(p)+math.Abs(q)) {
		return sign(p - q)
	}
	return sign(Area(a, b, c))
}

// Side returns 1 if a, b and c turn anticlockwise as seen from d, -1 if they turn
// clockwise, and 0 if all four lie in a plane.
func Side(a, b, c, d *[3]float64) int {
	ux, uy, uz := b[0]-a[0], b[1]-a[1], b[2]-a[2]
	vx, vy, vz := c[0]-a[0], c[1]-a[1], c[2]-a[2]
	wx, wy, wz := d[0]-a[0], d[1]-a[1], d[2]-a[2]
	volume := wx*(uy*vz-uz*vy) + wy*(uz*vx-ux*vz) + wz*(ux*vy-uy*vx)
	size := math.Abs(wx)*(math.Abs(uy*vz)+math.Abs(uz*vy)) + math.Abs(wy)*(math.Abs(uz*vx)+math.Abs(ux*vz)) + math.Abs(wz)*(math.Abs(ux*vy)+math.Abs(uy*vx))
	if math.Abs(volume) >= 0x1p-49*size {
		return sign(volume)
	}
	if *d == *a || *d == *b || *d == *c || *c == *a || *c == *b {
		return 0
	}
	s := make(sum, 0, 32)
	for _, face := range [4][3]*[3]float64{{b, c, d}, {a, d, c}, {a, b, d}, {a, c, b}} {
		for i := range 3 {
			j, k := (i+1)%3, (i+2)%3
			p, lostP := product(face[1][j], face[2][k])
			q, lostQ := product(-face[1][k], face[2][j])
			x := face[0][i]
			s = s.addProduct(x, lostP).addProduct(x, lostQ).addProduct(x, p).addProduct(x, q)
		}
	}
	return sign(s.value())
}

func sign(x float64) int {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return 0
}
