package rowmatch

import (
	"context"
	"math"
	"sort"

	"github.com/fuzzy/fuzzy/cluster"
)

// learningRounds is how often the threshold is found. Between two rounds, its
// matches set the weights.
const learningRounds = 3

// learn sets the weights and the excuses, scores the pairs, and returns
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
		step, linked := m.settle(order, forest)
		isMatch := func(pair int32) bool {
			return m.pairs[pair].Score >= float64(step)/steps && (linked == nil || linked[pair])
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
	return v.anchored && m.parting(v) >= 0
}

// leastJudged is the score below which learning asks for no verdict.
const leastJudged = 0.4

// settle sets the excuses, and returns the threshold and, between two sides,
// which pairs would be links.
func (m *model) settle(order, forest []int32) (step int, linked []bool) {
	if m.twoSided {
		for g := range m.excused {
			m.excused[g] = math.MaxUint64
		}
		step, linked = m.chooseLinks(order)
		m.excused = m.excuses(m.gatherEvidence(order, step, linked))
		return m.chooseLinks(order)
	}
	var scores histogram
	for _, i := range forest {
		scores[stepOf(m.pairs[i].Score)]++
	}
	step = forestThreshold(&scores)
	m.excused = m.excuses(m.gatherEvidence(order, step, nil))
	return step, nil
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
	order = m.downTo(order, float64(lowestSure)/steps)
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
		case v.anchored || v.objections != (objections{}) || m.Linking && v.far || !v.noisy:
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

// downTo returns the start of order that reaches a score.
func (m *model) downTo(order []int32, score float64) []int32 {
	return order[:sort.Search(len(order), func(i int) bool { return m.pairs[order[i]].Score < score })]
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
