// Edits that the bit-vector kernels cannot price are aligned by filling a band
// of the table, a row at a time. No row is kept. Instead each cell remembers
// where its best path crossed the middle row, which splits the problem in two
// (Powell, Allison and Dix, "A versatile divide and conquer technique for
// optimal string alignment", 1999).
//
// A Damerau swap with letters between its two halves is a stay in one of two
// extra layers of the table, so that no step spans more than one row.

package metrics

import "github.com/fuzzy/fuzzy/kernels/edit"

// forbidden is the cost of an edit that may not be made, and of a cell that
// cannot be reached. A few of them can be added without overflow.
const forbidden = Infinite / 8

// A table has a down its rows and b along its columns.
type table[L comparable] struct {
	a, b                       []L
	insert, remove, substitute int
	substitutions              [][]int // if not nil, the cost by column and then by row
	swaps                      bool    // at a cost of one

	above, row, middle [layers][]tableCell
	runs               []edit.Run
}

type layer uint8

const (
	plainLayer layer = iota
	downLayer        // a swap is open, and letters of a are being deleted
	alongLayer       // a swap is open, and letters of b are being inserted
	layers
)

// A point is a cell of one layer.
type point struct {
	i, j  int
	layer layer
}

// A crossing is a step from one row into the next, packed into a word so that
// choosing between cells needs no branch.
type crossing uint64

func leaving(column int, from layer) crossing { return crossing(column)<<24 | crossing(from)<<16 }
func entering(op edit.Op, to layer) crossing  { return crossing(op)<<8 | crossing(to) }

func (c crossing) column() int { return int(c >> 24) }
func (c crossing) from() layer { return layer(c >> 16) }
func (c crossing) op() edit.Op { return edit.Op(c >> 8) }
func (c crossing) to() layer   { return layer(c) }

type tableCell struct {
	cost int
	via  crossing
}

// or returns c, unless a step from another cell is cheaper.
func (c tableCell) or(other tableCell, cost int, step crossing) tableCell {
	if cost += other.cost; cost < c.cost {
		c.cost, c.via = cost, other.via|step
	}
	return c
}

// A tablePass finds the cheapest paths that leave a row, from first to any
// column up to lastStart, and arrive in lastRow from column firstEnd to lastEnd.
type tablePass struct {
	first             point
	lastStart         int
	lastRow           int
	firstEnd, lastEnd int
	limit             int
	middle            int // the row whose crossings are remembered
}

func (t *table[L]) align(mode AlignMode, limit int) (edit.Alignment, bool) {
	n, m := len(t.a), len(t.b)
	for l := range layers {
		if l == plainLayer || t.swaps {
			t.above[l], t.row[l], t.middle[l] = make([]tableCell, m+3), make([]tableCell, m+3), make([]tableCell, m+3)
		}
	}
	p := tablePass{lastRow: n, lastEnd: m}
	if mode == AlignGlobal {
		p.firstEnd = m
	}
	if mode == AlignInfix && n > 0 {
		p.lastStart = m
	}
	limit = min(limit, forbidden-1)
	var end tableCell
	var last int
	for p.limit = min(limit, 16); ; p.limit = min(limit, 4*p.limit) {
		if last, end = t.fill(p); end.cost <= p.limit {
			break
		}
		if p.limit == limit {
			return edit.Alignment{}, false
		}
		// A path that was found bounds the best; a gap that is forbidden ends the search.
		if limit = min(limit, end.cost); t.insert == forbidden {
			p.limit = limit
		}
	}
	// The pass remembered where each path left the top row.
	first := min(end.via.column(), p.lastStart)
	t.trace(point{j: first}, point{i: n, j: last}, end.cost)
	return edit.Alignment{Distance: end.cost, QueryEnd: n, TargetStart: first, TargetEnd: last, Runs: t.runs}, true
}

// trace appends the steps of a best path, which costs at most limit.
func (t *table[L]) trace(from, to point, limit int) {
	if from.i == to.i {
		t.add(edit.Delete, to.j-from.j)
		return
	}
	p := tablePass{from, from.j, to.i, to.j, to.j, limit, (from.i + to.i) / 2}
	t.fill(p)
	end := t.row[to.layer][to.j+1]
	upper, lower := point{p.middle, end.via.column(), end.via.from()}, point{p.middle + 1, end.via.column(), end.via.to()}
	if end.via.op() != edit.Insert {
		lower.j++
	}
	before := t.middle[end.via.from()][upper.j+1].cost
	t.trace(from, upper, before)
	t.add(end.via.op(), 1)
	t.trace(lower, to, end.cost-before)
}

func (t *table[L]) add(op edit.Op, n int) {
	if last := len(t.runs) - 1; last >= 0 && t.runs[last].Op == op {
		t.runs[last].Len += n
	} else if n > 0 {
		t.runs = append(t.runs, edit.Run{Op: op, Len: n})
	}
}

