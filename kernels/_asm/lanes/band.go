// A small limit confines an alignment to a few diagonals of the table, so one
// byte holds a column's band, however long the strings are. The band slides
// down a row with each column, and the query's match masks slide with it.
//
// Pv and Mv mark the rows whose value is one more and one less than the row
// above; Ph and Mh, than the column before; D0, equal to the cell up the
// diagonal. Ph is kept inverted, which spares every negation.
//
// Hyyrö, "A bit-vector algorithm for computing Levenshtein and Damerau edit
// distances", 2003.

package main

// band measures words of one length. The margin starts as the edits still
// allowed, plus one, counted at the bit of the diagonal that ends in the
// table's corner. Each step up along that diagonal takes one from it.
func band(m machine, swaps bool) {
	text, window := m.cursor(words), m.cursor(tables)
	pv, mv := perChain(m, xor(field("above"), constant(0xff))), perChain(m, field("above"))
	margin, corner := perChain(m, field("margin")), m.let(field("corner"))
	var halfSwap []*expr // rows where the last column matched the next letter, and stepped up
	if swaps {
		halfSwap = perChain(m, constant(0))
	}
	m.repeat("columns", func() {
		masks := m.table(window)
		eachChain(m, func(c int) {
			eq := m.let(match(masks, load(text, 0, c)))
			free := or(eq, mv[c])
			if swaps {
				free = or(free, and(double(eq), halfSwap[c]))
			}
			d0 := m.let(or(xor(add(and(eq, pv[c]), pv[c]), pv[c]), free))
			if swaps {
				m.set(halfSwap[c], andNot(halve(eq), d0))
			}
			m.set(margin[c], subFloor(margin[c], andNot(corner, d0)))
			notPh := m.let(andNot(or(d0, pv[c]), mv[c]))
			below := m.let(halve(d0))
			m.set(pv[c], or(and(d0, pv[c]), andNot(notPh, below)))
			m.set(mv[c], andNot(below, notPh))
		})
		m.advance(text, 1)
		m.advance(window, 1)
		alive := margin[0]
		for _, other := range margin[1:] {
			alive = or(alive, other)
		}
		m.leaveIfZero(4, alive)
	})
	out := m.cursor(margins)
	eachChain(m, func(c int) { m.store(out, 0, c, margin[c]) })
}
