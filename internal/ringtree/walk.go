package ringtree

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

func (t *tree) NewWalk() func(*search.Ruler) {
	if len(t.Bytes) > 0 {
		return newWalker(t, t.Bytes).walk
	}
	return newWalker(t, t.Floats).walk
}

type walker[C bounds.Cell] struct {
	*tree
	cells []C
	ruler *search.Ruler

	measured  []bounds.Window[C] // by slot; valid for the pivots above a node
	windows   []bounds.Window[C] // the global pivots', then one node's own
	distances []float64
	bounds    []C // of one node's rows
	alive     []uint32
	table     bounds.Table[C]

	stack    []int32
	agenda   pivots.Agenda[C]
	verifier pivots.Verifier
}

func newWalker[C bounds.Cell](t *tree, cells []C) *walker[C] {
	width, rows := 0, 0
	for i := range t.nodes {
		width, rows = max(width, t.nodes[i].columns.Len()), max(rows, t.nodes[i].rows.Len())
	}
	return &walker[C]{
		tree: t, cells: cells,
		measured:  make([]bounds.Window[C], len(t.reaches)),
		windows:   make([]bounds.Window[C], int(t.globals)+width),
		distances: make([]float64, width),
		bounds:    make([]C, rows+bounds.Block),
		alive:     make([]uint32, bounds.Blocks(rows)),
	}
}

func (w *walker[C]) walk(r *search.Ruler) {
	w.ruler = r
	if r.Shrinks() {
		w.bestFirst()
	} else {
		w.leftToRight()
	}
}

func (w *walker[C]) limit() C { return pivots.Cell[C](w.ruler.Radius()) }

// leftToRight serves a fixed radius, and so meets the leaves in slot order.
func (w *walker[C]) leftToRight() {
	limit := w.limit()
	stack := append(w.stack[:0], 0)
	for len(stack) > 0 {
		n := &w.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		alive := w.enter(n, limit)
		if n.kind == Leaf {
			w.verifier.Add(w.ruler, n.rows.Start, alive)
			continue
		}
		for block := len(alive) - 1; block >= 0; block-- {
			for mask := alive[block]; mask != 0; {
				bit := bits.Len32(mask) - 1
				mask &^= 1 << bit
				stack = append(stack, n.rows.Start+int32(block*bounds.Block+bit))
			}
		}
	}
	w.stack = stack
	w.verifier.Flush(w.ruler)
}

// bestFirst takes nodes, and without lanes single items too, by their lower
// bounds, so it measures next to nothing that the final radius rules out.
func (w *walker[C]) bestFirst() {
	w.agenda.Clear()
	for bound, at, ok := float32(0), int32(0), true; ok; bound, at, ok = w.agenda.Next(w.ruler) {
		n := &w.nodes[at]
		switch alive := w.enter(n, w.limit()); {
		case n.kind != Leaf:
			for row := range pivots.Rows(alive) {
				w.agenda.AddNode(max(bound, float32(w.bounds[row])), n.rows.Start+int32(row))
			}
		case w.ruler.Lanes():
			w.verifier.Add(w.ruler, n.rows.Start, alive)
			w.verifier.Flush(w.ruler)
		default:
			for row := range pivots.Rows(alive) {
				w.agenda.AddItem(max(bound, float32(w.bounds[row])), n.rows.Start+int32(row))
			}
		}
	}
}

// enter measures a node's pivots, and returns a bit for each row that may hold
// a match. Those rows' bounds are in w.bounds.
func (w *walker[C]) enter(n *node, limit C) []uint32 {
	w.table = tableOf(n, w.cells)
	if w.Guard.Active() {
		search.Touch(w.Guard, w.table.Low[:n.width()*w.table.Rows])
		search.Touch(w.Guard, w.table.High[:n.width()*w.table.Rows])
	}
	own := w.windows[w.globals:][:n.columns.Len()]
	for i, slot := range w.columns[n.columns.Start : int(n.columns.End)-n.own.Len()] {
		own[i] = w.measured[slot]
	}
	if n.own.Len() > 0 && !w.measure(n, own, limit) {
		return nil
	}
	alive := w.alive[:bounds.Blocks(w.table.Rows)]
	windows := w.windows[w.globals-n.globals:][:n.width()]
	if n.kind == Overlap {
		w.siftOverlap(windows[0], limit)
		return alive
	}
	bounds.Sift(&w.table, windows, limit, w.bounds, alive)
	if n.kind == Cells {
		w.siftCells(own, limit, alive)
	}
	return alive
}

// measure fills the last of a node's windows from its own pivots. It reports
// false as soon as one of them is too far from all that the node holds.
func (w *walker[C]) measure(n *node, windows []bounds.Window[C], limit C) bool {
	first := len(windows) - n.own.Len()
	bulk := n.own.Len() > 1 && w.ruler.Bulk()
	if bulk {
		w.ruler.VisitAll(n.own, w.distances)
	}
	for i := range n.own.Len() {
		slot, window := n.own.Start+int32(i), pivots.Unknown[C]()
		switch {
		case bulk:
			window = pivots.Window[C](w.distances[i])
		case n.kind != Cells || !w.rulesOut(first+i, windows[:first+i], limit):
			_, far := search.Widen(float64(w.reaches[slot]) + w.ruler.Radius())
			distance := w.ruler.Visit(slot, far)
			if distance > far {
				return false
			}
			window = pivots.Window[C](distance)
		}
		windows[first+i], w.measured[slot] = window, window
	}
	if n.own.Start == 0 {
		copy(w.windows, w.measured[:w.globals])
	}
	return true
}

// rulesOut reports whether the pivots measured so far rule out a cell.
func (w *walker[C]) rulesOut(cell int, windows []bounds.Window[C], limit C) bool {
	for j, window := range windows {
		if at := j*w.table.Rows + cell; bounds.Gap(w.table.Low[at], w.table.High[at], window) > limit {
			return true
		}
	}
	return false
}

// siftCells adds the bisector's bound: an item that is no nearer to pivot b
// than to pivot a is at least (d(q,a)-d(q,b))/2 from the query q.
func (w *walker[C]) siftCells(windows []bounds.Window[C], limit C, alive []uint32) {
	nearest := windows[0].High
	for _, window := range windows[1:] {
		if window.High < nearest {
			nearest = window.High
		}
	}
	for cell := range pivots.Rows(alive) {
		if windows[cell].Low <= nearest {
			continue
		}
		gap := windows[cell].Low - nearest
		bound := gap / 2
		if w.ruler.Whole() {
			bound = gap - bound // in bytes, this rounds up
		}
		if bound > limit {
			alive[cell/bounds.Block] &^= 1 << (cell % bounds.Block)
		} else if bound > w.bounds[cell] {
			w.bounds[cell] = bound
		}
	}
}

// siftOverlap takes the nearer child for its own items and the shared ones, and
// the other only if its own items come within the limit.
func (w *walker[C]) siftOverlap(window bounds.Window[C], limit C) {
	gaps := w.bounds[:2]
	for child := range gaps {
		gaps[child] = bounds.Gap(w.table.Low[child], w.table.High[child], window)
	}
	near := 0
	if gaps[1] < gaps[0] {
		near = 1
	}
	gaps[near], w.alive[0] = 0, 1<<near
	if gaps[1-near] <= limit {
		w.alive[0] = 0b11
	}
}
