// A score is a weighted mean of agreements. At first a column weighs as much as
// its cells tell: the entropy of its values. Once some pairs look like matches,
// it weighs by how well it tells those from the closest pairs that do not: the
// log odds ratio of agreeing. So a column that varies among duplicates, or that
// neighbours share anyway, fades.
//
// Fellegi and Sunter, "A theory for record linkage", 1969.

package rowmatch

import "math"

const (
	wholeRowShare = 0.2  // of a score, that is the cosine of the whole rows
	emptyShare    = 0.25 // of a column's weight, that counts against a pair with one cell empty
	numbersShare  = 0.5  // of a column's first weight, that its numbers get on top
	doubtfulNats  = 4    // short of singling out a row, at which all of it counts
	mostTrust     = 0.8  // in learned weights, as the matches are only guesses
	halfTrustAt   = 20   // matches
)

// weights has one for each agreement but the last. They add up to 1.
type weights []float64

func (w weights) normalize() weights {
	sum := 0.0
	for _, x := range w {
		sum += x
	}
	for i := range w {
		w[i] /= sum
	}
	return w
}

func (t *table) firstWeights() weights {
	var w weights
	for _, c := range t.columns {
		w = append(w, c.information)
	}
	for _, c := range t.columns {
		if c.numbered {
			w = append(w, c.information*numbersShare)
		}
	}
	return w.normalize()
}

// score returns the similarity of two distinct rows.
func (w weights) score(t *table, a, b int, agreements []uint8) float64 {
	var agreed, total, oneSided, absent, known float64
	rowA, rowB := t.rarities[a*t.width:], t.rarities[b*t.width:]
	for i, weight := range w {
		switch {
		case agreements[i] == oneEmpty:
			oneSided += weight
		case agreements[i] == nothing && i < t.width:
			absent += float64(weight * t.columns[i].filled)
		case agreements[i] <= full:
			if i < t.width {
				rarity := float64(max(rowA[i], rowB[i])) / full
				weight, known = float64(weight*rarity), known+float64(rarity*t.columns[i].information)
			}
			agreed, total = agreed+float64(weight*float64(agreements[i])), total+weight
		}
	}
	// Empty cells count for more if the others tell too little to single out a row.
	doubt := float64(min(max((t.identifying-known)/doubtfulNats, 0), 1) * (1 - emptyShare))
	total += float64(oneSided*(emptyShare+doubt)) + float64(absent*doubt)
	whole := float64(agreements[len(w)])
	return (float64((1-wholeRowShare)*agreed/max(total, 1e-9)) + float64(wholeRowShare*whole)) / full
}

// A tally sums the agreements of some pairs.
type tally struct{ sums, counts []float64 }

func newTally(features int) tally { return tally{make([]float64, features), make([]float64, features)} }

func (t tally) add(agreements []uint8) {
	for i := range t.sums {
		if agreements[i] <= full {
			t.sums[i] += float64(agreements[i]) / full
			t.counts[i]++
		}
	}
}

// logOdds returns the log odds of agreeing, drawn towards what is usual.
func (t tally) logOdds(i int, usual float64) float64 {
	const usualPairs = 4
	p := min(max((t.sums[i]+usualPairs*usual)/(t.counts[i]+usualPairs), 0.03), 0.97)
	return math.Log(p / (1 - p))
}

// learnWeights moves from the first weights as far as the matches justify.
func learnWeights(first weights, matches, others tally) weights {
	learned := make(weights, len(first))
	pairs := 0.0
	for i := range learned {
		if first[i] == 0 {
			continue
		}
		learned[i] = max(matches.logOdds(i, 0.8)-others.logOdds(i, 0.3), 1e-3)
		pairs = max(pairs, min(matches.counts[i], others.counts[i]))
	}
	trust := mostTrust * pairs / (pairs + halfTrustAt)
	for i, w := range learned.normalize() {
		learned[i] = trust*w + (1-trust)*first[i]
	}
	return learned
}
