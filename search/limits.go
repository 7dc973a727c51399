package search

import (
	"errors"
	"fmt"
	"math"
)

// A Neighbor is an item found by a search.
type Neighbor struct {
	ID       int     // the item's position among those built or added, from 0
	Distance float64 // for a similarity score, minus the score
}

// Score returns the similarity of a neighbour that was found by a score.
func (n Neighbor) Score() float64 { return 0 - n.Distance }

// Limits say which neighbours a search wants. The zero value asks for every
// item at distance 0.
type Limits struct {
	// Distance is the greatest distance, inclusive. It may be +Inf.
	Distance float64
	// Count keeps only the nearest so many, the lowest ids on a tie. 0 keeps all.
	Count int
	// Epsilon above 0 trades exactness for time: an item may be missed only if
	// it lies beyond 1/(1+Epsilon) of Distance or, when Count were found, of
	// the last one's distance. It has no effect on scores.
	Epsilon float64
	// FirstID leaves out the items with lower ids.
	FirstID int
	// Filter, if not nil, leaves out the items for which it returns false. In
	// a batch, several goroutines call it.
	Filter func(id int) bool
}

// Within asks for every item at most distance away.
func Within(distance float64) Limits { return Limits{Distance: distance} }

// Nearest asks for the count nearest items, however far away.
func Nearest(count int) Limits { return Limits{Distance: math.Inf(1), Count: count} }

// AtLeast asks for every item whose similarity score reaches score.
func AtLeast(score float64) Limits { return Limits{Distance: 0 - score} }

// Best returns l, narrowed to the count nearest items.
func (l Limits) Best(count int) Limits {
	l.Count = count
	return l
}

func (l *Limits) validate() error {
	switch {
	case math.IsNaN(l.Distance):
		return errors.New("the greatest distance is not a number")
	case l.Count < 0:
		return fmt.Errorf("the number of results, %d, is negative", l.Count)
	case !(l.Epsilon >= 0) || math.IsInf(l.Epsilon, 1):
		return fmt.Errorf("epsilon is %v; it must be finite and not negative", l.Epsilon)
	}
	return nil
}
