package metrics

import "github.com/fuzzy/fuzzy/kernels/edit"

// A pricedPair is two sequences to align by edits that the bit-vector kernels
// cannot price. Its table has a down the rows and b along the columns.
type pricedPair[L comparable] struct {
	a, b []L
	prices
	substitutions [][]int // if not nil, the cost by column and then by row
	swaps         bool    // Damerau's; every cost is then one
}

// evenPrices are those of gaps at one, and of every substitution alike.
func evenPrices(substitute int) prices {
	return prices{insert: 1, remove: 1, substitute: substitute, cheapest: substitute, dearest: substitute}
}

// substitution returns the cost of replacing a[i] by b[j].
func (p *pricedPair[L]) substitution(i, j int) int {
	if p.substitutions != nil {
		return p.substitutions[j][i]
	}
	return p.substitute
}

// worthSubstituting reports whether a cost is that of a substitution. A dearer one
// is listed at the price of the two edits that replace it.
func (p *pricedPair[L]) worthSubstituting(cost int) bool { return cost < p.insert+p.remove }

// dearestStep returns the most that one edit costs.
func (p *pricedPair[L]) dearestStep() int { return max(p.insert, p.remove, p.dearest) }

// align tries waves, which take the square of the cost, for as long as they
// beat the table, which takes the cost times the length. Both break ties alike.
func (p *pricedPair[L]) align(mode AlignMode, limit int) (edit.Alignment, bool) {
	const mostWavesAtOnce = 64
	n, m := len(p.a), len(p.b)
	if mode != AlignGlobal {
		m = 0 // an empty part of b will do
	}
	limit = min(limit, p.least(n, m)+min(n, m)*p.dearest)
	if min(p.insert, p.remove, p.cheapest) > 0 && p.dearestStep() <= mostWavesAtOnce {
		most := min(limit, 2*max(n, m))
		try := most
		if mode == AlignInfix {
			try = min(most, max(32, len(p.b)-n)) // a low limit rules out late starts
		}
		for ; ; try = min(most, 2*try) {
			if found, ok := alignByWaves(p, mode, try); ok || try == limit {
				return found, ok
			}
			if try == most {
				break
			}
		}
	}
	return alignByTable(p, mode, limit)
}

// extendRuns returns runs with one more step over n letters, which may be none.
func extendRuns(runs []edit.Run, op edit.Op, n int) []edit.Run {
	if last := len(runs) - 1; last >= 0 && runs[last].Op == op {
		runs[last].Len += n
	} else if n > 0 {
		return append(runs, edit.Run{Op: op, Len: n})
	}
	return runs
}

// alignUngapped slides a along b, as far as the mode allows.
func alignUngapped[L comparable](a, b []L, mode AlignMode, limit int) (found edit.Alignment, ok bool) {
	last := len(b) - len(a)
	if mode == AlignGlobal && last > 0 {
		return found, false
	}
	if mode != AlignInfix {
		last = min(last, 0)
	}
	for start := 0; start <= last && (!ok || limit > 0); start++ {
		cost := 0
		for i := 0; i < len(a) && cost <= limit; i++ {
			if a[i] != b[start+i] {
				cost++
			}
		}
		if cost < limit || cost == limit && (!ok || start == found.TargetStart+1) {
			found, ok, limit = edit.Alignment{Distance: cost, QueryEnd: len(a), TargetStart: start, TargetEnd: start + len(a)}, true, cost
		}
	}
	for i, letter := range a[:found.QueryEnd] {
		op := edit.Match
		if letter != b[found.TargetStart+i] {
			op = edit.Substitute
		}
		found.Runs = extendRuns(found.Runs, op, 1)
	}
	return found, ok
}
