package edit

// Which engine is faster depends on the distance, which is not known. So waves
// go first, and their progress predicts it. Costs are in processor cycles, and
// a wrong one only loses time.

// patience is how many times more the strips must cost than the waves have
// spent, for the waves to go on unquestioned.
const patience = 32

// extrapolate guesses the distance, given the cost of reaching a row.
func (p *problem[C]) extrapolate(cost, row int) int {
	return max(p.least(), int(min(float64(cost)*float64(len(p.a))/float64(max(row, 1)), float64(p.most()))))
}

func (p *problem[C]) waveCost(diagonals int) int {
	cell := 2
	if p.metric == ByOSA {
		cell += 4
	}
	if !vectors {
		cell += 12
	}
	return 70 + cell*diagonals
}

// stripsCost is the cost of filling so many rows under a limit.
func (p *problem[C]) stripsCost(limit, rows int) int {
	step := 13
	if p.metric == ByIndel {
		step = 7
	}
	if !vectors {
		step *= min(laneCount, rows/wordSize+1)
	}
	band := p.diagonals(0, limit).size()*wordSize/max(rows, wordSize) + limit*2/3
	count := (rows + stripHeight - 1) / stripHeight
	return 200 + 5*rows + step*min(count*len(p.b), rows+count*band)
}

// wavesPay reports whether the waves should go on after wave s.
func (p *problem[C]) wavesPay(s, guess, limit, spent int) bool {
	rows, last := len(p.a), max(guess, s)
	if last > limit {
		rows, last = int(float64(rows)*float64(limit)/float64(last))+1, limit
	}
	// Simpson's rule, in effect, for the mean width of the waves to come.
	width := (p.diagonals(s, limit).size() + 2*p.diagonals((s+last)/2, limit).size() + p.diagonals(last, limit).size()) / 4
	strips := p.stripsCost(last, rows)
	return spent < strips && last-s < strips/p.waveCost(width)
}

// nextLimit returns the limit for the strips to try, given that the distance is
// at least least. Too low a limit fails early and cheaply; too high a one
// wastes much, so a guess is trusted only so far.
func nextLimit(least, guess int) int {
	const free, trust = stripHeight, 6
	return min(max(least+least/2, guess+guess/8)+free/4, max(free, trust*least))
}
