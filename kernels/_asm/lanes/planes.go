// On bit planes, each of 512 words has one bit of every row of memory, and a
// cell of the table is a small circuit. Nothing is shifted, added or looked up,
// so a cell of Levenshtein's table takes nine instructions for a whole register
// of words: a third of what it takes in byte lanes. Each kernel sweeps one row
// of the table, that of one query letter.

package main

// stateRows is how far apart the parts of a state lie, as in package lanes.
const stateRows = 275

// A sweep walks the columns of a row of the table.
type sweep struct {
	machine
	low, high, state *cursor
	moving           []*cursor
}

func newSweep(m machine, more ...*cursor) *sweep {
	s := &sweep{machine: m, low: m.cursor(lows), high: m.cursor(highs), state: m.cursor(states)}
	s.moving = append(more, s.low, s.high, s.state)
	return s
}

func (s *sweep) step(columns int) {
	for _, c := range s.moving {
		s.advance(c, columns)
	}
}

// same is the words whose letter in this column is the query's.
func same(low, high *cursor, chain int) *expr { return and(load(low, 0, chain), load(high, 0, chain)) }

// cells runs cell for each column and chain.
func (s *sweep) cells(direction int, cell func(chain int, eq *expr)) {
	if direction < 0 {
		s.repeat("columns", func() { s.step(1) })
		s.step(-1)
	}
	s.repeat("columns", func() {
		eachChain(s.machine, func(c int) { cell(c, s.let(same(s.low, s.high, c))) })
		s.step(direction)
	})
}

func (s *sweep) above(part, chain int) *expr    { return s.let(load(s.state, part*stateRows, chain)) }
func (s *sweep) below(part, chain int, e *expr) { s.store(s.state, part*stateRows, chain, e) }

// end leaves a variable of each chain at the edge.
func (s *sweep) end(variables []*expr) {
	edge := s.cursor(edges)
	for c, v := range variables {
		s.store(edge, 0, c, v)
	}
}

// The parts of the state of an edit distance, all 0 above the first row.
const (
	stateNotPh = iota
	stateMh
	stateSwap // a swap down this column waits for its second letter
	stateEq
	stateD0
)

// editRow is Myers's cell, with the names of band.go. A swap counts as a match
// at its last cell.
func editRow(m machine, edits edits) {
	s := newSweep(m)
	pv, mv := perChain(m, constant(0xff)), perChain(m, constant(0))
	var lastEq, lastD0, open []*expr
	if edits.swaps() {
		lastEq, lastD0 = perChain(m, constant(0)), perChain(m, constant(0xff))
	}
	if edits == damerau {
		open = perChain(m, constant(0))
	}
	s.cells(1, func(c int, eq *expr) {
		notPh, mh, free := s.above(stateNotPh, c), s.above(stateMh, c), eq
		if edits.swaps() {
			waiting := s.above(stateSwap, c)
			free = m.let(or(eq, and(waiting, lastEq[c])))
			started := andNot(eq, lastD0[c])
			if edits == damerau {
				started = or(started, and(waiting, pv[c]))
			}
			s.below(stateSwap, c, started)
			m.set(lastEq[c], eq)
		}
		if edits == damerau {
			m.set(free, or(free, and(open[c], load(s.state, stateEq*stateRows, c))))
			m.set(open[c], or(andNot(open[c], notPh), andNot(eq, load(s.state, stateD0*stateRows, c))))
			s.below(stateEq, c, eq)
		}
		down, across := m.let(or(free, mh)), m.let(or(free, mv[c]))
		if edits.swaps() {
			m.set(lastD0[c], or(down, across))
		}
		if edits == damerau {
			s.below(stateD0, c, lastD0[c])
		}
		s.below(stateMh, c, and(down, pv[c]))
		s.below(stateNotPh, c, andNot(or(down, pv[c]), mv[c]))
		m.set(pv[c], or(mh, andNot(notPh, across)))
		m.set(mv[c], andNot(across, notPh))
	})
}

// commonRow is the cell of the longest common subsequence. The state says where
// it grows along the row, and the edge whether the row made it longer.
func commonRow(m machine, direction int) {
	s := newSweep(m)
	grew := perChain(m, constant(0))
	s.cells(direction, func(c int, eq *expr) {
		grows := s.above(0, c)
		s.below(0, c, andNot(or(eq, grows), grew[c]))
		m.set(grew[c], andNot(or(eq, grew[c]), grows))
	})
	s.end(grew)
}

