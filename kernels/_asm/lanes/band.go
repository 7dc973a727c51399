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
// table's corner. Each step up along that diagonal takes one from it;
// without substitutions, it takes two.
func band(m machine, edits edits) {
	swaps := edits.swaps()
	text, window := m.cursor(words), m.cursor(tables)
	pv, mv := perChain(m, xor(field("above"), constant(0xff))), perChain(m, field("above"))
	margin, corner := perChain(m, field("margin")), m.let(field("corner"))
	var halfSwap []*expr // rows where the last column matched the next letter, and stepped up
	if swaps {
		halfSwap = perChain(m, constant(0))
	}
	var lastEq, lastD0 []*expr
	if edits == damerau {
		lastEq, lastD0 = perChain(m, constant(0)), perChain(m, constant(0xff))
	}
	m.repeat("columns", func() {
		masks := m.table(window)
		eachChain(m, func(c int) {
			eq := m.let(match(masks, load(text, 0, c)))
			free := or(eq, mv[c])
			sum := func(matches *expr) *expr { return xor(add(and(matches, pv[c]), pv[c]), pv[c]) }
			if swaps {
				free = or(free, and(double(eq), halfSwap[c]))
			}
			if edits == damerau {
				m.set(lastD0[c], andNot(double(eq), lastD0[c]))
				free = m.let(or(free, and(sum(lastD0[c]), lastEq[c])))
			}
			d0 := m.let(or(sum(eq), free))
			switch edits {
			case osa:
				m.set(halfSwap[c], andNot(halve(eq), d0))
			case damerau:
				m.set(lastEq[c], halve(eq))
				m.set(lastD0[c], d0)
			}
			m.set(margin[c], subFloor(margin[c], andNot(corner, d0)))
			if edits == indel {
				m.set(margin[c], subFloor(margin[c], andNot(corner, d0)))
				m.set(mv[c], andNot(halve(d0), and(d0, pv[c])))
				m.set(pv[c], xor(mv[c], constant(0xff)))
				return
			}
			notPh := m.let(andNot(or(d0, pv[c]), mv[c]))
			if edits == damerau {
				m.set(halfSwap[c], or(andNot(halve(halfSwap[c]), notPh), andNot(lastEq[c], d0)))
			}
			below := m.let(halve(d0))
			m.set(pv[c], or(and(d0, pv[c]), andNot(notPh, below)))
			m.set(mv[c], andNot(below, notPh))
		})
		m.advance(text, 1)
		m.advance(window, 1)
		leaveIfSpent(m, margin)
	})
	out := m.cursor(margins)
	eachChain(m, func(c int) { m.store(out, 0, c, margin[c]) })
}

func leaveIfSpent(m machine, margins []*expr) {
	chains := chainsOf(m)
	alive := margins[chains[0]]
	for _, c := range chains[1:] {
		alive = or(alive, margins[c])
	}
	m.leaveIfZero(4, alive)
}

// hamming has a band of one diagonal. It starts at the row where words as long
// as the query do; the others get no margin.
func hamming(m machine) {
	text, window := m.cursor(words), m.cursor(tables)
	margin := perChain(m, field("margin"))
	m.repeat("columns", func() {
		masks := m.table(window)
		eachChain(m, func(c int) {
			m.set(margin[c], subFloor(margin[c], andNot(constant(1), m.let(match(masks, load(text, 0, c))))))
		})
		m.advance(text, 1)
		m.advance(window, 1)
		leaveIfSpent(m, margin)
	})
	out := m.cursor(margins)
	eachChain(m, func(c int) { m.store(out, 0, c, and(margin[c], equal(load(text, 0, c), field("length")))) })
}
