package pca

import (
	"context"
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/vector"
)

// A matrix is its rows.
type matrix = euclid.Points[float64]

func newMatrix(rows, columns int) matrix {
	return matrix{Dims: columns, Coords: pages.Make[float64](rows * columns)}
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

// addTo adds to the first columns of each row of out, six at most, the products
// of the multiplier's row with those in panels.
func addTo[O, E euclid.Float](out euclid.Points[O], columns int, m *multiplier[E], panels []E) {
	width, rows := vector.PanelWidth[E](), out.Len()
	for first := 0; first < columns; first += width {
		m.Multiply(panels[first*m.Dims:], m.zeros[:width])
		for row := range rows {
			sums := out.Coords[row*out.Dims+first:][:min(width, columns-first)]
			for i, x := range m.Tile[row*width:][:len(sums)] {
				sums[i] += O(x)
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

// A product is that of some rows with those in panels.
type product[E euclid.Float] struct {
	dims   int
	fill   func(dst []E, from, to int) // writes the rows from one up to another
	panels []E
	lower  bool // what lies above the diagonal may be left out
}

func addProduct[O, E euclid.Float](c calculator, out euclid.Points[O], p product[E]) {
	rows, multipliers := out.Len(), make([]*multiplier[E], parallel.Threads(c.threads))
	_ = parallel.For(c.ctx, (rows+vector.TileRows-1)/vector.TileRows, c.threads, func(run *parallel.Run) error {
		if multipliers[run.Worker] == nil {
			multipliers[run.Worker] = newMultiplier[E](p.dims)
		}
		m := multipliers[run.Worker]
		for tile := range run.All {
			from, to, columns := tile*vector.TileRows, min((tile+1)*vector.TileRows, rows), out.Dims
			if p.lower {
				columns = to
			}
			p.fill(m.Rows[:(to-from)*p.dims], from, to)
			addTo(out.Slice(from, to), columns, m, p.panels)
		}
		return nil
	}) // callers ask ctx
}

// products returns a·bᵀ.
func (c calculator) products(a, b matrix) matrix {
	return project(c, &sketch.Frame{Scale: 1, Centre: make([]float64, a.Dims)}, a, b)
}

// times returns a·b.
func (c calculator) times(a, b matrix) matrix { return c.products(a, transposed(b)) }

func placed[F euclid.Float](frame *sketch.Frame, points euclid.Points[F]) matrix {
	m := newMatrix(points.Len(), points.Dims)
	sketch.Place(frame, m.Coords, points.Coords)
	return m
}

// placing returns the product of points, placed in a frame, with panels.
func placing[E, F euclid.Float](frame *sketch.Frame, points euclid.Points[F], panels []E) product[E] {
	fill := func(dst []E, from, to int) { sketch.Place(frame, dst, points.Slice(from, to).Coords) }
	return product[E]{dims: points.Dims, fill: fill, panels: panels}
}

// project returns the product of each point, placed in the frame, with each of onto.
func project[F euclid.Float](c calculator, frame *sketch.Frame, points euclid.Points[F], onto matrix) matrix {
	out := newMatrix(points.Len(), onto.Len())
	addProduct(c, out, placing(frame, points, packed[float64](onto)))
	return out
}

// scatter returns the products, formed in E, of the placed points' coordinates
// with each other or, if the points are fewer, of the points with each other.
func scatter[E, F euclid.Float](c calculator, frame *sketch.Frame, points euclid.Points[F]) matrix {
	n, dims := points.Len(), points.Dims
	out := newMatrix(min(n, dims), min(n, dims))
	if n < dims {
		p := placing(frame, points, packed[E](placed(frame, points)))
		p.lower = true
		addProduct(c, out, p)
		return mirrored(out)
	}
	// The points go in chunks, whose coordinates are the rows of a product.
	chunk, width := min(n, max(512, 1<<15/dims)), vector.PanelWidth[E]()
	row, panels := make([]E, (dims+width-1)/width*width), make([]E, (dims+width-1)/width*width*chunk)
	for first := 0; first < n && c.ctx.Err() == nil; first += chunk {
		count := min(chunk, n-first)
		for i := range count {
			sketch.Place(frame, row, points.At(first+i))
			for dim := 0; dim < dims; dim += 8 {
				eight := *(*[8]E)(row[dim:])
				*(*[8]E)(panels[(dim&-width)*count+i*width+dim&(width-1):]) = eight
			}
		}
		addProduct(c, out, product[E]{count, func(dst []E, from, to int) {
			for dim := from; dim < to; dim++ {
				column, values := panels[dim/width*width*count+dim%width:], dst[(dim-from)*count:][:count]
				for i := range values {
					values[i] = column[i*width]
				}
			}
		}, panels, true})
	}
	return mirrored(out)
}

// mirrored copies what lies below the diagonal to above it.
func mirrored(m matrix) matrix {
	for row := range m.Len() {
		for column, x := range m.At(row)[:row] {
			m.Coords[column*m.Dims+row] = x
		}
	}
	return m
}
