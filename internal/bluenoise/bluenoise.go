// Package bluenoise judges Poisson-disk sets, for tests and benchmarks. It shares
// no logic with the sampler.
package bluenoise

import (
	"math"
	"math/cmplx"
)

// Faults counts the pairs of points that are closer than r, and the gaps that have
// room for another, in a rectangle at the origin. A gap has a corner, where a
// circle of radius r meets another or an edge, or where two edges meet.
func Faults(coords []float64, r float64, size [2]float64) (tooClose, gaps int) {
	g := newGrid(coords, 2*r, size)
	probe := func(p complex128, near []complex128) {
		if real(p) < 0 || imag(p) < 0 || real(p) > size[0] || imag(p) > size[1] {
			return
		}
		for _, q := range near {
			if norm(p-q) < r*r*(1-1e-9) {
				return
			}
		}
		gaps++
	}
	var near []complex128
	for _, corner := range []complex128{0, complex(size[0], 0), complex(0, size[1]), complex(size[0], size[1])} {
		probe(corner, g.near(nil, corner))
	}
	for _, p := range g.points {
		near = g.near(near[:0], p)
		same := -1
		for _, q := range near {
			switch square := norm(q - p); {
			case square == 0:
				same++
			case square < r*r:
				tooClose++
			default:
				probe(p+(q-p)*complex(0.5, math.Sqrt(r*r/square-0.25)), near)
			}
		}
		tooClose += same
		for _, sign := range []float64{-1, 1} {
			for _, end := range []float64{0, 1} {
				if x := end * size[0]; math.Abs(x-real(p)) < r {
					probe(complex(x, imag(p)+sign*math.Sqrt(r*r-norm(complex(x-real(p), 0)))), near)
				}
				if y := end * size[1]; math.Abs(y-imag(p)) < r {
					probe(complex(real(p)+sign*math.Sqrt(r*r-norm(complex(y-imag(p), 0))), y), near)
				}
			}
		}
	}
	return tooClose / 2, gaps
}

func norm(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// A grid has points sorted by cell, and an empty margin.
type grid struct {
	points  []complex128
	starts  []int32
	side    float64
	columns int
}

func newGrid(coords []float64, side float64, size [2]float64) *grid {
	g := &grid{points: make([]complex128, len(coords)/2), side: side, columns: int(size[0]/side) + 3}
	g.starts = make([]int32, g.columns*(int(size[1]/side)+3)+1)
	for i := range g.points {
		g.starts[g.cell(complex(coords[2*i], coords[2*i+1]))]++
	}
	for i := range g.starts[1:] {
		g.starts[i+1] += g.starts[i]
	}
	for i := range g.points {
		p := complex(coords[2*i], coords[2*i+1])
		g.starts[g.cell(p)]--
		g.points[g.starts[g.cell(p)]] = p
	}
	return g
}

func (g *grid) cell(p complex128) int {
	return (int(imag(p)/g.side)+1)*g.columns + int(real(p)/g.side) + 1
}

func (g *grid) near(dst []complex128, p complex128) []complex128 {
	for row := -1; row <= 1; row++ {
		cell := g.cell(p) + row*g.columns
		for _, q := range g.points[g.starts[cell-1]:g.starts[cell+2]] {
			if norm(p-q) < g.side*g.side {
				dst = append(dst, q)
			}
		}
	}
	return dst
}

// Density returns the share of the unit square that disks of diameter r around
// the points cover, away from its edges. For unbiased darts it is [Jammed].
func Density(coords []float64, r float64) float64 {
	margin, inside := 5*r, 0.0
	for i := 0; i < len(coords); i += 2 {
		if max(math.Abs(coords[i]-0.5), math.Abs(coords[i+1]-0.5)) < 0.5-margin {
			inside++
		}
	}
	return inside * math.Pi * r * r / 4 / (1 - 2*margin) / (1 - 2*margin)
}

// Jammed is the density at which random sequential adsorption of disks ends.
const Jammed = 0.54707

// Power returns the periodogram of points in the unit square, averaged over
// directions, at a frequency in cycles for each unit. White noise has 1.
func Power(coords []float64, frequency float64, directions int) float64 {
	total := 0.0
	for d := range directions {
		sin, cos := math.Sincos(math.Pi * float64(d) / float64(directions))
		kx, ky := math.Round(frequency*cos), math.Round(frequency*sin)
		var sum complex128
		for i := 0; i < len(coords); i += 2 {
			sum += cmplx.Rect(1, 2*math.Pi*(kx*coords[i]+ky*coords[i+1]))
		}
		total += norm(sum)
	}
	return total / float64(directions*len(coords)/2)
}
