// For many queries, |q−x|² = |q|² + |x|² − 2q·x turns the scan into a matrix
// product, which loads each point once for six queries and keeps the multipliers
// busy. That formula cancels badly, so it only filters: both squares are
// understated by the most that the product can be off.

package scan

import (
	"math"
	"slices"
	"sort"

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
	images  []float32 // for each member, times −2
	product vector.Product[float32]

	productPays bool
}

func (w *walker[F]) WalkGroup(queries [][]F, collectors []*search.Collector) error {
	// Until the product has been seen to pay, queries go one by one.
	for len(queries) > 0 && (len(queries) < vector.TileRows/2 || !w.productPays) {
		_ = w.Walk(queries[0], collectors[0]) // it cannot fail
		w.judge(collectors[0])
		queries, collectors = queries[1:], collectors[1:]
	}
	if w.enlist(queries, collectors); len(w.members) == 0 {
		return nil
	}
	// Panels go in runs that stay in the cache while all members pass over them.
	run := max(1, 1<<15/(w.sketch.Dims*vector.PanelSize))
	for first := 0; first < len(w.all); first += run {
		for at := 0; at < len(w.members); at += vector.TileRows {
			w.multiply(at, first, min(first+run, len(w.all)))
		}
	}
	w.judge(collectors[0])
	return nil
}

// judge decides by a finished query whether the next ones go by product. A
// partial sum costs several times more for each coordinate, and passes the limit
// for all of a panel at about where the variance so far does twice over.
func (w *walker[F]) judge(c *search.Collector) {
	const costRatio = 8
	radius := w.rows.Metric.Radius(c.Reach()) * w.frame.Scale
	summed := sort.SearchFloat64s(w.spreads, 2*radius*radius) + vector.Stage/2
	w.productPays = w.filter.Norm == vector.Squares && costRatio*summed > w.sketch.Dims && w.productError() < 0.01
}

func (w *walker[F]) enlist(queries [][]F, collectors []*search.Collector) {
	w.members, w.images = w.members[:0], w.images[:0]
	for i, query := range queries {
		length := w.aim(&w.filter, query)
		if length > sketch.Longest {
			w.rows.RefineAll(query, collectors[i])
			continue
		}
		w.members = append(w.members, member[F]{w.filter, collectors[i], length * length * (1 - w.productError())})
		for _, x := range w.filter.Image {
			w.images = append(w.images, -2*x)
		}
	}
	padding := vector.TileRows * w.sketch.Dims
	w.images = slices.Grow(w.images, padding)[:len(w.images)+padding]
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
			m := &members[row]
			for lane, result := range p.Tile[row*vector.PanelSize:][:vector.PanelSize] {
				if result <= p.Thresholds[row] {
					w.rows.Refine(int32(panel*vector.PanelSize+lane), m.filter.Query, m.collector)
					p.Thresholds[row] = m.threshold()
				}
			}
		}
	}
}
