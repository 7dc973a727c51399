package corpora

import (
	"math"
	"math/rand/v2"
)

// PlummerPoints returns x, y and z of n stars in a Plummer sphere of unit scale:
// a dense core in a halo that has no edge.
func PlummerPoints(n int, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	coords := make([]float64, 0, 3*n)
	for range n {
		root := math.Cbrt(random.Float64() * (1 - 1e-12))
		radius, z := root/math.Sqrt(1-root*root), 2*random.Float64()-1
		sin, cos := math.Sincos(2 * math.Pi * random.Float64())
		across := radius * math.Sqrt(1-z*z)
		coords = append(coords, across*cos, across*sin, radius*z)
	}
	return coords
}