// band returns the diagonals, column minus row, that p's limit can pay for.
func (t *table[L]) band(p tablePass) (lo, hi int) {
	startLo, startHi := p.first.j-p.first.i, p.lastStart-p.first.i
	endLo, endHi := p.firstEnd-p.lastRow, p.lastEnd-p.lastRow
	letters := len(t.a) + len(t.b)
	affordable := func(cost int) int {
		if cost == 0 {
			return letters
		}
		return min(letters, p.limit/cost)
	}
	down, along, both := affordable(t.remove), affordable(t.insert), affordable(t.remove+t.insert)
	return max(startLo-down, endLo-along, min(startLo, endLo)-both), min(startHi+along, endHi+down, max(startHi, endHi)+both)
}

// fill leaves p's last row in t.row, column j at index j+1, and returns its best end.
func (t *table[L]) fill(p tablePass) (column int, best tableCell) {
	lo, hi := t.band(p)
	best.cost = forbidden
	var left, right int
	for i := p.first.i; i <= p.lastRow; i++ {
		if left, right = max(p.first.j, i+lo), min(p.lastEnd, i+hi); left > right {
			return 0, best
		}
		t.above, t.row = t.row, t.above
		for _, row := range t.row {
			if row != nil {
				row[left].cost, row[right+2].cost = forbidden, forbidden
			}
		}
		if i == p.first.i {
			t.fillTop(p, left, right)
		} else if t.fillRow(i, left, right, i-1 == p.middle) > p.limit {
			return 0, best
		}
		if i == p.middle {
			t.markMiddle(left, right)
		}
	}
	for j := max(left, p.firstEnd); j <= right; j++ {
		if c := t.row[plainLayer][j+1]; c.cost < best.cost || c.cost == best.cost && c.cost > 0 && j == column+1 {
			column, best = j, c
		}
	}
	return column, best
}

func (t *table[L]) fillTop(p tablePass, left, right int) {
	for l, row := range t.row {
		for j := left; j <= right && row != nil; j++ {
			switch {
			case layer(l) != p.first.layer, j > p.lastStart && (layer(l) == downLayer || t.insert == forbidden):
				row[j+1] = tableCell{cost: forbidden}
			default:
				row[j+1] = tableCell{cost: max(0, j-p.lastStart) * t.insert}
			}
		}
	}
}

// markMiddle keeps the row, and makes each of its cells the start of a crossing.
func (t *table[L]) markMiddle(left, right int) {
	for l, row := range t.row {
		for j := left; j <= right && row != nil; j++ {
			row[j+1].via = leaving(j, layer(l))
			t.middle[l][j+1] = row[j+1]
		}
	}
}

// fillRow fills row i from the row above, and returns its least cost. If cross
// is set, the steps between the two are the ones to remember.
func (t *table[L]) fillRow(i, left, right int, cross bool) (least int) {
	var remember crossing
	if cross {
		remember = ^remember
	}
	x, above, row, none := t.a[i-1], t.above[plainLayer], t.row[plainLayer], tableCell{cost: forbidden}
	c, least := none, forbidden
	for j := left; j <= right; j++ {
		before := c
		switch c = none; {
		case j == 0:
		case x == t.b[j-1]:
			c = c.or(above[j], 0, remember&entering(edit.Match, plainLayer))
		default:
			if t.swaps && j > 1 && x == t.b[j-2] {
				c = c.or(t.above[downLayer][j], 0, remember&entering(edit.Swap, plainLayer))
			}
			if t.swaps && i > 1 && t.a[i-2] == t.b[j-1] {
				c = c.or(t.above[alongLayer][j], 0, remember&entering(edit.Swap, plainLayer))
			}
			cost := t.substitute
			if t.substitutions != nil {
				cost = t.substitutions[j-1][i-1]
			}
			// A dearer substitution is listed at the price of the two edits that replace it.
			if cost < t.insert+t.remove {
				c = c.or(above[j], cost, remember&entering(edit.Substitute, plainLayer))
			}
		}
		c = c.or(above[j+1], t.remove, remember&entering(edit.Insert, plainLayer)).or(before, t.insert, 0)
		row[j+1], least = c, min(least, c.cost)
	}
	if t.swaps {
		least = min(least, t.openSwaps(i, left, right, remember))
	}
	return least
}

// openSwaps is fillRow for the layers of open swaps.
func (t *table[L]) openSwaps(i, left, right int, remember crossing) (least int) {
	x, above, none := t.a[i-1], t.above[plainLayer], tableCell{cost: forbidden}
	along, least := none, forbidden
	for j := left; j <= right; j++ {
		down, before := none, along
		if j > 0 && j < len(t.b) && x == t.b[j] {
			down = down.or(above[j], 1, remember&entering(edit.Swap, downLayer))
		}
		if along = none; j > 0 && i < len(t.a) && t.a[i] == t.b[j-1] {
			along = along.or(above[j], 1, remember&entering(edit.Swap, alongLayer))
		}
		down, along = down.or(t.above[downLayer][j+1], 1, remember&entering(edit.Insert, downLayer)), along.or(before, 1, 0)
		t.row[downLayer][j+1], t.row[alongLayer][j+1], least = down, along, min(least, down.cost, along.cost)
	}
	return least
}
