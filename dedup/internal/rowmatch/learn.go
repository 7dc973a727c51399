package rowmatch

import (
	"slices"

	"github.com/fuzzy/fuzzy/cluster"
)

// learningRounds is how often the threshold is found. Between two rounds, its
// matches set the weights.
const learningRounds = 3

// learn sets the weights, scores the pairs by them, and returns the threshold.
func (m *model) learn() float64 {
	first := m.firstWeights()
	m.weights = first
	for round := 1; ; round++ {
		m.scorePairs()
		order := m.bestFirst()
		forest := m.forest(order)
		step, linked := m.chooseThreshold(order, forest)
		threshold := float64(step) / steps
		if round == learningRounds {
			return threshold
		}
		matches, others := newTally(len(first)), newTally(len(first))
		otherBirths := 0 // less the matches that have no such conflict
		for _, i := range forest {
			p, agreements := m.pairs[i], m.agreementsOf(int(i))
			if p.Score < threshold || linked != nil && !linked[i] {
				others.add(agreements)
				continue
			}
			matches.add(agreements)
			if otherBirths--; m.people.poll(m.table, int(p.A), int(p.B), agreements).birth == objects {
				otherBirths += 2
			}
		}
		m.people.strict = m.people.strict || otherBirths > 0
		m.weights = learnWeights(first, matches, others)
	}
}

func (m *model) scorePairs() {
	for i := range m.pairs {
		p := &m.pairs[i]
		p.Score = m.rate(int(p.A), int(p.B), m.agreementsOf(i))
	}
}

func (m *model) chooseThreshold(order, forest []int32) (step int, linked []bool) {
	if m.twoSided {
		return m.chooseLinks(order)
	}
	var scores histogram
	for _, i := range forest {
		scores[stepOf(m.pairs[i].Score)]++
	}
	return forestThreshold(&scores), nil
}

// bestFirst returns the pairs that score above 0, by falling score.
func (m *model) bestFirst() []int32 {
	const levels = 10_000
	level := func(p Edge) int { return levels - int(max(p.Score, 0)*levels+0.5) }
	starts := make([]int, levels+2)
	for _, p := range m.pairs {
		starts[level(p)+1]++
	}
	for i := range levels + 1 {
		starts[i+1] += starts[i]
	}
	order, positive := make([]int32, len(m.pairs)), starts[levels]
	for i, p := range m.pairs {
		order[starts[level(p)]] = int32(i)
		starts[level(p)]++
	}
	return order[:positive]
}

// forest returns the pairs of a maximum spanning forest.
func (m *model) forest(order []int32) (forest []int32) {
	trees := cluster.NewComponents(m.rows)
	for _, i := range order {
		if a, b := int(m.pairs[i].A), int(m.pairs[i].B); trees.Leader(a) != trees.Leader(b) {
			trees.Link(a, b)
			forest = append(forest, i)
		}
	}
	return forest
}

func (m *model) columnWeights() []float64 {
	byColumn, numbers := slices.Clone(m.weights[:m.width]), m.weights[m.width:]
	for i, c := range m.columns {
		if c.numbered {
			byColumn[i], numbers = byColumn[i]+numbers[0], numbers[1:]
		}
	}
	return byColumn
}
