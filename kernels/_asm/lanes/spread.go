// These kernels turn bit planes into byte lanes, to count or to add. The 512
// words then fill eight rows, one for each bit of a plane's bytes, from the top.

package main

// spread calls use with each bit of a plane as a mask of whole bytes.
func spread(m machine, plane *expr, use func(row int, mask *expr)) {
	bits := m.let(plane)
	for row := range 8 {
		m.scope(func() { use(row, topBit(bits)) })
		if row < 7 {
			m.set(bits, double(bits))
		}
	}
}

func eightZeros(m machine) []*expr {
	variables := make([]*expr, 8)
	for row := range variables {
		variables[row] = m.let(constant(0))
	}
	return variables
}

// tally adds to the byte lanes of the state how many columns are set in both
// planes of the letter.
func tally(m machine) {
	eachChain(m, func(c int) {
		l, counts, sums := newLetter(m, 0), m.cursor(states), eightZeros(m)
		m.repeat("columns", func() {
			spread(m, l.here(c), func(row int, mask *expr) { m.set(sums[row], sub(sums[row], mask)) })
			advanceAll(m, 1, l.low, l.high)
		})
		for row, sum := range sums {
			m.store(counts, row, c, add(sum, load(counts, row, c)))
		}
	})
}

// addGain adds the job's gain to the state, which has byte lanes for each
// column, wherever the letter is.
func addGain(m machine) {
	l, state, gain := newLetter(m, 0), m.cursor(states), m.let(field("gain"))
	m.repeat("columns", func() {
		eachChain(m, func(c int) {
			spread(m, l.here(c), func(row int, mask *expr) { m.store(state, row, c, add(and(mask, gain), load(state, row, c))) })
		})
		advanceAll(m, 1, l.low, l.high)
		m.advance(state, 8)
	})
}

// gainRow is the cell of the alignment that gains most, in differences between
// neighbours, which are never negative and fit a byte. A pair of letters gains
// what the extras say, and the job's gain on top if they are equal.
func gainRow(m machine) {
	gain := m.let(field("gain"))
	eachChain(m, func(c int) {
		l, state, usual, vertical := newLetter(m, 0), m.cursor(states), m.cursor(extras), eightZeros(m)
		m.repeat("columns", func() {
			spread(m, l.here(c), func(row int, mask *expr) {
				v, h := vertical[row], m.let(load(state, row, c))
				beyond := m.let(subFloor(add(and(mask, gain), load(usual, row, c)), v))
				next := m.let(subFloor(add(beyond, v), h))
				m.store(state, row, c, sub(add(next, h), v))
				m.set(v, next)
			})
			advanceAll(m, 1, l.low, l.high)
			advanceAll(m, 8, state, usual)
		})
	})
}
