// The whole table is filled in stripes of eight query letters, a byte a lane.
// A stripe sweeps the columns and leaves its horizontal differences in memory,
// where the next finds the ones that cross its top edge. Narrow stripes waste
// at most seven rows, where lanes as wide as the query could waste half.
//
// Shorter words are padded in front with code 0. A padding column starts with
// no horizontal difference, and so changes nothing. The names are those of band.go.
//
// With the job's anchor at 0, every column starts so, and a word may lose any of
// its first letters for free.
//
// Myers, "A fast bit-vector algorithm for approximate string matching based on
// dynamic programming", 1999.

package main

// The rows that a column leaves for the next stripe.
const (
	carryNotPh = iota
	carryMh
	carrySwap
	carryEq
	carryRose
	carryRows
)

// stripes measures words of any lengths. The distance is the word's length
// plus the vertical differences of the last column.
func stripes(m machine, edits edits) {
	out := eachStripe(m, func(first bool, window, depth, out *cursor) { stripe(m, edits, first, window, depth, out) })
	eachChain(m, func(c int) { m.store(out, 0, c, subFloor(field("margin"), load(out, 0, c))) })
}

// eachStripe returns the cursor on the results.
func eachStripe(m machine, body func(first bool, window, depth, out *cursor)) *cursor {
	window, depth, out := m.cursor(tables), m.cursor(depths), m.cursor(margins)
	m.scope(func() { body(true, window, depth, out) })
	m.repeat("stripes", func() {
		m.advance(window, 8)
		m.advance(depth, 1)
		body(false, window, depth, out)
	})
	return out
}

func stripe(m machine, edits edits, first bool, window, depth, out *cursor) {
	swaps := edits.swaps()
	text, carry, masks := m.cursor(words), m.cursor(carries), m.table(window)
	pv, mv := perChain(m, constant(0xff)), perChain(m, constant(0))
	var lastEq, lastD0 []*expr
	if swaps {
		lastEq, lastD0 = perChain(m, constant(0)), perChain(m, constant(0))
	}
	var open []*expr
	if edits == damerau {
		open = perChain(m, constant(0))
	}
	// shiftIn moves e down a row, and brings in the stripe above's last row.
	shiftIn := func(e *expr, row, c int) *expr {
		if first {
			return double(e)
		}
		return sub(double(e), topBit(load(carry, row, c)))
	}
	m.repeat("columns", func() {
		eachChain(m, func(c int) {
			eq := m.let(match(masks, load(text, 0, c)))
			free := or(eq, mv[c])
			if swaps {
				half := m.let(andNot(eq, lastD0[c]))
				swapped := m.let(shiftIn(half, carrySwap, c))
				if edits == damerau {
					m.set(swapped, or(xor(add(and(swapped, pv[c]), pv[c]), pv[c]), swapped))
					m.set(half, or(half, and(swapped, pv[c])))
				}
				m.set(swapped, and(swapped, lastEq[c]))
				if edits == damerau {
					m.set(swapped, or(swapped, and(shiftIn(eq, carryEq, c), open[c])))
					m.store(carry, carryEq, c, eq)
				}
				m.store(carry, carrySwap, c, half)
				m.set(lastEq[c], eq)
				free = or(free, swapped)
			}
			addend, mhAbove := pv[c], (*expr)(nil)
			if !first {
				mhAbove = m.let(topBit(load(carry, carryMh, c)))
				addend = sub(pv[c], mhAbove)
			}
			d0 := or(xor(add(and(eq, pv[c]), addend), pv[c]), free)
			if swaps {
				m.set(lastD0[c], d0)
				d0 = lastD0[c]
			} else {
				d0 = m.let(d0)
			}
			// From here on, mv holds the inverse of Ph, and pv holds Mh.
			m.set(mv[c], andNot(or(d0, pv[c]), mv[c]))
			m.set(pv[c], and(d0, pv[c]))
			notPh, mh := shiftIn(mv[c], carryNotPh, c), double(pv[c])
			if first {
				notPh = sub(notPh, equal(and(load(text, 0, c), field("anchor")), constant(0)))
			} else {
				mh = sub(mh, mhAbove)
			}
			notPh = m.let(notPh)
			if edits == damerau {
				m.scope(func() {
					rose := m.let(xor(d0, constant(0xff)))
					m.set(open[c], or(andNot(open[c], notPh), and(shiftIn(rose, carryRose, c), eq)))
					m.store(carry, carryRose, c, rose)
				})
			}
			m.store(carry, carryNotPh, c, mv[c])
			m.store(carry, carryMh, c, pv[c])
			m.set(pv[c], or(mh, andNot(notPh, d0)))
			m.set(mv[c], andNot(d0, notPh))
		})
		m.advance(text, 1)
		m.advance(carry, carryRows)
	})
	rows := m.let(splat(depth))
	eachChain(m, func(c int) {
		sum := load(out, 0, c)
		if first {
			sum = and(load(text, 0, c), field("anchor"))
		}
		m.store(out, 0, c, add(sub(count(and(pv[c], rows)), count(and(mv[c], rows))), sum))
	})
}

// indelStripes counts the longest common subsequence, in Hyyrö's form of one
// addition a column, and takes from the margin what each string has beyond it.
func indelStripes(m machine) {
	out := eachStripe(m, func(first bool, window, depth, out *cursor) {
		text, carry, masks := m.cursor(words), m.cursor(carries), m.table(window)
		pv := perChain(m, constant(0xff))
		m.repeat("columns", func() {
			eachChain(m, func(c int) {
				matched := m.let(and(match(masks, load(text, 0, c)), pv[c]))
				sum := add(pv[c], matched)
				if !first {
					sum = sub(sum, topBit(load(carry, 0, c)))
				}
				sum = m.let(sum)
				m.store(carry, 0, c, or(matched, andNot(pv[c], sum)))
				m.set(pv[c], or(sum, xor(pv[c], matched)))
			})
			m.advance(text, 1)
			m.advance(carry, 1)
		})
		rows := m.let(splat(depth))
		eachChain(m, func(c int) {
			common := count(andNot(rows, pv[c]))
			if !first {
				common = add(common, load(out, 0, c))
			}
			m.store(out, 0, c, common)
		})
	})
	lengths := m.cursor(words)
	m.repeat("columns", func() { m.advance(lengths, 1) })
	eachChain(m, func(c int) {
		common := m.let(load(out, 0, c))
		m.store(out, 0, c, subFloor(subFloor(field("margin"), sub(field("length"), common)), sub(load(lengths, 0, c), common)))
	})
}
