package indexes

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/search"
)

// A Violation is a counterexample that [CheckMetric] found.
type Violation struct {
	Items  []int // the positions of the items in it
	Reason string
}

func (v *Violation) Error() string { return "not a metric: " + v.Reason }

// CheckMetric spot-checks that measure is a metric on items, whatever it claims:
// that no distance is negative or NaN, an item is 0 from itself, both directions
// agree, and no detour is shorter than the direct way. Rounding is allowed for
// as the indexes allow for it. If measure claims whole distances, that is
// checked too.
//
// It returns a *[Violation], or nil if it found none, which is no proof. It
// tries all triples in a few samples of 64: one random, and the others close
// together, where flaws tend to show. That takes some 40,000 evaluations.
func CheckMetric[T any](ctx context.Context, items []T, measure search.Measure[T]) error {
	const size, neighbourhoods, pool = 64, 6, 2048
	random := pivots.NewRand(0)
	samples := [][]int32{pivots.Sample(random, len(items), size)}
	if len(items) > size {
		candidates := pivots.Sample(random, len(items), pool)
		space := search.NewSpace(ctx, measure, search.Reorder(items, candidates), 1)
		for centre := range int32(neighbourhoods) {
			order, _ := nearestFirst(space.Row(centre))
			samples = append(samples, search.Reorder(candidates, order[:min(size, len(order))]))
		}
	}
	for _, sample := range samples {
		slices.Sort(sample)
		chosen := search.Reorder(items, sample)
		distances, err := search.Matrix[float64](ctx, nil, chosen, chosen, measure, search.Options{})
		if err != nil {
			return err
		}
		m := sampleMatrix{sample, distances}
		if violation := cmp.Or(m.checkPairs(measure.Traits().Whole), m.checkTriples()); violation != nil {
			return violation
		}
	}
	return nil
}

type sampleMatrix struct {
	positions []int32
	distances []float64
}

func (m sampleMatrix) at(a, b int) float64 { return m.distances[a*len(m.positions)+b] }

func (m sampleMatrix) show(a, b int) string {
	return fmt.Sprintf("d(item %d, item %d) = %v", m.positions[a], m.positions[b], m.at(a, b))
}

func (m sampleMatrix) violation(reason string, members ...int) *Violation {
	for i, member := range members {
		members[i] = int(m.positions[member])
	}
	return &Violation{slices.Compact(members), reason}
}

func exceeds(a, b float64) bool {
	_, most := search.Widen(b)
	return a > most
}

func (m sampleMatrix) checkPairs(whole bool) *Violation {
	for a := range m.positions {
		for b := range m.positions {
			switch d := m.at(a, b); {
			case !(d >= 0):
				return m.violation(m.show(a, b)+", but distances are 0 or more", a, b)
			case a == b && exceeds(d, 0):
				return m.violation(m.show(a, b)+", but an item is 0 from itself", a)
			case m.at(b, a) >= 0 && exceeds(d, m.at(b, a)):
				return m.violation(m.show(a, b)+", but "+m.show(b, a), a, b)
			case whole && d != math.Trunc(d):
				return m.violation(m.show(a, b)+", but the measure claims whole distances", a, b)
			}
		}
	}
	return nil
}

func (m sampleMatrix) checkTriples() *Violation {
	for a := range m.positions {
		for c := range a {
			for b := range m.positions {
				if exceeds(m.at(c, a), m.at(c, b)+m.at(b, a)) {
					return m.violation(m.show(c, a)+", which is more than "+m.show(c, b)+" plus "+m.show(b, a), c, b, a)
				}
			}
		}
	}
	return nil
}
