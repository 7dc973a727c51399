package pca

import (
	"context"
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/vector"
)

// A matrix is its rows.
type matrix = euclid.Points[float64]

func newMatrix(rows, columns int) matrix {
	return matrix{Dims: columns, Coords: make([]float64, rows*columns)}
}

func rowsOf(m matrix, from, to int) matrix {
	return matrix{Dims: m.Dims, Coords: m.Coords[from*m.Dims : to*m.Dims]}
}

func transposed(m matrix) matrix {
	t := newMatrix(m.Dims, m.Len())
	const block = 16
	for first := 0; first < t.Dims; first += block {
		for column := range m.Dims {
			to := t.At(column)[first:min(first+block, t.Dims)]
			for i := range to {
				to[i] = m.Coords[(first+i)*m.Dims+column]
			}
		}
	}
	return t
}

// packed returns the rows of m in panels.
func packed[E euclid.Float](m matrix) []E {
	width := vector.PanelWidth[E]()
	panels := make([]E, (m.Len()+width-1)/width*width*m.Dims)
	for row := range m.Len() {
		panel := panels[row/width*width*m.Dims+row%width:]
		for dim, x := range m.At(row) {
			panel[dim*width] = E(x)
		}
	}
	return panels
}

// A multiplier forms the products of a few rows with the rows in some panels.
type multiplier[E euclid.Float] struct {
	vector.Product[E]
	zeros [vector.PanelSize]E
}

func newMultiplier[E euclid.Float](dims int) *multiplier[E] {
	m := &multiplier[E]{Product: vector.Product[E]{Dims: dims, Stride: dims, Rows: make([]E, vector.TileRows*dims)}}
	m.Thresholds[0] = E(math.Inf(1))
	return m
}

func (m *multiplier[E]) row(i int) []E { return m.Rows[i*m.Dims:][:m.Dims] }

// addTo adds to the first columns of each row of out, six at most, the products
// of the multiplier's row with those in panels.
func (m *multiplier[E]) addTo(out euclid.Points[E], columns int, panels []E) {
	width := vector.PanelWidth[E]()
	for first := 0; first < columns; first += width {
		m.Multiply(panels[first*m.Dims:], m.zeros[:width])
		for row := range out.Len() {
			sums := out.At(row)[first:min(first+width, columns)]
			for i, x := range m.Tile[row*width:][:len(sums)] {
				sums[i] += x
			}
		}
	}
}

// A calculator does the large products, on several threads. After ctx is done
// its results are rubbish.
type calculator struct {
	ctx     context.Context
	threads int
}

// addProducts adds to out the product of each row of a with each of b. If lower,
// it leaves out what lies above the diagonal, or some of that.
func (c calculator) addProducts(out, a, b matrix, lower bool) {
	panels := packed[float64](b)
	_ = parallel.For(c.ctx, (a.Len()+vector.TileRows-1)/vector.TileRows, c.threads, func(run *parallel.Run) error {
		m := newMultiplier[float64](a.Dims)
		for tile := range run.All {
			from, to, columns := tile*vector.TileRows, min((tile+1)*vector.TileRows, a.Len()), b.Len()
			if lower {
				columns = to
			}
			copy(m.Rows, rowsOf(a, from, to).Coords)
			m.addTo(rowsOf(out, from, to), columns, panels)
		}
		return nil
	}) // callers ask ctx
}

// products returns a·bᵀ.
func (c calculator) products(a, b matrix) matrix {
	out := newMatrix(a.Len(), b.Len())
	c.addProducts(out, a, b, false)
	return out
}

// times returns a·b.
func (c calculator) times(a, b matrix) matrix { return c.products(a, transposed(b)) }

// mirror copies what lies below the diagonal to above it.
func mirror(m matrix) {
	for row := range m.Len() {
		for column, x := range m.At(row)[:row] {
			m.Coords[column*m.Dims+row] = x
		}
	}
}
