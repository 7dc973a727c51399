// Where no edit is free, cells never fall along a diagonal. So the table is known
// from its waves: for each cost, the last row within that cost on each diagonal.
// A wave follows from the few before it by one edit and then a run of matches.
//
// Only those few are kept. A trace makes the waves again, by halves, and only on
// the diagonals from which the cell that it has reached is within reach.
//
// Ukkonen, "Algorithms for approximate string matching", 1985.

package metrics

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A wave has a tip for each diagonal, column minus row, from lo on.
type wave struct {
	lo   int
	tips []tip
}

// A tip is a row, above two bits that say whether a path to it has made the first
// half of a swap. An open swap behind the tip could at best catch up with it.
type tip int

const (
	openDown  tip = 1 << iota // letters of a are being deleted between the halves
	openAlong                 // letters of b are being inserted between them
	oneRow
	noTip tip = math.MinInt / 2
)

func (t tip) row() int { return int(t >> 2) }

func (w *wave) at(k int) tip {
	if i := k - w.lo; uint(i) < uint(len(w.tips)) {
		return w.tips[i]
	}
	return noTip
}

// A wake is the latest waves, the last of which is for cost.
type wake struct {
	cost  int
	waves []wave
}

func (w *wake) of(cost int) *wave {
	if cost < 0 {
		return &wave{}
	}
	return &w.waves[len(w.waves)-1-(w.cost-cost)]
}

// A waveGoal is the diagonals from lo to hi, to be reached within a cost.
type waveGoal struct{ lo, hi, cost int }

type waveAligner[L comparable] struct {
	*pricedPair[L]
	lastStart int // the last column in which a path may start

	i, j, cost int        // the cell that the trace has reached, and its value
	runs       []edit.Run // last first
}

// mostWavesTraced is how many waves a trace holds at once.
const mostWavesTraced = 512

func alignByWaves[L comparable](p *pricedPair[L], mode AlignMode, limit int) (edit.Alignment, bool) {
	n, m := len(p.a), len(p.b)
	w, goal := waveAligner[L]{pricedPair: p, i: n}, waveGoal{m - n, m - n, limit}
	if mode != AlignGlobal {
		goal.lo = -n
	}
	if mode == AlignInfix {
		w.lastStart = m
	}
	if !w.arrive(goal) {
		return edit.Alignment{}, false
	}
	found := edit.Alignment{Distance: w.cost, QueryEnd: n, TargetEnd: w.j}
	w.trace(wake{cost: -1})
	slices.Reverse(w.runs)
	found.TargetStart, found.Runs = w.j, w.runs
	return found, true
}

// arrive puts the trace at the end of a best path, if one meets the goal.
func (w *waveAligner[L]) arrive(goal waveGoal) bool {
	for made := (wake{cost: -1}); made.cost < goal.cost; {
		w.spread(&made, goal, w.dearestStep())
		last := made.of(made.cost)
		for k := max(goal.lo, last.lo); k <= min(goal.hi, last.lo+len(last.tips)-1); k++ {
			if last.at(k).row() < len(w.a) {
				continue
			}
			for made.cost > 0 && k < goal.hi && last.at(k+1).row() >= len(w.a) {
				k++
			}
			w.j, w.cost = len(w.a)+k, made.cost
			return true
		}
	}
	return false
}

// spread adds a wave, and keeps at most so many.
func (w *waveAligner[L]) spread(made *wake, goal waveGoal, keep int) {
	cost, a, b := made.cost+1, w.a, w.b
	lo := max(-cost/w.remove, goal.lo-(goal.cost-cost)/w.insert, -len(a))
	hi := min(w.lastStart+cost/w.insert, goal.hi+(goal.cost-cost)/w.remove, len(b))
	next := wave{lo, make([]tip, max(0, hi-lo+1))}
	before, left, above := made.of(cost-1), made.of(cost-w.insert), made.of(cost-w.remove)
	for x := range next.tips {
		k := lo + x
		last, straight := min(len(a), len(b)-k), before.at(k)&^(openDown|openAlong)
		if i := straight.row(); cost == 0 {
			straight = 0
		} else if 0 <= i && i < last {
			straight = w.substituted(made, i, k)
		}
		inserted, removed := left.at(k-1)&^openDown, above.at(k+1)&^openAlong+oneRow
		i := min(max(straight, inserted, removed).row(), last)
		t := tip(i) * oneRow
		if w.swaps && 0 < i && i < last {
			t |= straight.openAt(t) | inserted.openAt(t) | removed.openAt(t)
			if t&openDown != 0 && a[i] == b[i+k-1] || t&openAlong != 0 && a[i-1] == b[i+k] {
				i++
			}
		}
		for i < last && a[i] == b[i+k] {
			i++
		}
		next.tips[x] = max(t, tip(i)*oneRow)
	}
	if len(made.waves) >= keep {
		made.waves = slices.Delete(made.waves, 0, len(made.waves)-keep+1)
	}
	made.cost, made.waves = cost, append(made.waves, next)
}

