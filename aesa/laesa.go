package aesa

import (
	"context"
	"math/bits"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// LAESA is linear AESA: each item stores its distances to a few pivots. They
// are drawn from maximally separated items and random ones, by how well each
// tells apart the pairs of a sample.
type LAESA struct {
	// Pivots is their number; 0 means 64, or a quarter of the items if less.
	// More spare evaluations, at a byte or four an item each.
	Pivots int
	// Separated takes the maximally separated items as they come, each the
	// farthest from all before it. That builds sooner, and searches slower.
	Separated bool
	// Seed picks the random choices. It has no effect on the answers.
	Seed uint64
}

// Build implements [search.Structure].
func (l LAESA) Build(_ context.Context, space *search.Space) (search.Tree, []int32, error) {
	if l.Pivots <= 0 {
		l.Pivots = min(64, space.Len()/4)
	}
	random := pivots.NewRand(l.Seed)
	survey := pivots.TakeSurvey(space, random)
	var picks []int32
	if l.Separated {
		picks = pivots.Separated(space, random, l.Pivots, max(l.Pivots, space.Len()/8))
	} else {
		picks = pivots.Telling(space, random, l.Pivots)
	}
	t := &pivotTable{table{rows: int32(len(picks)), items: int32(space.Len())}}
	order := foremost(picks, space.Len())
	space = space.Subset(order, len(picks))
	return t, order, t.Fill(space, survey,
		func(cells *[]uint8) error { return fillRows(cells, space, len(picks)) },
		func(cells *[]float32) error { return fillRows(cells, space, len(picks)) })
}

func fillRows[C bounds.Cell](cells *[]C, space *search.Space, rows int) error {
	stride := padded(space.Len())
	*cells = make([]C, rows*stride+bounds.Block)
	for pivot := range rows {
		pivots.Store((*cells)[pivot*stride:], space.Row(int32(pivot)))
	}
	return nil
}

// A pivotTable is a built LAESA.
type pivotTable struct{ table }

func (t *pivotTable) NewWalk() func(*search.Ruler) {
	if len(t.Bytes) > 0 {
		return newTableWalker(t, t.Bytes).walk
	}
	return newTableWalker(t, t.Floats).walk
}

type tableWalker[C bounds.Cell] struct {
	*pivotTable
	rings     bounds.Table[C]
	distances []float64
	windows   []bounds.Window[C] // of the pivots measured so far
	bounds    []C
	alive     []uint32
	agenda    pivots.Agenda[C]
	verifier  pivots.Verifier
}

func newTableWalker[C bounds.Cell](t *pivotTable, cells []C) *tableWalker[C] {
	stride := padded(int(t.items))
	return &tableWalker[C]{
		pivotTable: t, rings: bounds.Table[C]{Low: cells, High: cells, Rows: stride},
		distances: make([]float64, t.rows), bounds: make([]C, stride), alive: make([]uint32, stride/bounds.Block),
	}
}

func (w *tableWalker[C]) walk(r *search.Ruler) {
	w.windows = w.windows[:0]
	if r.Shrinks() {
		w.nearestFirst(r)
		return
	}
	// Where each pivot has its price, more are measured only while they are
	// fewer than the items that they might rule out.
	count := int32(16)
	if r.Bulk() {
		count = w.rows
	}
	for ; ; count *= 2 {
		w.measure(r, min(count, w.rows))
		if w.sift(pivots.Cell[C](r.Radius())); count >= w.rows || w.remain() <= int(count) {
			break
		}
	}
	w.verifier.Add(r, 0, w.alive)
	w.verifier.Flush(r)
}

// nearestFirst takes the items in the order of their bounds. It sifts for the
// lowest first, as the radius that those leave spares sorting the rest.
func (w *tableWalker[C]) nearestFirst(r *search.Ruler) {
	w.measure(r, w.rows)
	done, widest := float32(-1), r.Radius()
	for _, share := range [...]float64{1.0 / 8, 1.0 / 3, 1} {
		limit := pivots.Cell[C](min(share*widest, r.Radius()))
		if float32(limit) <= done {
			continue
		}
		w.sift(limit)
		w.agenda.Clear()
		for slot := range pivots.Rows(w.alive) {
			if bound := float32(w.bounds[slot]); bound > done {
				w.agenda.AddItem(bound, int32(slot))
			}
		}
		w.agenda.Next(r)
		done = float32(limit)
	}
}

// measure extends the windows to so many pivots.
func (w *tableWalker[C]) measure(r *search.Ruler, count int32) {
	span := search.Span{Start: int32(len(w.windows)), End: count}
	r.VisitAll(span, w.distances)
	for _, distance := range w.distances[:span.Len()] {
		w.windows = append(w.windows, pivots.Window[C](distance))
	}
}

// sift marks the slots that are not yet measured and may lie within limit.
func (w *tableWalker[C]) sift(limit C) {
	search.Touch(w.Guard, w.rings.Low[:len(w.windows)*w.rings.Rows])
	bounds.Sift(&w.rings, w.windows, limit, w.bounds, w.alive)
	for slot := range len(w.windows) {
		w.alive[slot/bounds.Block] &^= 1 << (slot % bounds.Block)
	}
	if tail := w.items % bounds.Block; tail > 0 {
		w.alive[len(w.alive)-1] &= 1<<tail - 1
	}
}

func (w *tableWalker[C]) remain() (count int) {
	for _, mask := range w.alive {
		count += bits.OnesCount32(mask)
	}
	return count
}
