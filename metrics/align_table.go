// Any costs can be aligned by filling a band of the table, a row at a time. No
// row is kept. Instead each cell remembers where its best path crossed the middle
// row, which splits the problem in two.
//
// Powell, Allison and Dix, "A versatile divide and conquer technique for optimal
// string alignment", 1999.

package metrics

import "github.com/fuzzy/fuzzy/kernels/edit"

// unreachable is the cost of a cell outside the band. A few can be added without
// overflow.
const unreachable = Infinite / 8

type table[L comparable] struct {
	*pricedPair[L]
	above, row, middle []tableCell // column j is at j+1
	runs               []edit.Run
}

type point struct{ i, j int }

// A crossing is a step from one row into the next, packed into a word so that
// choosing between cells needs no branch: the column that it leaves, then its op.
type crossing uint64

func (c crossing) column() int { return int(c >> 8) }
func (c crossing) op() edit.Op { return edit.Op(c) }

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

func alignByTable[L comparable](pair *pricedPair[L], mode AlignMode, limit int) (edit.Alignment, bool) {
	n, m := len(pair.a), len(pair.b)
	t := table[L]{pricedPair: pair, above: make([]tableCell, m+3), row: make([]tableCell, m+3), middle: make([]tableCell, m+3)}
	p := tablePass{lastRow: n, lastEnd: m}
	if mode == AlignGlobal {
		p.firstEnd = m
	}
	if mode == AlignInfix && n > 0 {
		p.lastStart = m
	}
	var end tableCell
	var last int
	for p.limit = min(limit, 16); ; p.limit = min(limit, 4*p.limit) {
		if last, end = t.fill(p); end.cost <= p.limit {
			break
		}
		if p.limit == limit {
			return edit.Alignment{}, false
		}
		limit = min(limit, end.cost) // a path that was found bounds the best
	}
	// The pass remembered where each path left the top row.
	first := min(end.via.column(), p.lastStart)
	t.trace(point{0, first}, point{n, last}, end.cost)
	return edit.Alignment{Distance: end.cost, QueryEnd: n, TargetStart: first, TargetEnd: last, Runs: t.runs}, true
}

// trace appends the steps of a best path, which costs at most limit.
func (t *table[L]) trace(from, to point, limit int) {
	if from.i == to.i {
		t.runs = extendRuns(t.runs, edit.Delete, to.j-from.j)
		return
	}
	p := tablePass{from, from.j, to.i, to.j, to.j, limit, (from.i + to.i) / 2}
	_, end := t.fill(p)
	upper, lower := point{p.middle, end.via.column()}, point{p.middle + 1, end.via.column()}
	if end.via.op() != edit.Insert {
		lower.j++
	}
	before := t.middle[upper.j+1].cost
	t.trace(from, upper, before)
	t.runs = extendRuns(t.runs, end.via.op(), 1)
	t.trace(lower, to, end.cost-before)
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

// fill returns p's best end.
func (t *table[L]) fill(p tablePass) (column int, best tableCell) {
	lo, hi := t.band(p)
	best.cost = unreachable
	var left, right int
	for i := p.first.i; i <= p.lastRow; i++ {
		if left, right = max(p.first.j, i+lo), min(p.lastEnd, i+hi); left > right {
			return 0, best
		}
		t.above, t.row = t.row, t.above
		t.row[left].cost, t.row[right+2].cost = unreachable, unreachable
		if i == p.first.i {
			for j := left; j <= right; j++ {
				t.row[j+1] = tableCell{cost: max(0, j-p.lastStart) * t.insert}
			}
		} else if t.fillRow(i, left, right, i-1 == p.middle) > p.limit {
			return 0, best
		}
		for j := left; i == p.middle && j <= right; j++ {
			t.row[j+1].via = crossing(j) << 8
			t.middle[j+1] = t.row[j+1]
		}
	}
	for j := max(left, p.firstEnd); j <= right; j++ {
		if c := t.row[j+1]; c.cost < best.cost || c.cost == best.cost && c.cost > 0 && j == column+1 {
			column, best = j, c
		}
	}
	return column, best
}

// fillRow fills row i from the row above, and returns its least cost. If cross
// is set, the steps between the two are the ones to remember.
func (t *table[L]) fillRow(i, left, right int, cross bool) (least int) {
	var remember crossing
	if cross {
		remember = ^remember
	}
	x, above, row, none := t.a[i-1], t.above, t.row, tableCell{cost: unreachable}
	c, least := none, unreachable
	for j := left; j <= right; j++ {
		before := c
		switch c = none; {
		case j == 0:
		case x == t.b[j-1]:
			c = c.or(above[j], 0, remember&crossing(edit.Match))
		default:
			if cost := t.substitution(i-1, j-1); t.worthSubstituting(cost) {
				c = c.or(above[j], cost, remember&crossing(edit.Substitute))
			}
		}
		c = c.or(above[j+1], t.remove, remember&crossing(edit.Insert)).or(before, t.insert, 0)
		row[j+1], least = c, min(least, c.cost)
	}
	return least
}
