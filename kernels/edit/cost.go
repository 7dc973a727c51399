package edit

import "math"

// Which engine is faster depends on the distance, which is not known. So waves
// go first, and their progress predicts it. Costs are in processor cycles, and
// a wrong one only loses time.

// firstReview returns the wave after which to ask whether waves pay: by then,
// they have cost a small share of what strips would.
func (p *problem[C]) firstReview(width int, keep bool) int {
	share := float32(14 * len(p.a))
	if keep {
		share *= 2
	}
	return max(2, int(math.Sqrt(float64(share/float32(p.waveCost(width))))))
}

// likelyLimit returns a cost that the distance seldom passes, given a guess made
// half way. It is worth knowing only if paths must end near one diagonal.
func (p *problem[C]) likelyLimit(guess int) int {
	if guess < 32 || p.end.size() > guess/4 {
		return math.MaxInt
	}
	return guess + 2*int(math.Sqrt(float64(guess))) + guess/32
}

func (p *problem[C]) suitsBand() bool {
	return vectors && p.isGlobal() && p.least() <= widestBand
}

// suitsChain reports whether a chain can serve, where a band of one word may not.
func (p *problem[C]) suitsChain(limit int) bool {
	return p.metric == ByIndel && limit > widestBand && p.least() <= widestChain
}

// looksUnrelated reports whether a few chains are likely to prove the pair beyond limit.
func (p *problem[C]) looksUnrelated(guess, limit int) bool {
	return vectors && p.isGlobal() && limit <= chainHeight && guess > max(2*limit, len(p.a)*2/5)
}

// shortBand is a length over which a band takes about as long as a dozen waves.
const shortBand = 320

// bandLimit returns the limit for a band to try. It gives up sooner on a short
// pair, for which strips are not much dearer.
func (p *problem[C]) bandLimit(limit int) int {
	if limit <= widestBand {
		return limit
	}
	return min(widestBand, max(wordSize/2-spareDiagonals, p.least()+len(p.b)/5))
}

// bandFirst reports whether a band costs too little for waves to be worth a try.
func (p *problem[C]) bandFirst(limit int) bool {
	return len(p.b) <= 128 || len(p.b) <= shortBand && limit >= 8
}

// extrapolate guesses the distance, given the cost of reaching a row.
func (p *problem[C]) extrapolate(cost, row int) int {
	return max(p.least(), int(min(float64(cost)*float64(len(p.a))/float64(max(row, 1)), float64(p.most()))))
}

func (p *problem[C]) waveCost(diagonals int) int {
	cell := 3
	if p.metric == ByOSA {
		cell += 2
	}
	if !vectors {
		cell += 8
	}
	return 100 + cell*diagonals
}

// stripsCost is the cost of filling so many rows under a limit.
func (p *problem[C]) stripsCost(limit, rows int) int {
	step := 14
	if p.metric == ByIndel {
		step = 8
	}
	if vectors && rows <= stripHeight/2 {
		step = step * 2 / 3
	}
	if !vectors {
		step += 2
	}
	band := p.diagonals(0, limit).size()*wordSize/max(rows, wordSize) + limit*2/3
	count := (rows + fullHeight() - 1) / fullHeight()
	return 300 + 6*rows + step*min(count*len(p.b), rows+count*band)
}

// wavesPay reports whether the waves should go on after wave s.
func (p *problem[C]) wavesPay(s, guess, limit, spent int, keep bool) bool {
	rows, last := len(p.a), max(guess, s)
	if last > limit {
		rows, last = int(float64(rows)*float64(limit)/float64(last))+1, limit
	}
	// Simpson's rule, in effect, for the mean width of the waves to come.
	limit = min(limit, max(last, p.likelyLimit(last)))
	width := (p.diagonals(s, limit).size() + 2*p.diagonals((s+last)/2, limit).size() + p.diagonals(last, limit).size()) / 4
	strips := p.stripsCost(last, rows)
	if keep {
		strips += 20 * len(p.a)
	} else if last+last/8 <= widestBand && p.suitsBand() || vectors && last <= widestChain && p.suitsChain(limit) {
		strips = 7 * rows
	}
	return spent < strips && last-s < strips/p.waveCost(width)
}

// likelySlack returns how many edits, at most, so many flaws are likely to miss:
// mostly those that share a piece with another.
func (p *problem[C]) likelySlack(flaws int) int {
	missed := float64(flaws) * (0.01 + 4*float64(flaws)/float64(len(p.a)))
	return int(missed+3*math.Sqrt(missed)) + 4
}

// guidePays reports whether flaws would narrow the waves enough to beat both
// plain waves and strips.
func (p *problem[C]) guidePays(guess, limit int, keep bool) bool {
	if guess < 200 || guess > 2*limit || p.metric != ByLevenshtein || isWide[C]() || !p.isGlobal() || p.least() > guess/4 {
		return false
	}
	width := p.likelySlack(guess) + 2*wavesPerTrim
	const flawCost = 300
	return width < guess/4 && p.waveCost(width)+flawCost+guess/4 < p.stripsCost(guess, len(p.a))/guess && (!keep || width < mostRows/guess)
}

// nextLimit returns the limit for the strips to try, given that the distance is
// at least least. Too low a limit fails early and cheaply; too high a one
// wastes much, so a guess is trusted only so far.
func (p *problem[C]) nextLimit(least, guess, limit int) int {
	const trust = 8
	if len(p.a) <= stripHeight/2 {
		return limit
	}
	free := fullHeight()
	// A guess made from few edits is uncertain.
	try := guess + guess/16 + int(1.25*float64(guess)/math.Sqrt(float64(least+1))) + free/16
	// Stepping down from the guess makes the tries before the last one small.
	for try > max(free, trust*least) {
		try /= trust - 2
	}
	try = max(try, least+least/2)
	// A narrower band must save enough to risk a second try, the more so if it
	// is expected to fail.
	risk := 4
	if guess > try {
		risk = 9
	}
	if try >= limit || 3*p.stripsCost(limit, len(p.a)) <= risk*p.stripsCost(try, len(p.a)) {
		return limit
	}
	return try
}
