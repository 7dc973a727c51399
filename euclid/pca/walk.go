package pca

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// A visit is a cluster, and how far the query lies from its centre.
type visit struct {
	*cluster
	length float64
}

type walker[F euclid.Float] struct {
	*engine[F]
	filter     sketch.Filter[F]
	multiplier *multiplier[float32]
	stretch    float64 // how much longer the Euclidean distance can be than the metric's

	visits      []visit
	keys        []float32 // of each panel's box
	marks, done []byte
	panels      []int32
}

func (e *engine[F]) NewWalker() search.Walker[[]F] {
	w := &walker[F]{engine: e, multiplier: newMultiplier[float32](e.rows.Dims), stretch: 1}
	if e.rows.Metric.Norm() == vector.Greatest {
		w.stretch = math.Sqrt(float64(e.rows.Dims))
	}
	panels, dims := 0, 0
	for i := range e.clusters {
		panels, dims = max(panels, e.clusters[i].sketch.PanelCount()), max(dims, e.clusters[i].sketch.Dims)
	}
	w.filter = sketch.Filter[F]{Rows: &e.rows, Norm: vector.Squares, Image: make([]float32, dims)}
	w.keys, w.marks, w.done = make([]float32, panels+vector.Slack), make([]byte, panels/8+1), make([]byte, panels/8+1)
	return w
}

func (w *walker[F]) Walk(query []F, c *search.Collector) error {
	w.visits = w.visits[:0]
	for i := range w.clusters {
		k := &w.clusters[i]
		sketch.Place(&k.frame, w.multiplier.Rows, query)
		length := vector.Length(vector.Squares, w.multiplier.Rows[:len(query)])
		if length > sketch.Longest {
			w.rows.RefineAll(query, c)
			return nil
		}
		w.visits = append(w.visits, visit{k, length})
	}
	slices.SortFunc(w.visits, func(a, b visit) int { return cmp.Compare(a.length, b.length) })
	for _, v := range w.visits {
		if w.aim(v, query, c) {
			w.search(v.cluster, c)
		}
	}
	return nil
}

// aim projects the query for a cluster, unless that lies out of reach.
func (w *walker[F]) aim(v visit, query []F, c *search.Collector) bool {
	f, rounding := &w.filter, v.rounding()
	f.Query, f.Stretch, f.Slack = query, v.frame.Scale*w.stretch*(1+2*rounding), 2*rounding*v.length
	if f.Apart = max(0, v.length-v.radius); f.Key(c.Reach()) < 0 {
		return false
	}
	if len(w.clusters) > 1 {
		sketch.Place(&v.frame, w.multiplier.Rows, query)
	}
	f.Image = f.Image[:v.sketch.Dims]
	clear(f.Image)
	addTo(euclid.Points[float32]{Dims: len(f.Image), Coords: f.Image}, len(f.Image), w.multiplier, v.basis)
	off, _ := v.offSpan(v.length, f.Image)
	f.Apart = max(0, off-v.thickness)
	return f.Key(c.Reach()) >= 0
}

// search scans a cluster's panels in widening rings by their boxes, so that the
// limit has shrunk before it reaches the many that lie farther out.
func (w *walker[F]) search(k *cluster, c *search.Collector) {
	n := k.sketch.PanelCount()
	vector.BoxKeys(k.boxes, (*[vector.BoxDims]float32)(w.filter.Image), w.keys[:(n+7)&^7])
	var extent [2]float32
	vector.Extent(w.keys, 0, n, extent[:])
	clear(w.done)
	for next, ring, count := extent[0], extent[0], 0; count < n; ring *= 3 {
		bound := w.filter.Bound(c)
		switch {
		case next > bound:
			return
		case c.Count() == 0:
			ring = bound
		case bound <= math.MaxFloat32:
			ring = max(ring, bound/27)
		}
		ring = min(max(ring, next), bound)
		count, _, next = vector.Mark(w.keys, n, ring, w.marks)
		w.panels = w.panels[:0]
		for at, marks := range w.marks[:(n+7)/8] {
			for fresh := marks &^ w.done[at]; fresh != 0; fresh &= fresh - 1 {
				w.panels = append(w.panels, int32(8*at+bits.TrailingZeros8(fresh)))
			}
		}
		w.marks, w.done = w.done, w.marks
		w.filter.Scan(&k.sketch, w.panels, c)
	}
}