// pairRow lets a query letter take the first free equal letter that the extras
// allow, as Jaro does. The state is the free letters, and the edge says that
// it found none.
func pairRow(m machine) {
	near := m.cursor(extras)
	s := newSweep(m, near)
	seeking := perChain(m, constant(0xff))
	s.cells(1, func(c int, eq *expr) {
		free := s.above(0, c)
		offered := m.let(and(and(eq, load(near, 0, c)), free))
		s.below(0, c, xor(free, and(offered, seeking[c])))
		m.set(seeking[c], andNot(seeking[c], offered))
	})
	s.end(seeking)
}

// orderRow follows pairRow: a query letter that found a partner meets the first
// taken letter that none has met. The edge becomes whether the two are equal.
func orderRow(m machine) {
	s := newSweep(m)
	done, agree := perChain(m, constant(0)), perChain(m, constant(0))
	edge := m.cursor(edges)
	for c := range done {
		m.set(done[c], load(edge, 0, c))
	}
	s.cells(1, func(c int, eq *expr) {
		met := s.above(0, c)
		meet := m.let(andNot(andNot(constant(0xff), met), done[c]))
		s.below(0, c, or(met, meet))
		m.set(done[c], or(done[c], meet))
		m.set(agree[c], or(agree[c], and(meet, eq)))
	})
	s.end(agree)
}

// spread calls use with each bit of a plane as a mask of whole bytes. Bit b,
// from the top, is that of the words in row b of a set of byte lanes.
func spread(m machine, plane *expr, use func(row int, mask *expr)) {
	bits := m.let(plane)
	for row := range 8 {
		m.scope(func() { use(row, topBit(bits)) })
		if row < 7 {
			m.set(bits, double(bits))
		}
	}
}

// inBytes runs body for each chain, with a variable for each row of byte lanes.
func inBytes(m machine, body func(chain int, low, high, state *cursor, lanes []*expr)) {
	eachChain(m, func(c int) {
		lanes := make([]*expr, 8)
		for row := range lanes {
			lanes[row] = m.let(constant(0))
		}
		body(c, m.cursor(lows), m.cursor(highs), m.cursor(states), lanes)
	})
}

// tally adds to the byte lanes of the state how many columns are set both in the
// lows and in the highs.
func tally(m machine) {
	inBytes(m, func(c int, low, high, counts *cursor, sums []*expr) {
		m.repeat("columns", func() {
			spread(m, same(low, high, c), func(row int, mask *expr) { m.set(sums[row], sub(sums[row], mask)) })
			m.advance(low, 1)
			m.advance(high, 1)
		})
		for row, sum := range sums {
			m.store(counts, row, c, add(sum, load(counts, row, c)))
		}
	})
}

// addGain adds the job's gain to the state, which has byte lanes for each
// column, wherever the letter is.
func addGain(m machine) {
	s, gain := newSweep(m), m.let(field("gain"))
	s.cells(1, func(c int, eq *expr) {
		spread(m, eq, func(row int, mask *expr) { m.store(s.state, row, c, add(and(mask, gain), load(s.state, row, c))) })
		if c == m.chains()-1 {
			m.advance(s.state, 7)
		}
	})
}

// gainRow is the cell of the alignment that gains most, in differences between
// neighbours, which are never negative and fit a byte. A pair of letters gains
// what the extras say, and the job's gain on top if they are equal.
func gainRow(m machine) {
	gain := m.let(field("gain"))
	inBytes(m, func(c int, low, high, state *cursor, vertical []*expr) {
		usual := m.cursor(extras)
		m.repeat("columns", func() {
			spread(m, same(low, high, c), func(row int, mask *expr) {
				v, h := vertical[row], m.let(load(state, row, c))
				beyond := m.let(subFloor(add(and(mask, gain), load(usual, row, c)), v))
				next := m.let(subFloor(add(beyond, v), h))
				m.store(state, row, c, sub(add(next, h), v))
				m.set(v, next)
			})
			m.advance(low, 1)
			m.advance(high, 1)
			m.advance(state, 8)
			m.advance(usual, 8)
		})
	})
}
