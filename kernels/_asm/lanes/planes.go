// On bit planes, each of 512 words has one bit of every row of memory, and a
// cell of the table is a small circuit. Nothing is shifted, added or looked up,
// so a cell of Levenshtein's table takes nine instructions for a whole register
// of words: a third of what it takes in byte lanes. A kernel sweeps the row of
// the table for one query letter, or for a few, which then pass their state on
// in registers.

package main

// stateRows is how far apart the parts of a state lie, as in package lanes.
const stateRows = 275

// A letter is cursors on the two planes of one of the job's letters.
type letter struct{ low, high *cursor }

func newLetter(m machine, i int) letter {
	return letter{m.cursor(digits + region(2*i)), m.cursor(digits + region(2*i+1))}
}

// here is the words that have the letter in this column.
func (l letter) here(chain int) *expr { return and(load(l.low, 0, chain), load(l.high, 0, chain)) }

func advanceAll(m machine, rows int, cursors ...*cursor) {
	for _, c := range cursors {
		m.advance(c, rows)
	}
}

// A sweep says how to walk some rows of the table.
type sweep struct {
	rows      int
	parts     int // of the state
	backwards bool
	extra     *cursor // if any
}

// run calls cell for each column, chain and row. It gets the words whose letter
// is the row's, and sets or replaces the variables that hold the state.
func (s sweep) run(m machine, cell func(row, chain int, eq *expr, state []*expr)) {
	m.scope(func() {
		memory, letters := m.cursor(states), make([]letter, s.rows)
		moving, step := []*cursor{memory}, 1
		for i := range letters {
			letters[i] = newLetter(m, i)
			moving = append(moving, letters[i].low, letters[i].high)
		}
		if s.extra != nil {
			moving = append(moving, s.extra)
		}
		if s.backwards {
			step = -1
			m.repeat("columns", func() { advanceAll(m, 1, moving...) })
			advanceAll(m, step, moving...)
		}
		m.repeat("columns", func() {
			eachChain(m, func(c int) {
				state := make([]*expr, s.parts)
				for part := range state {
					state[part] = m.let(load(memory, part*stateRows, c))
				}
				for row, l := range letters {
					cell(row, c, m.let(l.here(c)), state)
				}
				for part, variable := range state {
					m.store(memory, part*stateRows, c, variable)
				}
			})
			advanceAll(m, step, moving...)
		})
	})
}

// perRow returns a variable for each row and chain.
func perRow(m machine, rows int, e *expr) [][]*expr {
	variables := make([][]*expr, rows)
	for row := range variables {
		variables[row] = perChain(m, e)
	}
	return variables
}

// toEdge stores a variable for each row and chain.
func toEdge(m machine, variables ...[]*expr) {
	edge := m.cursor(edges)
	for row := range variables {
		eachChain(m, func(c int) { m.store(edge, row, c, variables[row][c]) })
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

// editRows is Myers's cell, with the names of band.go. A swap counts as a match
// at its last cell.
func editRows(m machine, edits edits, rows int) {
	pvs, mvs := perRow(m, rows, constant(0xff)), perRow(m, rows, constant(0))
	var lastEq, lastD0, open []*expr // with swaps, there is one row
	parts := stateMh + 1
	if edits.swaps() {
		lastEq, lastD0, parts = perChain(m, constant(0)), perChain(m, constant(0xff)), stateSwap+1
	}
	if edits == damerau {
		open, parts = perChain(m, constant(0)), stateD0+1
	}
	sweep{rows: rows, parts: parts}.run(m, func(row, c int, eq *expr, state []*expr) {
		pv, mv, notPh, mh, free := pvs[row][c], mvs[row][c], state[stateNotPh], state[stateMh], eq
		if edits.swaps() {
			waiting := state[stateSwap]
			free = m.let(or(eq, and(waiting, lastEq[c])))
			started := andNot(eq, lastD0[c])
			if edits == damerau {
				started = or(started, and(waiting, pv))
			}
			m.set(waiting, started)
			m.set(lastEq[c], eq)
		}
		if edits == damerau {
			m.set(free, or(free, and(open[c], state[stateEq])))
			m.set(open[c], or(andNot(open[c], notPh), andNot(eq, state[stateD0])))
			state[stateEq], state[stateD0] = lastEq[c], lastD0[c]
		}
		down, across := m.let(or(free, mh)), free
		m.set(across, or(free, mv))
		if edits.swaps() {
			m.set(lastD0[c], or(down, across))
		}
		state[stateMh], state[stateNotPh] = m.let(and(down, pv)), down
		m.set(down, andNot(or(down, pv), mv))
		m.set(pv, or(mh, andNot(notPh, across)))
		m.set(mv, andNot(across, notPh))
	})
}

// commonRows is the cell of the longest common subsequence. The state says where
// it grows along the row, and the edge whether each row made it longer.
func commonRows(m machine, rows int, backwards bool) {
	grew := perRow(m, rows, constant(0))
	sweep{rows: rows, parts: 1, backwards: backwards}.run(m, func(row, c int, eq *expr, state []*expr) {
		grows, grew := state[0], grew[row][c]
		state[0] = m.let(andNot(or(eq, grows), grew))
		m.set(grew, andNot(or(eq, grew), grows))
	})
	toEdge(m, grew...)
}

// pairRow lets a query letter take the first free equal letter that the extras
// allow, as Jaro does. The state is the taken letters, and the edge says that
// it found none.
func pairRow(m machine) {
	near, seeking := m.cursor(extras), perChain(m, constant(0xff))
	sweep{rows: 1, parts: 1, extra: near}.run(m, func(_, c int, eq *expr, state []*expr) {
		taken := state[0]
		offered := m.let(andNot(and(eq, load(near, 0, c)), taken))
		m.set(taken, or(taken, and(offered, seeking[c])))
		m.set(seeking[c], andNot(seeking[c], offered))
	})
	toEdge(m, seeking)
}

// orderRow follows pairRow: a query letter that found a partner meets the first
// taken letter that none has met. The edge becomes whether the two are equal.
func orderRow(m machine) {
	seeking, agree, edge := perChain(m, constant(0xff)), perChain(m, constant(0)), m.cursor(edges)
	eachChain(m, func(c int) { m.set(seeking[c], xor(seeking[c], load(edge, 0, c))) })
	sweep{rows: 1, parts: 1}.run(m, func(_, c int, eq *expr, state []*expr) {
		meet := m.let(and(state[0], seeking[c]))
		m.set(seeking[c], andNot(seeking[c], state[0]))
		m.set(state[0], xor(state[0], meet))
		m.set(agree[c], or(agree[c], and(meet, eq)))
	})
	toEdge(m, agree)
}
