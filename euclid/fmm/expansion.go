// Expansions are in the solid harmonics Υ of Dehnen, "A fast multipole method for
// stellar dynamics", 2014, whose addition theorem has no coefficients:
//
//	Υ(n,m; x+y) = ∑ Υ(k,l; x) Υ(n−k,m−l; y)
//
// A multipole about c has the terms M(n,m) = ∑ mass·Υ(n,m; (x−c)/s), and a local
// expansion gives ∑ mass/r at x as ∑ F(n,m)·conj Υ(n,m; (c−x)/s). Dividing by the
// cell's size s keeps every term in range. Only the orders m ≥ 0 are stored,
// since term (n,−m) is (−1)ᵐ times the conjugate of term (n,m).

package fmm

import (
	"math/cmplx"

	"github.com/fuzzy/fuzzy/kernels/gravity"
)

type vector = [3]float64

// A basis is the harmonics of some degrees, in the order of [gravity.Row].
type basis struct {
	degrees, terms int
	rise, fall     []float64 // the recurrence in n, for each term
}

func newBasis(degrees int) *basis {
	b := &basis{degrees: degrees, terms: degrees * (degrees + 1) / 2}
	for m := range degrees {
		for n := m; n < degrees; n++ {
			next := float64((n+1)*(n+1) - m*m)
			b.rise, b.fall = append(b.rise, float64(2*n+1)/next), append(b.fall, 1/next)
		}
	}
	return b
}

func (b *basis) index(n, m int) int { return m*b.degrees - m*(m+1)/2 + n }

func scaled(z complex128, x float64) complex128 { return complex(real(z)*x, imag(z)*x) }

// between returns (to − from)·factor.
func between(from, to vector, factor float64) vector {
	return vector{(to[0] - from[0]) * factor, (to[1] - from[1]) * factor, (to[2] - from[2]) * factor}
}

func dot(a, b vector) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func place(body *gravity.Body) vector { return vector{body[0], body[1], body[2]} }

// addHarmonics adds weight·Υ(v) to dst.
func (b *basis) addHarmonics(dst []complex128, v vector, weight float64) {
	square, corner, at := dot(v, v), complex(weight, 0), 0
	for m := range b.degrees {
		count := b.degrees - m
		terms, rise, fall := dst[at:][:count], b.rise[at:][:count], b.fall[at:][:count]
		before, now := 0.0, 1.0
		for i := range terms {
			terms[i] += scaled(corner, now)
			before, now = now, rise[i]*v[2]*now-fall[i]*square*before
		}
		corner, at = corner*scaled(complex(v[0], v[1]), 0.5/float64(m+1)), at+count
	}
}

// An expander does the arithmetic of single expansions, for one goroutine.
type expander struct {
	*basis
	harmonics   []complex128
	left, right []complex128 // unfolded
	weights     [][4]complex128
}

func (b *basis) newExpander() *expander {
	full := b.degrees * b.degrees
	return &expander{b, make([]complex128, b.terms), make([]complex128, full), make([]complex128, full), make([][4]complex128, b.terms)}
}

// unfold writes term (n,m) times ratioⁿ at n²+n+m, for negative orders too.
func (b *basis) unfold(dst, terms []complex128, ratio float64) {
	power := 1.0
	for n := range b.degrees {
		sign := 1.0
		for m := range n + 1 {
			term := scaled(terms[b.index(n, m)], power)
			dst[n*n+n-m], dst[n*n+n+m] = scaled(cmplx.Conj(term), sign), term
			sign = -sign
		}
		power *= ratio
	}
}

func (e *expander) harmonicsAt(v vector) []complex128 {
	clear(e.harmonics)
	e.addHarmonics(e.harmonics, v, 1)
	return e.harmonics
}

// expand sets dst to the multipole of a cell's bodies.
func (b *basis) expand(dst []complex128, c *cell, bodies []gravity.Body) {
	clear(dst)
	for i := c.span[0]; i < c.span[1]; i++ {
		b.addHarmonics(dst, between(c.centre, place(&bodies[i]), c.inverse()), bodies[i][3])
	}
}

// raise adds a child's multipole to its parent's.
func (e *expander) raise(dst, multipole []complex128, parent, child *cell) {
	e.unfold(e.left, e.harmonicsAt(between(parent.centre, child.centre, parent.inverse())), 1)
	e.unfold(e.right, multipole, child.radius/parent.radius)
	for n := range e.degrees {
		for m := range n + 1 {
			var sum complex128
			for k := range n + 1 {
				j := n - k
				for l := max(-k, m-j); l <= min(k, m+j); l++ {
					sum += e.left[k*k+k+l] * e.right[j*j+j+m-l]
				}
			}
			dst[e.index(n, m)] += sum
		}
	}
}

// lower sets a child's local expansion from its parent's.
func (e *expander) lower(dst, local []complex128, parent, child *cell) {
	step := between(child.centre, parent.centre, parent.inverse())
	step[1] = -step[1] // conjugates the harmonics
	e.unfold(e.left, e.harmonicsAt(step), 1)
	e.unfold(e.right, local, 1)
	power := 1.0
	for n := range e.degrees {
		for m := range n + 1 {
			var sum complex128
			for k := range e.degrees - n {
				j := n + k
				terms := e.right[j*j+j+m-k:][:2*k+1]
				for i, harmonic := range e.left[k*k:][:2*k+1] {
					sum += harmonic * terms[i]
				}
			}
			dst[e.index(n, m)] = scaled(sum, power)
		}
		power *= child.radius / parent.radius
	}
}

// evaluate adds to each body's field that of a local expansion of the given size.
func (e *expander) evaluate(fields []gravity.Field, bodies []gravity.Body, local []complex128, centre vector, size float64) {
	weights := e.gradient(local, size)
	for i := range bodies {
		var x, y, z, potential float64
		for at, harmonic := range e.harmonicsAt(between(place(&bodies[i]), centre, 1/size)) {
			w, re, im := &weights[at], real(harmonic), imag(harmonic)
			x += re*real(w[0]) + im*imag(w[0])
			y += re*real(w[1]) + im*imag(w[1])
			z += re*real(w[2]) + im*imag(w[2])
			potential += re*real(w[3]) + im*imag(w[3])
		}
		f := &fields[i]
		f[0], f[1], f[2], f[3] = f[0]+x, f[1]+y, f[2]+z, f[3]+potential
	}
}

// gradient returns the weight of each harmonic in each part of the field.
func (e *expander) gradient(local []complex128, size float64) [][4]complex128 {
	e.unfold(e.right, local, 1)
	for n := range e.degrees {
		for m := range n + 1 {
			w, both := &e.weights[e.index(n, m)], -float64(min(m+1, 2)) // orders m and −m
			*w = [4]complex128{3: scaled(e.right[n*n+n+m], both)}
			if at := (n+1)*(n+2) + m; n+1 < e.degrees {
				below, above := e.right[at-1], e.right[at+1]
				w[0] = scaled(above-below, both/2/size)
				w[1] = scaled((above+below)*-1i, both/2/size)
				w[2] = scaled(e.right[at], both/size)
			}
		}
	}
	return e.weights
}
