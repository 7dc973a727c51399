// With u and v the offsets of a query and of a point from a node's centre, in
// bandwidths, the kernel is exp(−u²/2)·exp(−v²/2)·exp(u·v). The Taylor series of
// the last factor parts u from v, so the sums over v are made once. Cut off
// before degree p, in a node of radius r, it is off for each point by at most
//
//	exp(−max(0, |u|−r)²/2) · (|u|·r)^p / p!

package density

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/space"
)

// A series lists the monomials in a few variables, by degree.
type series struct {
	steps   []step
	ends    []int     // ends[p] is the number of monomials of degree below p
	weights []float64 // one over the factorials of each monomial's exponents
}

// A step makes monomials by multiplying a run of earlier ones by a variable.
type step struct{ dim, from, to int }

func newSeries(dims int) series {
	const mostTerms, highest = 2048, 28
	s := series{ends: []int{0, 1}, weights: []float64{1}}
	if dims > 4 {
		return s
	}
	// Monomials from heads[dim] on have no variable before dim. exponents holds
	// that of each one's first variable, which is firsts.
	heads, firsts, exponents := make([]int, dims), []int{dims}, []int{0}
	for len(s.ends) <= highest && s.terms() < mostTerms {
		end := s.terms()
		for dim, head := range heads {
			heads[dim] = s.terms()
			s.steps = append(s.steps, step{dim, head, end})
			for i := head; i < end; i++ {
				exponent := 1
				if firsts[i] == dim {
					exponent += exponents[i]
				}
				firsts, exponents = append(firsts, dim), append(exponents, exponent)
				s.weights = append(s.weights, s.weights[i]/float64(exponent))
			}
		}
		s.ends = append(s.ends, s.terms())
	}
	return s
}

func (s *series) terms() int { return len(s.weights) }

// monomials fills out, whose length is one of ends, with those of x times first.
func (s *series) monomials(out, x []float64, first float64) {
	out[0] = first
	for i, at := 0, 1; at < len(out); i++ {
		step := s.steps[i]
		from, factor := out[step.from:step.to], x[step.dim]
		to := out[at:][:len(from)]
		for k, monomial := range from {
			to[k] = monomial * factor
		}
		at += len(from)
	}
}

// seriesRadius is the widest node, in bandwidths, that has a series.
const seriesRadius = 1.25

// merits reports whether a series could spare enough work on a node.
func (s *series) merits(points int, radius float64) bool {
	const usualDegree = 9
	return radius <= seriesRadius && len(s.ends) > usualDegree && points > 2*s.ends[usualDegree]
}

type moments struct {
	centre []float64
	radius float64 // in bandwidths
	sums   []float64
}

func (e *Estimator) radius(box euclid.Box[float64]) float64 {
	return space.Exact(space.Euclidean, box.Min(), box.Max()) / 2 / e.bandwidth
}

// degree returns the least p at which (|u|·r)^p / p! is at most allowed, and that
// value. It returns 0 if p has more than so many terms.
func (s *series) degree(product, allowed float64, terms int) (int, float64) {
	off := 1.0
	for p := 1; p < len(s.ends) && s.ends[p] <= terms; p++ {
		if off *= product / float64(p); off <= allowed {
			return p, off
		}
	}
	return 0, 0
}

// expand gives a node the moments that queries a few bandwidths away will need.
func (e *Estimator) expand(at int32) {
	n, box := &e.nodes[at], e.boxes.At(int(at))
	m := &moments{centre: make([]float64, e.set.Dims)}
	for dim := range m.centre {
		m.centre[dim] = box.Middle(dim)
	}
	v, terms := make([]float64, e.set.Dims), 1
	for u := 0.5; u < 6; u += 0.5 {
		r := e.radius(box)
		p, _ := e.series.degree(u*r, e.tolerance/1000*math.Exp(max(0, u-r)*max(0, u-r)/2), n.Len())
		terms = max(terms, e.series.ends[p])
	}
	m.sums = make([]float64, terms)
	powers := make([]float64, terms)
	for slot := n.Start; slot < n.End; slot++ {
		e.set.Get(int(slot), v)
		square := e.offsetFrom(v, v, m.centre)
		m.radius = max(m.radius, math.Sqrt(square))
		e.series.monomials(powers, v, math.Exp(-square/2))
		floats.Add(m.sums, powers)
	}
	floats.Mul(m.sums, e.series.weights[:terms])
	n.moments = m
}

// offsetFrom writes point − centre in bandwidths, and returns its square.
func (e *Estimator) offsetFrom(offset, point, centre []float64) (square float64) {
	for dim, x := range point {
		offset[dim] = (x - centre[dim]) / e.bandwidth
		square += offset[dim] * offset[dim]
	}
	return square
}

// addSeries adds a node by its series, if that is close enough.
func (s *summer) addSeries(n *node, share float64) bool {
	m, count := n.moments, float64(n.Len())
	square := s.offsetFrom(s.offset, s.query, m.centre)
	u := math.Sqrt(square)
	gap, span := max(0, u-m.radius), u+m.radius
	greatest := atMost(-gap * gap / 2 * math.Log2E)
	// The node's own least sum earns error too. And as a query meets only so many
	// series, each may take a fixed part of what is left, however few its points.
	least := 0.9 * atMost(-span*span/2*math.Log2E)
	const rounding = 0x1p-46
	share = max(share, 0) * max(1, s.remaining/count/float64(int(2)<<(3*len(s.query))))
	allowed := share + s.tolerance*least/4
	p, off := s.series.degree(u*m.radius, allowed/greatest-rounding, len(m.sums))
	if p == 0 {
		return false
	}
	powers := s.powers[:s.series.ends[p]]
	s.series.monomials(powers, s.offset, math.Exp(-square/2))
	s.add(count, floats.Dot(powers, m.sums[:len(powers)]), count*greatest*(off+rounding))
	return true
}
