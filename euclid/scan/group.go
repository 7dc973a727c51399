// A group of queries takes the panels in runs that stay in the cache while all
// pass over them.
//
// Where partial sums save little, |q−x|² = |q|² + |x|² − 2q·x turns the scan into
// a matrix product, which loads each point once for six queries and keeps the
// multipliers busy. That formula cancels badly, so it only filters: both squares
// are understated by the most that the product can be off.

package scan

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// productError is that bound, as a share of |q|² + |x|².
func (e *engine[F]) productError() float64 { return float64(e.sketch.Dims+8) * 0x1.1p-23 }

// A member is a query in a group.
type member[F euclid.Float] struct {
	filter    sketch.Filter[F]
	collector *search.Collector
	square    float64 // the image's squared length, understated
}

// threshold is the most that |x|² − 2q·x can be for a point within reach.
func (m *member[F]) threshold() float32 {
	exact := m.filter.Key(m.collector.Reach()) - m.square
	return float32(min(exact+math.Abs(exact)*0x1p-22+0x1p-100, math.MaxFloat32))
}

type group[F euclid.Float] struct {
	members []member[F]
	images  []float32 // for each member; times −2 for a product
	product vector.Product[float32]

	judged, productPays bool
}

func (w *walker[F]) WalkGroup(queries [][]F, collectors []*search.Collector) error {
	for len(queries) > 0 && (len(queries) < vector.TileRows/2 || !w.judged) {
		_ = w.Walk(queries[0], collectors[0]) // it cannot fail
		w.judge(queries[0], collectors[0])
		queries, collectors = queries[1:], collectors[1:]
	}
	if w.enlist(queries, collectors); len(w.members) == 0 {
		return nil
	}
	run := max(1, 1<<15/(w.sketch.Dims*vector.PanelSize))
	for first := 0; first < len(w.all); first += run {
		end := min(first+run, len(w.all))
		for at := 0; at < len(w.members); at++ {
			if m := &w.members[at]; !w.productPays {
				m.filter.Scan(&w.sketch, w.all[first:end], m.collector)
			} else if at%vector.TileRows == 0 {
				w.multiply(at, first, end)
			}
		}
	}
	for i := range w.members {
		if m := &w.members[i]; m.filter.Ceiling > 0 {
			w.aim(&m.filter, m.filter.Query) // a product has scaled its image
			w.confirm(&m.filter, m.collector)
		}
	}
	w.judge(queries[0], collectors[0])
	return nil
}

// judge decides by a finished query whether the next ones go by product: if many
// panels are still within its limit once their sums have cost as much.
func (w *walker[F]) judge(query []F, c *search.Collector) {
	const probes, costRatio, overhead = 24, 2, 24 // in a product's coordinates
	w.judged, w.productPays = true, w.filter.Norm == vector.Squares && w.productError() < 0.01
	even := (w.sketch.Dims - overhead) / costRatio / vector.Stage * vector.Stage
	if !w.productPays || even <= 0 || w.aim(&w.filter, query) > sketch.Longest {
		return
	}
	var keys [vector.PanelSize]float32
	bound, left := w.filter.Bound(c), 0
	for i := range probes {
		left += vector.Partial(vector.Squares, w.sketch.Panel(i*len(w.all)/probes), w.all[:1], w.filter.Image[:even], bound, &keys)
	}
	w.productPays = left < probes*2/3
}

func (w *walker[F]) enlist(queries [][]F, collectors []*search.Collector) {
	dims := w.sketch.Dims
	w.members, w.images = w.members[:0], slices.Grow(w.images[:0], (len(queries)+vector.TileRows)*dims)
	w.images = w.images[:cap(w.images)]
	for i, query := range queries {
		filter := w.filter
		filter.Image = w.images[len(w.members)*dims:][:dims]
		clear(filter.Image[len(w.kept):])
		length := w.aim(&filter, query)
		if length > sketch.Longest {
			w.rows.RefineAll(query, collectors[i])
			continue
		}
		w.guess(&filter, collectors[i])
		w.members = append(w.members, member[F]{filter, collectors[i], length * length * (1 - w.productError())})
		for dim := 0; w.productPays && dim < dims; dim++ {
			filter.Image[dim] *= -2
		}
	}
}

// multiply passes the members from at on, six at most, over a run of panels.
func (w *walker[F]) multiply(at, panel, end int) {
	members, p, dims := w.members[at:min(at+vector.TileRows, len(w.members))], &w.product, w.sketch.Dims
	p.Rows, p.Dims, p.Stride = w.images[at*dims:], dims, dims
	for row := range p.Thresholds {
		if p.Thresholds[row] = float32(math.Inf(-1)); row < len(members) {
			p.Thresholds[row] = members[row].threshold()
		}
	}
	for ; ; panel++ {
		first := panel * vector.PanelSize
		if panel += p.Multiply(w.sketch.Panels[first*dims:], w.squares[first:end*vector.PanelSize]); panel == end {
			return
		}
		for row := range members {
			m, threshold := &members[row], p.Thresholds[row]
			for lane, result := range (*[vector.PanelSize]float32)(p.Tile[row*vector.PanelSize:]) {
				if result <= threshold && w.rows.Refine(int32(panel*vector.PanelSize+lane), m.filter.Query, m.collector) {
					threshold = m.threshold()
				}
			}
			p.Thresholds[row] = threshold
		}
	}
}
