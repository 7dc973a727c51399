// Between two tables, chance needs no fitting: a row's runner-up is nearly
// always a wrong partner. A row without a partner has a best score like the
// runner-up of a row with one, so the low end of the best scores tells how many
// rows have none, and then how many wrong links any threshold would make.

package rowmatch

import "math"

// A contest counts the scores of the rows that ask for a partner.
type contest struct {
	best, second   histogram
	linked         histogram // the best scores that would make a link
	askers, others float64
	exclusive      bool
}

// chooseLinks returns the threshold between two sides, and which pairs would be
// links. order has the pairs by falling score.
func (m *model) chooseLinks(order []int32) (threshold int, linked []bool) {
	// The later side asks or, if links go both ways, the smaller.
	c := contest{askers: float64(m.rows - m.split), others: float64(m.split), exclusive: m.Exclusive}
	firstAsks := m.Exclusive && c.others < c.askers
	if firstAsks {
		c.askers, c.others = c.others, c.askers
	}
	met := make([]int32, m.rows)
	linked = make([]bool, len(m.pairs))
	for _, i := range order {
		if m.pairs[i].Score >= leastJudged && m.isParted(i) {
			continue
		}
		p := m.pairs[i]
		asker, step := p.B, stepOf(p.Score)
		if firstAsks {
			asker = p.A
		}
		if linked[i] = met[asker] == 0 && (!m.Exclusive || met[p.A]+met[p.B] == 0); linked[i] {
			c.linked[step]++
		}
		switch met[asker] {
		case 0:
			c.best[step]++
		case 1:
			c.second[step]++
		}
		met[p.A]++
		met[p.B]++
	}
	if len(order) == 0 {
		return steps, linked
	}
	c.best[0] += c.askers - c.best.sum(0, steps)
	return c.threshold(), linked
}

// threshold returns the step that makes the most right links less wrong ones.
func (c *contest) threshold() int {
	partnered := 0.5
	var byChance [steps + 1]float64 // the share of rows whose best wrong partner reaches each step
	for range 20 {
		for step := range steps {
			byChance[step] = bestByChance(c.second.sum(step, steps)/c.askers, partnered)
		}
		median := 1
		for byChance[median] > 0.5 {
			median++
		}
		partnered = max(0, 1-(c.best.sum(0, median)+0.5)/(c.askers+1)/(1-byChance[median]))
	}
	exposed := c.askers * (1 - partnered)
	if c.exclusive { // most wrong partners are taken by their own
		exposed *= max(0, 1-partnered*c.askers/c.others)
	}
	threshold, greatest := steps, 0.0
	for step := steps - 1; step > 0; step-- {
		// Where the data says little, one link needs a score of about 0.55.
		doubt := math.Exp((0.55 - float64(step)/steps) / 0.1)
		wrong := exposed * byChance[step]
		if gain := c.linked.sum(step, steps) - 2*wrong - math.Sqrt(wrong*min(wrong, 4)) - doubt; gain > greatest {
			threshold, greatest = step, gain
		}
	}
	return threshold
}

// bestByChance returns the share of rows whose best wrong partner reaches a
// score, from the share whose runner-up does. For a row without a partner, the
// runner-up is the second of a Poisson number of wrong ones.
func bestByChance(runnersUp, partnered float64) float64 {
	low, high := 0.0, 1.0
	for range 30 {
		one := (low + high) / 2
		two := one + (1-one)*math.Log(1-one)
		if partnered*one+(1-partnered)*two < runnersUp {
			low = one
		} else {
			high = one
		}
	}
	return low
}
