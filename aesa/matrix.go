package aesa

import (
	"sync/atomic"
	"unsafe"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// A matrix is a built AESA.
type matrix struct {
	table
	lazy *lazyRows // if not nil, it stands in for the table's cells
}

type lazyRows struct {
	space *search.Space
	rows  []atomic.Pointer[pivots.Cells]
	room  atomic.Int64
	bytes bool
}

func (m *matrix) Sections(s *search.Sections) {
	if m.table.Sections(s); m.lazy == nil {
		return
	}
	s.Opaque()
	for i := range m.lazy.rows {
		if row := m.lazy.rows[i].Load(); row != nil {
			row.Sections(s)
		}
	}
}

func (m *matrix) Check(space *search.Space) error {
	if m.lazy == nil {
		return m.table.Check(space)
	}
	for pivot := range m.items {
		if row := m.lazy.rows[pivot].Load(); row != nil {
			if err := checkRow(space, pivot, *row, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *matrix) NewWalk() func(*search.Ruler) {
	if len(m.Bytes) > 0 || m.lazy != nil && m.lazy.bytes {
		return (&matrixWalker[uint8]{matrix: m, candidates: bounds.NewCandidates[uint8](int(m.items))}).walk
	}
	return (&matrixWalker[float32]{matrix: m, candidates: bounds.NewCandidates[float32](int(m.items))}).walk
}

type matrixWalker[C bounds.Cell] struct {
	*matrix
	candidates *bounds.Candidates[C]
	agenda     pivots.Agenda[C]
}

// patience is how many pivots in a row may eliminate nothing before the rest
// are simply measured. It keeps a search that matches everything linear.
const patience = 256

func (w *matrixWalker[C]) walk(r *search.Ruler) {
	w.candidates.Reset()
	remain, next, fruitless := int(w.items), int32(0), 0
	opening := min(openers, w.items)
	if r.Shrinks() {
		opening /= 4 // only a near item can shrink the radius
	}
	for step := int32(0); remain > 0 && fruitless < patience; step++ {
		if step < opening && remain > int(w.items)/48 {
			next = step
		}
		row := w.row(r, next)
		if row == nil {
			break
		}
		window := pivots.Window[C](r.Visit(next, search.Far))
		w.candidates.Remove(next)
		before := remain
		if remain, next = w.candidates.Eliminate(row, window, pivots.Cell[C](r.Radius())); remain < before-1 {
			fruitless = 0
		} else {
			fruitless++
		}
	}
	w.agenda.Clear()
	for slot, bound := range w.candidates.All {
		w.agenda.AddItem(float32(bound), slot)
	}
	w.agenda.Next(r)
}

// row returns the distances from a slot, or nil if they cannot be stored.
func (w *matrixWalker[C]) row(r *search.Ruler, slot int32) []C {
	stride := padded(int(w.items))
	if w.lazy == nil {
		row := (*pivots.Of[C](&w.Cells))[int(slot)*stride:]
		search.Touch(w.Guard, row[:stride])
		return row
	}
	if row := w.lazy.rows[slot].Load(); row != nil {
		return *pivots.Of[C](row)
	}
	space, size := w.lazy.space, int64(stride)*int64(unsafe.Sizeof(C(0)))
	if w.lazy.room.Load() < size || bounds.IsByte[C]() && space.Fractional() {
		return nil
	}
	distances := make([]float32, w.items)
	space.Part(slot, search.Span{End: w.items}, distances)
	r.Spend(len(distances))
	if bounds.IsByte[C]() && space.Fractional() {
		return nil
	}
	row, cells := &pivots.Cells{}, make([]C, stride)
	pivots.Store(cells, distances)
	*pivots.Of[C](row) = cells
	if w.lazy.room.Add(-size) < 0 || !w.lazy.rows[slot].CompareAndSwap(nil, row) {
		w.lazy.room.Add(size)
	}
	return cells
}
