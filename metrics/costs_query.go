package metrics

import "slices"

// A costQuery fills Wagner and Fischer's table a column at a time, within the
// band of diagonals that the limit can pay for.
//
//nolint:unused // it is called through a generic interface
type costQuery[T any, L comparable] struct {
	prices
	into          map[L]map[L]int // the table, by the new letter and then the old
	appendLetters func([]L, T) []L
	query, text   []L
	plain         []int       // what replacing each letter of the query costs
	columns       map[L][]int // the same, for each new letter in the table
	cells         []int
}

func (q *costQuery[T, L]) Reset(query T) {
	q.query = q.appendLetters(q.query[:0], query)
	for len(q.plain) < len(q.query) {
		q.plain = append(q.plain, q.substitute)
	}
	for letter, column := range q.columns {
		q.columns[letter] = column[:0]
	}
}

// column returns the cost of replacing each letter of the query by another.
func (q *costQuery[T, L]) column(letter L) []int {
	if len(q.into) == 0 {
		return q.plain
	}
	column := q.columns[letter]
	if len(column) > 0 {
		return column
	}
	listed := q.into[letter]
	if listed == nil {
		return q.plain
	}
	for _, old := range q.query {
		cost, ok := listed[old]
		if !ok {
			cost = q.substitute
		}
		column = append(column, cost)
	}
	q.columns[letter] = column
	return column
}

//nolint:unused // it is called through a generic interface
func (q *costQuery[T, L]) upTo(item T, limit int) int {
	q.text = q.appendLetters(q.text[:0], item)
	// Long items may lie far closer than the limit, so narrower bands come first.
	const firstSlack = 32
	least, step := q.least(len(q.query), len(q.text)), q.insert+q.remove
	for slack := firstSlack; 8*slack < min(len(q.query), len(q.text)) && step > 0 && slack < (limit-least)/step/2; slack *= 2 {
		if cost := q.within(least + slack*step); cost <= least+slack*step {
			return cost
		}
	}
	return q.within(limit)
}

//nolint:unused // it is called through a generic interface
func (q *costQuery[T, L]) within(limit int) int {
	rows, columns := len(q.query), len(q.text)
	least := q.least(rows, columns)
	if least > limit {
		return least
	}
	slack := rows + columns
	if both := q.insert + q.remove; both > 0 {
		slack = min(slack, (limit-least)/both)
	}
	above, below := slack+max(columns-rows, 0), slack+max(rows-columns, 0)

	// A cell that enters the band starts from a path that exists, so it is
	// never too low.
	q.cells = slices.Grow(q.cells[:0], rows+1)[:rows+1]
	cells := q.cells
	for i := range min(below, rows) + 1 {
		cells[i] = i * q.remove
	}
	for j, letter := range q.text {
		first, end := max(j-above, 0), min(j+1+below, rows)
		if j+below < rows {
			cells[end] = cells[end-1] + q.remove
		}
		if q.advance(cells[first:end+1], q.query[first:end], q.column(letter)[first:end], letter) > limit {
			return Infinite
		}
	}
	return cells[rows]
}

// advance takes cells to the next column, and returns the least of them.
//
//nolint:unused // it is called through a generic interface
func (q *costQuery[T, L]) advance(cells []int, query []L, costs []int, letter L) int {
	insert, remove := q.insert, q.remove
	diagonal, cell := cells[0], cells[0]+insert
	least := cell
	cells[0], cells, costs = cell, cells[1:][:len(query)], costs[:len(query)]
	for i, old := range query {
		replaced := diagonal + costs[i]
		if old == letter {
			replaced = diagonal
		}
		diagonal = cells[i]
		cell = min(min(replaced, diagonal+insert), cell+remove)
		cells[i], least = cell, min(least, cell)
	}
	return least
}
