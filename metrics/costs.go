package metrics

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
)

// Costs price the edits of [Levenshtein] between letters or tokens of type L.
// They are whole numbers up to [MaxCost], so that sums and limits are exact:
// for an edit at half price, double the others.
type Costs[L comparable] struct {
	// Insert, Delete and Substitute are the costs of turning the first string,
	// or the query, into the second. 0 stands for 1; see [Free].
	Insert, Delete, Substitute int
	// Table holds the substitutions that cost something else, here with 0 for
	// nothing. {x, y} replaces x by y, and also y by x unless {y, x} is listed.
	Table map[[2]L]int
}

const (
	// Free is the cost of an edit that costs nothing.
	Free = -1
	// MaxCost is the most that one edit may cost.
	MaxCost = 1 << 20
)

// Costed is the least total of [Costs] that turns one item into another. It is
// a [search.Measure], and goroutines may share it.
type Costed[T any] struct {
	prices
	newQuery func() counting[T]
	queries  sync.Pool
	plain    normalizable[T] // Levenshtein
}

// WithCosts returns the Levenshtein distance between strings at these costs.
func WithCosts(costs Costs[rune]) (*Costed[string], error) {
	return newCosted(costs, Levenshtein, edit.AppendLetters)
}

// TokensWithCosts is [WithCosts] for slices of tokens or bytes.
func TokensWithCosts[L comparable](costs Costs[L]) (*Costed[[]L], error) {
	return newCosted(costs, Tokens[L](Levenshtein), func(dst, tokens []L) []L { return append(dst, tokens...) })
}

// prices are [Costs] that have been checked. No substitution costs more than a
// deletion and an insertion.
type prices struct {
	insert, remove, substitute int
	cheapest, dearest          int // substitutions, the table's included
	symmetric                  bool
}

func newCosted[T any, L comparable](costs Costs[L], plain normalizable[T], appendLetters func([]L, T) []L) (*Costed[T], error) {
	for _, cost := range []*int{&costs.Insert, &costs.Delete, &costs.Substitute} {
		if err := checkCost(*cost); err != nil {
			return nil, err
		}
		*cost = max(cmp.Or(*cost, 1), 0)
	}
	both := costs.Insert + costs.Delete
	usual := min(costs.Substitute, both)
	p := prices{costs.Insert, costs.Delete, usual, usual, usual, costs.Insert == costs.Delete}
	into := map[L]map[L]int{}
	for pair, cost := range costs.Table {
		from, to := pair[0], pair[1]
		back, listed := costs.Table[[2]L{to, from}]
		if !listed {
			back = cost
		}
		if err := checkCost(cost); err != nil {
			return nil, fmt.Errorf("in the table of substitutions, %w", err)
		}
		if from == to {
			continue
		}
		cost, back = min(max(cost, 0), both), min(max(back, 0), both)
		for _, letter := range pair {
			if into[letter] == nil {
				into[letter] = map[L]int{}
			}
		}
		into[to][from], into[from][to] = cost, back
		p.cheapest, p.dearest, p.symmetric = min(p.cheapest, cost), max(p.dearest, cost), p.symmetric && cost == back
	}
	c := &Costed[T]{prices: p, plain: plain, newQuery: func() counting[T] {
		return &costQuery[T, L]{prices: p, into: into, appendLetters: appendLetters, columns: map[L][]int{}}
	}}
	c.queries.New = func() any { return c.newQuery() }
	return c, nil
}

func checkCost(cost int) error {
	if cost < Free || cost > MaxCost {
		return fmt.Errorf("a cost of %d is not between 0 and %d", cost, MaxCost)
	}
	return nil
}

// Distance returns the least cost of turning a into b.
func (c *Costed[T]) Distance(a, b T) int { return c.upTo(a, b, Infinite) }

// Within is [Edit.Within] for costs.
func (c *Costed[T]) Within(a, b T, limit int) (distance int, ok bool) {
	return within(c.upTo(a, b, max(limit, 0)), limit)
}

func (c *Costed[T]) upTo(a, b T, limit int) int {
	q := c.queries.Get().(counting[T])
	q.Reset(a)
	distance := q.upTo(b, limit)
	c.queries.Put(q)
	return distance
}

// Normalized returns the distance as a score. It divides by the cost between
// items of the same lengths whose every substitution is the dearest.
func (c *Costed[T]) Normalized() Normalized[T] { return Normalized[T]{c} }

func (c *Costed[T]) length(item T) int { return c.plain.length(item) }

func (p prices) least(a, b int) int    { return max((a-b)*p.remove, (b-a)*p.insert) }
func (p prices) greatest(a, b int) int { return p.least(a, b) + min(a, b)*p.dearest }

// Traits report a true metric if every edit costs the same both ways, and no
// substitution costs more than twice another.
func (c *Costed[T]) Traits() search.Traits {
	return search.Traits{Metric: c.symmetric && c.dearest <= 2*c.cheapest, Whole: true}
}

// Bound returns [Levenshtein], since each edit costs at least the cheapest. If
// one is free, an index has to measure every item.
func (c *Costed[T]) Bound() (metric search.Measure[T], radius func(distance float64) float64) {
	cheapest := float64(min(c.insert, c.remove, c.cheapest))
	return c.plain, func(distance float64) float64 {
		if cheapest == 0 {
			return math.MaxInt32
		}
		return math.Floor(distance / cheapest)
	}
}

// Arrange puts the shorter items first.
func (c *Costed[T]) Arrange(items []T) []int32 { return byLength(items, c.plain.length) }

// Pack lays out items for an index.
func (c *Costed[T]) Pack(items []T) search.Store[T] { return packPairwise(items, c.newQuery) }

// A costQuery fills Wagner and Fischer's table a column at a time, within the
// band of diagonals that the limit can pay for.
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

func (q *costQuery[T, L]) upTo(item T, limit int) int {
	q.text = q.appendLetters(q.text[:0], item)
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
