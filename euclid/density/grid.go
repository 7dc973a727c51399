// A Gaussian is the convolution of two narrower ones:
//
//	exp(−(q−p)²/2h²) ∝ ∫ exp(−(q−z)²/h²) · exp(−(z−p)²/h²) dz
//
// On a grid of z with step δ, the sum differs from the integral by a share of at
// most about 2·exp(−π²h²/2δ²), wherever q and p lie (by Poisson's summation
// formula). So each point is spread once over the cells around it, and a query
// gathers the cells around itself, however many points went into them. Cutting
// both off at a radius R loses at most 2^(1+d/2)·exp(−R²/h²) for each point.

package density

import (
	"context"
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// A lattice is the step and the window that all of an estimator's grids share.
type lattice struct {
	bandwidth, step, radius float64
	width                   int     // of a window, in cells; 0 if grids are not accurate enough
	loss                    float64 // the most that a point loses to the radius
	factor                  float64 // turns a gathered sum into a sum of kernels
}

// newLattice keeps a grid's relative error within tolerance. So it does the loss
// of n points, as a share of any sum that is not well below one kernel's peak.
func newLattice(dims, n int, bandwidth, tolerance float64) lattice {
	const rounding, mostDims = 1e-11, 4
	if tolerance < 2*rounding || dims > mostDims {
		return lattice{}
	}
	d := float64(dims)
	l := lattice{bandwidth: bandwidth, loss: tolerance / 8 / float64(n)}
	// A step of few bits puts every cell at an exact place.
	l.step = math.Floor(256*math.Pi*bandwidth/math.Sqrt(2*math.Log(2.5*d/(tolerance-rounding)))) / 256
	l.radius = bandwidth * math.Sqrt(math.Log(2.6*math.Exp2(d/2)/l.loss))
	l.width = (int(2*l.radius/l.step) + 5) &^ 3
	l.factor = math.Pow(l.step/bandwidth/math.Sqrt(math.Pi/2), d)
	return l
}

// first returns the first cell of the window around x.
func (l *lattice) first(x float64) float64 { return math.Floor((x - l.radius) / l.step) }

// weigh writes exp(−(x−z)²/h²) for the cells from first on. The ratios between
// neighbours are themselves a geometric series.
func (l *lattice) weigh(weights []float64, first, x float64) {
	offset, step := (first*l.step-x)/l.bandwidth, l.step/l.bandwidth
	weight, ratio, decay := math.Exp(-offset*offset), math.Exp(-step*(2*offset+step)), math.Exp(-2*step*step)
	for i := range weights {
		weights[i] = weight
		weight *= ratio
		ratio *= decay
	}
}

// pays reports whether a grid over count points in box is worth making, if there
// are so many queries to each point.
func (l *lattice) pays(box euclid.Box[float64], count int, queriesAPoint float64) bool {
	const cellCost, farthest = 0.2, 0x1p40 // a cell costs so much of a kernel
	window, cells, near := cellCost, 1.0, float64(count)
	for dim, high := range box.Max() {
		if l.width == 0 || max(high, -box[dim]) > farthest {
			return false
		}
		window *= float64(l.width)
		cells *= box.Side(dim)/l.step + float64(l.width)
		near *= min(1, 1.5*l.radius/box.Side(dim))
	}
	return cells <= 8*float64(count) && queriesAPoint*(near-2*window) > window
}

// A grid is a node's points, spread over the cells from first on in each dimension.
type grid struct {
	first []float64
	sides []int
	cells []float64 // the last dimension runs fastest
}

// A window is a point's weights, and where they start on a grid.
type window struct {
	weights [][]float64
	starts  []int
	one     [1]float64 // the weight of a line's only row
}

func (l *lattice) newWindow(dims int) window {
	return window{euclid.Points[float64]{Dims: l.width, Coords: make([]float64, dims*l.width)}.Rows(), make([]int, dims), [1]float64{1}}
}

// place puts a window around a point and slides it inside the grid. It reports
// false if the two do not meet.
func (l *lattice) place(w *window, g *grid, point []float64) bool {
	for dim, x := range point {
		start := l.first(x) - g.first[dim]
		if start <= float64(-l.width) || start >= float64(g.sides[dim]) {
			return false
		}
		w.starts[dim] = min(max(int(start), 0), g.sides[dim]-l.width)
		l.weigh(w.weights[dim], g.first[dim]+float64(w.starts[dim]), x)
	}
	return true
}

func (l *lattice) newGrid(ctx context.Context, set *columns.Set[float64], span search.Span) *grid {
	g, box, cells := &grid{}, set.Box(span), 1
	for dim, high := range box.Max() {
		side := int(l.first(high)-l.first(box[dim])) + l.width
		g.first, g.sides, cells = append(g.first, l.first(box[dim])), append(g.sides, side), cells*side
	}
	g.cells = make([]float64, cells)
	w, point := l.newWindow(set.Dims), make([]float64, set.Dims)
	for slot := int(span.Start); slot < int(span.End) && (slot%1024 > 0 || ctx.Err() == nil); slot++ {
		set.Get(slot, point)
		l.place(&w, g, point)
		g.spread(&w, 0, 0, 1)
	}
	return g
}

// plane returns the part of a window in the last two dimensions, if no more are
// left after dim. row is where the earlier dimensions have led.
func (g *grid) plane(w *window, dim, row int) (cells []float64, stride int, down, across []float64) {
	last := len(g.sides) - 1
	if dim == last {
		return g.cells[row:], 0, w.one[:], w.weights[last]
	}
	return g.cells[row*g.sides[last]+w.starts[last]:], g.sides[last], w.weights[dim], w.weights[last]
}

// spread adds a window to the grid, from a dimension on.
func (g *grid) spread(w *window, dim, row int, scale float64) {
	if row = row*g.sides[dim] + w.starts[dim]; dim+2 >= len(g.sides) {
		cells, stride, down, across := g.plane(w, dim, row)
		vector.SpreadPlane(cells, stride, down, across, scale)
		return
	}
	for i, weight := range w.weights[dim] {
		g.spread(w, dim+1, row+i, scale*weight)
	}
}

// gather sums the cells under a window by its weights, from a dimension on.
func (g *grid) gather(w *window, dim, row int) (sum float64) {
	if row = row*g.sides[dim] + w.starts[dim]; dim+2 >= len(g.sides) {
		return vector.GatherPlane(g.plane(w, dim, row))
	}
	for i, weight := range w.weights[dim] {
		sum += weight * g.gather(w, dim+1, row+i)
	}
	return sum
}
