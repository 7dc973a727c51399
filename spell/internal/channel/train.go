package channel

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Pair is the key of a misspelling and the key of the word that was meant.
type Pair struct {
	Typed, Intended string
	Weight          float64 // how many misspellings it stands for
}

// Settings of training, chosen on held-out training pairs.
const (
	leastRuleCount = 2
	sweeps         = 3
)

// Train learns how often each slip happens, out of the chances that the
// intended words gave it: a Poisson regression, fitted by iterative scaling.
func Train(pairs []Pair) *Model {
	var changes []change
	words := map[string]float64{}
	for _, p := range pairs {
		for _, c := range compare(appendLetters(nil, p.Intended), appendLetters(nil, p.Typed)) {
			c.weight = p.Weight
			changes = append(changes, c)
		}
		words[p.Intended] += p.Weight
	}
	m := &Model{}
	numbers := m.chooseRules(changes)
	seen := make([]float64, rulesAt+len(m.rules)*ruleWeights)
	for _, c := range changes {
		for _, s := range c.slips(numbers) {
			for _, at := range s {
				seen[at] += c.weight
			}
		}
	}
	m.weights = fit(seen, m.chances(words))
	return m
}

// chooseRules keeps the changes of several letters that recur, and numbers them.
func (m *Model) chooseRules(changes []change) map[rule]int {
	counts := map[rule]int{}
	for _, c := range changes {
		if r, ok := c.rule(); ok {
			if counts[r]++; counts[r] == leastRuleCount && len(m.rules) < math.MaxUint16 {
				m.rules = append(m.rules, r)
			}
		}
	}
	slices.SortStableFunc(m.rules, func(a, b rule) int { return cmp.Compare(a.ending(), b.ending()) })
	numbers := map[rule]int{}
	m.endings = make([]uint16, letters*letters+1)
	for number, r := range m.rules {
		numbers[r] = number
		for at := r.ending() + 1; at < len(m.endings); at++ {
			m.endings[at]++
		}
	}
	return numbers
}

// A chance is a slip that could have happened, and how often it is expected to.
type chance struct {
	slip     slip
	expected float64
}

// chances lists every slip that the words allow, once for each distinct place.
func (m *Model) chances(words map[string]float64) []chance {
	var places [][6]letter // two letters before, the letter, three after
	counts := map[[6]letter]float64{}
	for _, key := range slices.Sorted(maps.Keys(words)) {
		word := appendLetters(nil, key)
		for i := 0; i <= len(word); i++ {
			var place [6]letter
			for k := range place {
				place[k] = letterAt(word, i-2+k)
			}
			if counts[place] == 0 {
				places = append(places, place)
			}
			counts[place] += words[key]
		}
	}
	var all []chance
	for _, place := range places {
		m.eachSlipAt(place[:], 2, func(s slip) { all = append(all, chance{s, counts[place]}) })
	}
	return all
}

// eachSlipAt visits the slips that start at letter i of word, or at its end.
func (m *Model) eachSlipAt(word []letter, i int, visit func(slip)) {
	meant, next := word[i], word[i+1]
	for typed := nothing; typed <= foreign; typed++ {
		if typed != nothing {
			extra := newSite(surroundings(word, i, i), typed)
			visit(extra.slip(nothing))
		}
		if meant != nothing && typed != meant {
			wrong := letterSite(word, i, typed)
			visit(wrong.slip(meant))
		}
	}
	if next != nothing && next != meant {
		swap := newSite([4]letter{word[i-2], word[i-1], meant, word[i+2]}, next)
		visit(swap.slip(swapped))
	}
	for number, r := range m.rules {
		if length := int(r.intendedLength); slices.Equal(r.intended[3-length:], word[i:i+length]) {
			visit(ruleSlip(number, word[i-1], word[i+length]))
		}
	}
}

// fit returns weights under which each view's slips are expected as often as
// they were seen. A gamma prior holds the weights of thin evidence near 0.
func fit(seen []float64, chances []chance) []int8 {
	const usualCost = 7                                   // where the broadest view starts
	trust := [views]float64{3, 3, 3, 8, 8, 8, 10, 10, 10} // slips seen, to move a weight halfway
	factors := slices.Repeat([]float64{1}, len(seen))
	for i := range chances {
		chances[i].expected *= math.Exp(-usualCost)
	}
	expected, change := make([]float64, len(seen)), make([]float64, len(seen))
	for range sweeps {
		for view := range views {
			clear(expected)
			for i := range chances {
				expected[chances[i].slip[view]] += chances[i].expected
			}
			change[0] = 1
			for at := 1; at < len(seen); at++ {
				if expected[at] > 0 {
					factor := (seen[at] + trust[view]) / (expected[at]/factors[at] + trust[view])
					change[at], factors[at] = factor/factors[at], factor
				}
			}
			for i := range chances {
				chances[i].expected *= change[chances[i].slip[view]]
			}
		}
	}
	weights := make([]int8, len(seen))
	for at, factor := range factors {
		cost := -math.Log(factor)
		if shapeAt <= at && at < echoAt || at >= rulesAt && (at-rulesAt)%ruleWeights == 0 {
			cost += usualCost
		}
		weights[at] = int8(min(max(math.Round(cost*weightUnit), math.MinInt8), math.MaxInt8))
	}
	return weights
}