// openAt returns the swaps that are open at t, if it is in the row of another tip.
func (t tip) openAt(other tip) tip {
	if t^other >= oneRow || t < 0 {
		return 0
	}
	return t & (openDown | openAlong)
}

// substituted returns where the next wave gets to from the mismatch in row i of
// diagonal k, which is past it once the waves have waited there for its cost.
func (w *waveAligner[L]) substituted(made *wake, i, k int) tip {
	t := tip(i) * oneRow
	if w.swaps {
		if j := i + k; j+1 < len(w.b) && w.a[i] == w.b[j+1] {
			t |= openDown
		}
		if i+1 < len(w.a) && w.a[i+1] == w.b[i+k] {
			t |= openAlong
		}
	} else if made.of(made.cost+1-w.substitution(i, i+k)).at(k) < t {
		return t
	}
	return t + oneRow
}

// trace steps back until it costs no more than the last wave of from.
func (w *waveAligner[L]) trace(from wake) {
	for w.cost > from.cost {
		made, goal := wake{from.cost, slices.Clone(from.waves)}, waveGoal{w.j - w.i, w.j - w.i, w.cost}
		if w.cost-from.cost > mostWavesTraced {
			for made.cost < (from.cost+w.cost)/2 {
				w.spread(&made, goal, w.dearestStep())
			}
			w.trace(made)
			continue
		}
		for made.cost < w.cost-1 {
			w.spread(&made, goal, math.MaxInt)
		}
		for w.cost > from.cost {
			w.stepBack(&made)
		}
	}
}

// stepBack passes over matches and then one edit, or ends the trace.
func (w *waveAligner[L]) stepBack(made *wake) {
	a, b := w.a, w.b
	for w.i > 0 && w.j > 0 && a[w.i-1] == b[w.j-1] {
		w.take(edit.Match, 1, 1, 0)
	}
	i, j := w.i, w.j
	leadsHere := func(rows, columns, cost int) bool {
		return i >= rows && j >= columns && made.of(w.cost-cost).at(j-columns-(i-rows)).row() >= i-rows
	}
	switch {
	case w.cost == 0:
		w.cost = -1
	case w.swaps && min(i, j) > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] && leadsHere(2, 2, 1):
		w.take(edit.Swap, 2, 2, 1)
	case min(i, j) > 0 && w.worthSubstituting(w.substitution(i-1, j-1)) && leadsHere(1, 1, w.substitution(i-1, j-1)):
		w.take(edit.Substitute, 1, 1, w.substitution(i-1, j-1))
	case leadsHere(1, 0, w.remove):
		w.take(edit.Insert, 1, 0, w.remove)
	case leadsHere(0, 1, w.insert):
		w.take(edit.Delete, 0, 1, w.insert)
	default: // only a swap with letters between its halves is left
		w.take(edit.Swap, 1, 1, 0)
		for a[i-1] == b[j-2] && a[w.i-1] != b[j-1] {
			w.take(edit.Insert, 1, 0, 1)
		}
		for a[i-1] != b[w.j-1] {
			w.take(edit.Delete, 0, 1, 1)
		}
		w.take(edit.Swap, 1, 1, 1)
	}
}

func (w *waveAligner[L]) take(op edit.Op, rows, columns, cost int) {
	w.i, w.j, w.cost, w.runs = w.i-rows, w.j-columns, w.cost-cost, extendRuns(w.runs, op, max(rows, columns))
}
