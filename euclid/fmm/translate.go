// Turning a multipole into a local expansion takes O(p⁴) steps for p degrees, but
// only O(p³) along the z axis. So each pair is rotated onto that axis and back.
// A rotation is two turns about z, each followed by a swap of x with z, and the
// swap is a constant matrix: many pairs go through the same steps in lanes.

package fmm

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels/gravity"
)

// operators are the constant matrices of a basis.
type operators struct {
	*basis
	swap, shift, swapBack *gravity.Matrix
}

// A part is the real or the imaginary part of a term.
type part struct {
	n, m      int
	imaginary bool
}

func alternate(m int) float64 { return float64(1 - 2*(m&1)) }

func newOperators(degrees int) *operators {
	var parts []part
	for m := range degrees {
		for n := m; n < degrees; n++ {
			parts = append(parts, part{n, m, false}, part{n, m, true})
		}
	}
	matrix := func(entry func(to, from part) float64) *gravity.Matrix {
		return gravity.NewMatrix(len(parts), func(row, column int) float64 {
			to, from := parts[row], parts[column]
			if to.imaginary != from.imaginary || to.imaginary && min(to.m, from.m) == 0 {
				return 0
			}
			return entry(to, from)
		})
	}
	table := swapTable(degrees)
	swap := func(to, from part) float64 {
		if to.n != from.n {
			return 0
		}
		mirrored := alternate(from.m) * float64(min(from.m, 1)) * table.at(to.n, to.m, -from.m)
		if to.imaginary {
			mirrored = -mirrored
		}
		return table.at(to.n, to.m, from.m) + mirrored
	}
	shift := func(to, from part) float64 {
		if to.m != from.m {
			return 0
		}
		return alternate(to.m) * math.Gamma(float64(to.n+from.n+1))
	}
	// A stored order above 0 stands for two, which weighs the transpose.
	swapBack := func(to, from part) float64 {
		return swap(from, to) * float64(min(from.m+1, 2)) / float64(min(to.m+1, 2))
	}
	return &operators{newBasis(degrees), matrix(swap), matrix(shift), matrix(swapBack)}
}

// swaps holds, for each degree, the share of Υ(n,l; x,y,z) in Υ(n,m; z,y,x).
type swaps [][]float64

func (s swaps) at(n, m, l int) float64 {
	if max(m, -m, l, -l) > n {
		return 0
	}
	return s[n][(m+n)*(2*n+1)+l+n]
}

// swapTable uses the recurrences that come of differentiating both sides.
func swapTable(degrees int) swaps {
	s := swaps{{1}}
	for n := 1; n < degrees; n++ {
		var entries []float64
		for m := -n; m <= n; m++ {
			beside := func(l int) float64 { return (s.at(n-1, m-1, l) + s.at(n-1, m+1, l)) / 2 }
			entries = append(entries, beside(1-n)-s.at(n-1, m, 1-n))
			for l := 1 - n; l < n; l++ {
				entries = append(entries, (s.at(n-1, m-1, l)-s.at(n-1, m+1, l))/2)
			}
			entries = append(entries, beside(n-1)+s.at(n-1, m, n-1))
		}
		s = append(s, entries)
	}
	return s
}

// A translator gathers multipoles for one target, and translates them in batches.
type translator struct {
	*operators
	count             int
	sources           [gravity.Lanes][]complex128
	first, tilt, last gravity.Turn
	a, b              []gravity.Row
}

func (o *operators) newTranslator() *translator {
	t := &translator{operators: o, a: make([]gravity.Row, 2*o.terms), b: make([]gravity.Row, 2*o.terms)}
	for lane := range gravity.Lanes {
		t.tilt.Ratio[lane], t.tilt.Factor[lane] = 1, 1
	}
	return t
}

// add queues a multipole for the local expansion whose centre is step away.
func (t *translator) add(local, multipole []complex128, step vector, sourceSize, targetSize float64) {
	lane, inverse := t.count, 1/math.Sqrt(dot(step, step))
	x, y, z := step[0]*inverse, step[1]*inverse, step[2]*inverse
	cos, sin, across := 1.0, 0.0, math.Sqrt(x*x+y*y)
	if across > 1e-100 {
		cos, sin = y/across, x/across
	}
	t.sources[lane] = multipole
	t.first.Cos[lane], t.first.Sin[lane], t.first.Ratio[lane], t.first.Factor[lane] = cos, sin, sourceSize*inverse, 1
	t.tilt.Cos[lane], t.tilt.Sin[lane] = z, -across
	t.last.Cos[lane], t.last.Sin[lane], t.last.Ratio[lane], t.last.Factor[lane] = cos, -sin, targetSize*inverse, inverse
	if t.count++; t.count == gravity.Lanes {
		t.flush(local)
	}
}

// flush adds what is queued to local.
func (t *translator) flush(local []complex128) {
	if t.count == 0 {
		return
	}
	for lane := t.count; lane < gravity.Lanes; lane++ {
		t.sources[lane], t.first.Factor[lane] = t.sources[0], 0
	}
	t.count = 0
	gravity.Gather(t.a, &t.sources)
	t.first.Twist(t.a, t.degrees)
	t.swap.Apply(t.b, t.a)
	t.tilt.Twist(t.b, t.degrees)
	t.swap.Apply(t.a, t.b)
	t.shift.Apply(t.b, t.a)
	t.swapBack.Apply(t.a, t.b)
	for lane, sin := range t.tilt.Sin {
		t.tilt.Sin[lane] = -sin
	}
	t.tilt.Twist(t.a, t.degrees)
	t.swapBack.Apply(t.b, t.a)
	t.last.Twist(t.b, t.degrees)
	gravity.Total(local, t.b)
}
