// Join the rows by a spanning forest of their best scores. However large the
// groups of duplicates are, the forest has one edge for each duplicate, and one
// for each distinct thing: to the closest other thing. The second kind shows
// how alike rows come to be by chance in this table. Those scores make a hump
// with a falling tail, and the duplicates a second hump above it.
//
// Both are fitted by expectation maximisation, and the threshold is where the
// second overtakes the first. If the tail alone explains the scores, the table
// is taken to have no duplicates but the few that stand far out.

package rowmatch

import "math"

const (
	tailStart = 0.7 // the quantile of chance scores at which their tail starts
	// tailWeight makes the tail a little heavier than the exponential that the
	// best of many chance scores tends to.
	tailWeight = 0.05
	leastGain  = 4   // in log likelihood, to believe in a second hump
	leastLead  = 33  // steps from the start of the tail to the median match
	leastOdds  = 1.5 // of a match at the threshold: a wrong one loses a row
	strayMatch = 0.1 // expected even where there is no hump
	fewEdges   = 20  // too few to show their own shape
)

// A shape is a distribution that scores may have.
type shape struct {
	share, logShare histogram
	// oddness is minus the log of its prior probability. It decides in small
	// tables, and is outweighed in large ones.
	oddness float64
}

func newShape(from int, oddness float64, logDensity func(score float64) float64) *shape {
	s := &shape{oddness: oddness}
	for step := from; step < steps; step++ {
		s.logShare[step] = logDensity(middle(step))
		s.share[step] = math.Exp(s.logShare[step])
	}
	total := s.share.sum(0, steps)
	logTotal := math.Log(total)
	for step := from; step < steps; step++ {
		s.share[step] /= total
		s.logShare[step] -= logTotal
	}
	return s
}

// deviation is minus the log density of a normal distribution, but for a constant.
func deviation(x, spread float64) float64 { return x * x / (2 * spread * spread) }

// chanceShapes are generalised Pareto tails.
func chanceShapes(from int) (shapes []*shape) {
	for scale := 0.01; scale < 0.3; scale *= 1.1 {
		shapes = append(shapes, newShape(from, deviation(math.Log(scale/0.06), 0.4), func(score float64) float64 {
			return (-1 - 1/tailWeight) * math.Log(1+tailWeight*(score-middle(from))/scale)
		}))
	}
	return shapes
}

// matchShapes are normal distributions, cut off at 1.
func matchShapes(from int) (shapes []*shape) {
	for centre := 0.6; centre < 1.11; centre += 0.05 {
		for width := 0.04; width < 0.2; width *= 1.2 {
			oddness := deviation(centre-0.9, 0.1) + deviation(math.Log(width/0.13), 0.25)
			shapes = append(shapes, newShape(from, oddness, func(score float64) float64 { return -deviation(score-centre, width) }))
		}
	}
	return shapes
}

// likeliest returns the shape that best explains the counts.
func likeliest(counts *histogram, shapes []*shape) (best *shape) {
	greatest := math.Inf(-1)
	var used []int
	for step, n := range counts {
		if n > 0 {
			used = append(used, step)
		}
	}
	for _, s := range shapes {
		fit := -s.oddness
		for _, step := range used {
			fit += counts[step] * s.logShare[step]
		}
		if fit > greatest {
			best, greatest = s, fit
		}
	}
	return best
}

// A mixture explains scores as so many of each shape.
type mixture struct {
	chance, match     *shape
	byChance, matched float64
}

// fit returns the log probability of the mixture and the counts.
func (m mixture) fit(counts *histogram) float64 {
	fit := -m.chance.oddness - m.match.oddness
	for step, n := range counts {
		if n > 0 {
			fit += n * math.Log(m.byChance*m.chance.share[step]+m.matched*m.match.share[step])
		}
	}
	return fit
}

// expected returns how many scores of each kind a step should have.
func (m mixture) expected(step int) (byChance, matched float64) {
	return (m.byChance + 1) * m.chance.share[step], (m.matched + strayMatch) * m.match.share[step]
}

// fitTail explains the scores from one step on.
func fitTail(scores *histogram, from int) mixture {
	tail := *scores
	clear(tail[:from])
	chances, matches := chanceShapes(from), matchShapes(from)
	var byChance, matched histogram
	divide := max(firstThreshold, (from+steps)/2)
	copy(byChance[:divide], tail[:])
	copy(matched[divide:], tail[divide:])
	var both mixture
	for range 40 {
		before := both
		both = mixture{likeliest(&byChance, chances), likeliest(&matched, matches), byChance.sum(0, steps), matched.sum(0, steps)}
		if both.chance == before.chance && both.match == before.match && math.Abs(both.matched-before.matched) < 1e-3 {
			break
		}
		for step := from; step < steps; step++ {
			a, b := both.expected(step)
			byChance[step], matched[step] = tail[step]*a/(a+b), tail[step]*b/(a+b)
		}
	}
	alone := mixture{likeliest(&tail, chances), likeliest(new(histogram), matches), tail.sum(0, steps), 0}
	if alone.byChance > fewEdges && both.fit(&tail) < alone.fit(&tail)+leastGain {
		return alone
	}
	return both
}

// firstThreshold is the guess that the fit starts from.
const firstThreshold = steps * 6 / 10

// forestThreshold returns the step from which the edges of a spanning forest
// are matches. It is steps if none is.
func forestThreshold(scores *histogram) int {
	threshold := max(firstThreshold, min(scores.quantile(0.03, steps)+steps/10, steps))
	// Were the tail's start to follow the threshold all the way up, each could
	// push the other into the matches.
	highest := min(threshold+steps/10, steps)
	for round, before := 0, -1; round < 3; round++ {
		from := min(scores.quantile(tailStart, min(threshold, highest)), steps-3)
		if scores.sum(0, steps) < fewEdges {
			from = steps * 4 / 10
		}
		if from == before {
			break
		}
		threshold, before = thresholdAbove(scores, from), from
	}
	return threshold
}

// thresholdAbove fits the scores from one step on. Chance has humps of its own,
// such as neighbours who also share a first name; but those lie close to the
// rest of chance, so the fit starts again beyond any hump that does.
func thresholdAbove(scores *histogram, from int) int {
	credible := min(from+leastLead, max(from+leastLead/2, steps*8/10), steps-3)
	if scores.sum(0, steps) < fewEdges {
		credible = 0
	}
	for {
		threshold := fitTail(scores, from).crossing(from)
		accepted := *scores
		clear(accepted[:threshold])
		median := accepted.quantile(0.5, steps)
		if accepted.sum(0, steps) == 0 || median >= credible {
			return threshold
		}
		from = max(median, from+1)
	}
}

// crossing returns the step from which matches are likelier than chance.
func (m mixture) crossing(from int) int {
	threshold := steps
	for step := steps - 1; step >= from; step-- {
		if byChance, matched := m.expected(step); matched > leastOdds*byChance {
			threshold = step
		} else if threshold < steps {
			break
		}
	}
	return threshold
}
