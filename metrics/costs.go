package metrics

import (
	"cmp"
	"fmt"
	"math"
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
	counter  func(Edit) normalizable[T]
	widen    func(inner search.Store[T], items []T) search.Store[T] // if bit planes can help
}

// WithCosts returns the Levenshtein distance between strings at these costs.
func WithCosts(costs Costs[rune]) (*Costed[string], error) {
	c, into, err := newCosted(costs, func(e Edit) normalizable[string] { return e }, edit.AppendLetters)
	if err == nil && c.insert+c.remove <= math.MaxUint8 {
		metric := newCostPlanes(c.prices, into)
		c.widen = func(inner search.Store[string], items []string) search.Store[string] {
			return widen(inner, false, metric, items)
		}
	}
	return c, err
}

// TokensWithCosts is [WithCosts] for slices of tokens or bytes.
func TokensWithCosts[L comparable](costs Costs[L]) (*Costed[[]L], error) {
	c, _, err := newCosted(costs, func(e Edit) normalizable[[]L] { return Tokens[L](e) },
		func(dst, tokens []L) []L { return append(dst, tokens...) })
	return c, err
}

// prices are [Costs] that have been checked. No substitution costs more than a
// deletion and an insertion.
type prices struct {
	insert, remove, substitute int
	cheapest, dearest          int // substitutions, the table's included
	symmetric                  bool
}

func newCosted[T any, L comparable](costs Costs[L], counter func(Edit) normalizable[T], appendLetters func([]L, T) []L,
) (c *Costed[T], into map[L]map[L]int, err error) {
	for _, cost := range []*int{&costs.Insert, &costs.Delete, &costs.Substitute} {
		if err := checkCost(*cost); err != nil {
			return nil, nil, err
		}
		*cost = max(cmp.Or(*cost, 1), 0)
	}
	both := costs.Insert + costs.Delete
	usual := min(costs.Substitute, both)
	p := prices{costs.Insert, costs.Delete, usual, usual, usual, costs.Insert == costs.Delete}
	into = map[L]map[L]int{}
	for pair, cost := range costs.Table {
		from, to := pair[0], pair[1]
		back, listed := costs.Table[[2]L{to, from}]
		if !listed {
			back = cost
		}
		if err := checkCost(cost); err != nil {
			return nil, nil, fmt.Errorf("in the table of substitutions, %w", err)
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
	c = &Costed[T]{prices: p, counter: counter, newQuery: func() counting[T] {
		return &costQuery[T, L]{prices: p, into: into, appendLetters: appendLetters, columns: map[L][]int{}}
	}}
	c.queries.New = func() any { return c.newQuery() }
	return c, into, nil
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
	if e, ok := c.asEdit(); ok {
		x, y := c.length(a), c.length(b)
		// Both kinds of cost rise evenly with every two edits.
		gap, step := max(x-y, y-x), c.insert+c.remove
		most := min(gap+2*min(max(limit-c.least(x, y), 0)/step, x+y)+1, x+y)
		if edits := c.counter(e).upTo(a, b, most); edits <= most {
			return c.fromEdits(e, edits, x, y)
		}
		return Infinite
	}
	q := c.queries.Get().(counting[T])
	q.Reset(a)
	distance := q.upTo(b, limit)
	c.queries.Put(q)
	return distance
}

// Normalized returns the distance as a score. It divides by the cost between
// items of the same lengths whose every substitution is the dearest.
func (c *Costed[T]) Normalized() Normalized[T] { return Normalized[T]{c} }

func (c *Costed[T]) length(item T) int { return c.counter(Levenshtein).length(item) }

func (p prices) least(a, b int) int { return max((a-b)*p.remove, (b-a)*p.insert) }

//nolint:unused // it is called through a generic interface
func (p prices) greatest(a, b int) int { return p.least(a, b) + min(a, b)*p.dearest }

// asEdit returns the plain distance that the cost follows from, if there is one.
func (p prices) asEdit() (e Edit, ok bool) {
	switch {
	case p.cheapest != p.dearest || p.cheapest == 0:
		return 0, false
	case p.cheapest == p.insert+p.remove:
		return Indel, true
	}
	return Levenshtein, p.cheapest == p.insert && p.insert == p.remove
}

func (p prices) fromEdits(e Edit, edits, a, b int) int {
	if e == Levenshtein {
		return edits * p.insert
	}
	return p.least(a, b) + (edits-max(a-b, b-a))/2*(p.insert+p.remove)
}

// Traits report a true metric if every edit costs the same both ways, and no
// substitution costs more than twice another.
func (c *Costed[T]) Traits() search.Traits {
	return search.Traits{Metric: c.symmetric && c.dearest <= 2*c.cheapest, Whole: true}
}

// Bound returns [Levenshtein], since each edit costs at least the cheapest. If
// one is free, an index has to measure every item.
func (c *Costed[T]) Bound() (metric search.Measure[T], radius func(distance float64) float64) {
	cheapest := float64(min(c.insert, c.remove, c.cheapest))
	return c.counter(Levenshtein), func(distance float64) float64 {
		if cheapest == 0 {
			return math.MaxInt32
		}
		return math.Floor(distance / cheapest)
	}
}

// Arrange puts the shorter items first.
func (c *Costed[T]) Arrange(items []T) []int32 { return byLength(items, c.length) }

// Pack lays out items for an index.
func (c *Costed[T]) Pack(items []T) search.Store[T] {
	store := packPairwise(items, c.newQuery)
	if c.widen != nil {
		return c.widen(store, items)
	}
	return store
}
