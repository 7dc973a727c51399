package channel

import "slices"

// A step turns some intended letters into some typed ones: none, one, or two
// that are swapped.
type step struct{ intended, typed int }

// A change is a run of steps with no correct letter between them.
type change struct {
	typed    []letter // the whole word
	start    int      // in typed
	intended []letter // just the letters that changed
	steps    []step
	weight   float64
}

// compare explains typed by the fewest steps, each as late as it fits.
func compare(intended, typed []letter) []change {
	steps := [...]step{{1, 1}, {2, 2}, {1, 0}, {0, 1}}
	rest := make([][]int, len(intended)+1) // the least cost from (i, j) to the ends
	total := func(s step, i, j int) int {
		if i+s.intended > len(intended) || j+s.typed > len(typed) {
			return unreached
		}
		return stepCost(intended[i:i+s.intended], typed[j:j+s.typed]) + rest[i+s.intended][j+s.typed]
	}
	cheapest := func(i, j int) step {
		return slices.MinFunc(steps[:], func(a, b step) int { return total(a, i, j) - total(b, i, j) })
	}
	for i := len(intended); i >= 0; i-- {
		rest[i] = make([]int, len(typed)+1)
		for j := len(typed); j >= 0; j-- {
			if i < len(intended) || j < len(typed) {
				rest[i][j] = total(cheapest(i, j), i, j)
			}
		}
	}
	var changes []change
	for i, j, inChange := 0, 0, false; i < len(intended) || j < len(typed); {
		s := cheapest(i, j)
		correct := s == step{1, 1} && intended[i] == typed[j]
		if !correct {
			if !inChange {
				changes = append(changes, change{typed: typed, start: j})
			}
			c := &changes[len(changes)-1]
			c.intended, c.steps = append(c.intended, intended[i:i+s.intended]...), append(c.steps, s)
		}
		i, j, inChange = i+s.intended, j+s.typed, !correct
	}
	return changes
}

// stepCost favours pairing vowels with vowels and consonants with consonants.
func stepCost(intended, typed []letter) int {
	switch {
	case len(intended) != len(typed):
		return 10
	case len(typed) == 2 && intended[0] == typed[1] && intended[1] == typed[0] && typed[0] != typed[1]:
		return 9
	case len(typed) == 2:
		return unreached
	case intended[0] == typed[0]:
		return 0
	case class(intended[0]) == class(typed[0]):
		return 11
	}
	return 14
}

// rule returns the change as one slip, if it has several steps and is short.
func (c *change) rule() (r rule, ok bool) {
	typedLength := 0
	for _, s := range c.steps {
		typedLength += s.typed
	}
	if len(c.steps) < 2 || len(c.intended) == 0 || len(c.intended) > 3 || typedLength > 3 {
		return r, false
	}
	r.intendedLength = uint8(copy(r.intended[3-len(c.intended):], c.intended))
	r.typedLength = uint8(copy(r.typed[3-typedLength:], c.typed[c.start:]))
	return r, true
}

// slips returns the change as one of the rules, or else step by step.
func (c *change) slips(rules map[rule]int) []slip {
	if r, ok := c.rule(); ok {
		if number, ok := rules[r]; ok {
			return []slip{ruleSlip(number, letterAt(c.typed, c.start-1), letterAt(c.typed, c.start+int(r.typedLength)))}
		}
	}
	var slips []slip
	i, j := 0, c.start
	for _, s := range c.steps {
		place, meant := gapSite(c.typed, j), nothing
		if s.typed > 0 {
			place = letterSite(c.typed, j, c.typed[j])
		}
		switch s.intended {
		case 1:
			meant = c.intended[i]
		case 2:
			meant = swapped
		}
		slips = append(slips, place.slip(meant))
		i, j = i+s.intended, j+s.typed
	}
	return slips
}
