package corpora

import (
	"math"
	"math/rand/v2"
)

// UniformPoints returns n points in the unit cube of dims dimensions, end to
// end. The same seed gives the same points.
func UniformPoints[F float32 | float64](n, dims int, seed uint64) []F {
	random, coords := rand.New(rand.NewPCG(seed, 0)), make([]F, n*dims)
	for i := range coords {
		coords[i] = F(random.Float64())
	}
	return coords
}

// ClusteredPoints returns n points in dims dimensions, end to end and in no
// order. Each is drawn from one of so many normal clusters, whose centres lie in
// the unit cube and whose widths run from 0.001 to 0.05. The same seed gives
// the same points.
func ClusteredPoints[F float32 | float64](n, dims, clusters int, seed uint64) []F {
	clusters = max(1, clusters)
	shapes := UniformPoints[float64](clusters, dims+1, seed)
	for at := dims; at < len(shapes); at += dims + 1 {
		shapes[at] = 0.001 * math.Pow(50, shapes[at])
	}
	random, coords := rand.New(rand.NewPCG(seed, 1)), make([]F, 0, n*dims)
	for range n {
		shape := shapes[random.IntN(clusters)*(dims+1):]
		for _, centre := range shape[:dims] {
			coords = append(coords, F(centre+shape[dims]*random.NormFloat64()))
		}
	}
	return coords
}

// BoxesAround returns a box around each of the points in centres: its least
// corner, then its greatest. Each side is of a random length up to longest. The
// same seed gives the same boxes.
func BoxesAround[F float32 | float64](centres []F, dims int, longest F, seed uint64) []F {
	random, coords := rand.New(rand.NewPCG(seed, 2)), make([]F, 2*len(centres))
	for i, centre := range centres {
		half, at := longest*F(random.Float64())/2, i/dims*dims+i
		coords[at], coords[at+dims] = centre-half, centre+half
	}
	return coords
}
