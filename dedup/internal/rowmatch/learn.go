package rowmatch

import (
	"context"
	"sort"

	"github.com/fuzzy/fuzzy/cluster"
)

// learningRounds is how often the threshold is found. Between two rounds, its
// matches set the weights.
const learningRounds = 3

// learn sets the weights and the strict columns, scores the pairs, and returns
// the threshold.
func (m *model) learn(ctx context.Context) (float64, error) {
	first := m.firstWeights()
	m.weights = first
	for round := 1; ; round++ {
		if err := m.scorePairs(ctx); err != nil {
			return 0, err
		}
		order := m.bestFirst()
		forest := m.forest(order, m.isHousehold)
		step, linked := m.chooseThreshold(order, forest)
		isMatch := func(pair int32) bool {
			return m.pairs[pair].Score >= float64(step)/steps && (linked == nil || linked[pair])
		}
		if !m.Linking {
			m.strict = m.strictColumns(forest, isMatch)
		}
		if round == learningRounds {
			return float64(m.lowered(step, order, linked)) / steps, nil
		}
		matches, others := newTally(len(first)), newTally(len(first))
		for _, i := range forest {
			if isMatch(i) && !m.isParted(i) {
				matches.add(m.agreementsOf(int(i)))
			} else {
				others.add(m.agreementsOf(int(i)))
			}
		}
		m.weights = learnWeights(first, matches, others)
	}
}

// verdictOn judges a pair once, when it is first asked.
func (w *worker) verdictOn(pair int32) *verdict {
	v := &w.verdicts[pair]
	if !v.given {
		*v = w.judge(int(w.pairs[pair].A), int(w.pairs[pair].B), w.agreementsOf(int(pair)))
	}
	return v
}

func (m *model) isParted(pair int32) bool { return m.parting(m.worker(0).verdictOn(pair)) >= 0 }

// isHousehold reports whether a pair is different things at one address. Such
// pairs make a hump of their own, which is neither chance nor duplicates.
func (m *model) isHousehold(pair int32) bool {
	if !m.named || m.pairs[pair].Score < leastJudged {
		return false
	}
	v := m.worker(0).verdictOn(pair)
	return v.anchored && v.veto != 0
}

// leastJudged is the score below which learning asks for no verdict.
const leastJudged = 0.4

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

// strictColumns returns those in which another word makes another thing. That
// is all of them, unless most matches that differ so also show a slip: rows
// that were entered apart and still match are duplicates, while the variants
// of one product are the same to the letter but for what tells them apart.
func (m *model) strictColumns(forest []int32, isMatch func(pair int32) bool) (strict uint64) {
	var noisyLead [64]int
	for _, i := range forest {
		if !isMatch(i) {
			continue
		}
		v := m.worker(0).verdictOn(i)
		for column := range min(m.width, len(noisyLead)) {
			if v.contrasts&columnBit(column) != 0 && v.noisy {
				noisyLead[column]++
			} else if v.contrasts&columnBit(column) != 0 {
				noisyLead[column]--
			}
		}
	}
	for column, lead := range noisyLead {
		if lead <= 1 {
			strict |= columnBit(column)
		}
	}
	return strict
}

// lowestSure is the step down to which sure pairs can draw the threshold.
const lowestSure = steps / 2

// rowsASharedAddress is how many rows it takes for two different things to have
// one name and address, as the branches of an institution may.
const rowsASharedAddress = 500

// slipsByChance is how many pairs of different things seem to differ by a slip,
// for each that is spelled as nearly alike in some other way.
const slipsByChance = 0.3

// lowered returns a lower threshold, if most pairs that it adds are sure. The
// fit cannot see duplicates that are few, or that score no higher than variants.
func (m *model) lowered(threshold int, order []int32, linked []bool) int {
	order = order[:sort.Search(len(order), func(i int) bool { return stepOf(m.pairs[order[i]].Score) < lowestSure })]
	leaveOut := func(pair int32) bool {
		v := &m.verdicts[pair]
		return linked != nil && !linked[pair] || m.isParted(pair) && (v.far || v.anchored)
	}
	var gains, slips histogram
	for _, i := range m.forest(order, leaveOut) {
		switch v := &m.verdicts[i]; {
		case m.isParted(i):
			gains[stepOf(m.pairs[i].Score)] -= slipsByChance
		case v.sure:
			if gains[stepOf(m.pairs[i].Score)]++; !v.anchored {
				slips[stepOf(m.pairs[i].Score)]++
			}
		case v.anchored || v.contrasts != 0 || !v.noisy:
			gains[stepOf(m.pairs[i].Score)] -= 2
		}
	}
	gain, greatest := 0.0, 0.0
	for step := threshold - 1; step >= lowestSure; step-- {
		// Where the fit found chance this high, a few shared addresses prove little.
		if gain += gains[step]; gain > greatest && (slips[step] > 0 || gain > float64(m.rows)/rowsASharedAddress) {
			threshold, greatest = step, gain
		}
	}
	return threshold
}

// bestFirst returns the pairs that score above 0, by falling score.
func (m *model) bestFirst() []int32 {
	const levels = 10_000
	level := func(p Edge) int { return levels - int(p.Score*levels+0.5) }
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

// forest returns the pairs of a maximum spanning forest, of those not left out.
func (m *model) forest(order []int32, leaveOut func(pair int32) bool) (forest []int32) {
	trees := cluster.NewComponents(m.rows)
	for _, i := range order {
		if a, b := int(m.pairs[i].A), int(m.pairs[i].B); trees.Leader(a) != trees.Leader(b) && !leaveOut(i) {
			trees.Link(a, b)
			forest = append(forest, i)
		}
	}
	return forest
}

// describeColumns says what was learned of each column.
func (m *model) describeColumns(threshold float64) []Column {
	const similar = 0.7 // a score that is worth telling of, whatever the threshold
	columns, numbers := make([]Column, m.width), m.weights[m.width:]
	for i, c := range m.columns {
		if columns[i].Weight = m.weights[i]; c.numbered {
			columns[i].Weight, numbers = columns[i].Weight+numbers[0], numbers[1:]
		}
	}
	for i, p := range m.pairs {
		if p.Score >= max(threshold, similar) && m.isParted(int32(i)) {
			columns[m.parting(&m.verdicts[i])].Parted++
		}
	}
	return columns
}
