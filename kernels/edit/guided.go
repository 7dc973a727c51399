// A flaw is a piece of the query that the target lacks, on every diagonal in
// reach. Each flaw below a row proves that a path from there needs one more
// edit. In a close pair nearly every edit makes a flaw, so a diagonal that lags
// by a few edits can no longer win, and the waves stay narrow:
//
//	plain      /\        guided    /\
//	          /  \                 ||
//	         /    \                \/
//
// Groot Koerkamp and Ivanov, "Exact global alignment using A* with chaining
// seed heuristic and match pruning", 2024.

package edit

import "strings"

const wavesPerTrim = 16

// guided searches a global Levenshtein table of bytes for a path of at most reach
// edits. It is done if it finds the best, or that there is none within limit.
func (w *waves[C]) guided(p *problem[C], reach, limit int, keep bool) (f finish, done bool) {
	if !w.findFlaws(p, reach) {
		return f, false
	}
	flaws := len(w.flaws)
	if flaws > reach {
		return finish{cost: flaws}, reach == limit
	}
	for slack := p.likelySlack(flaws); slack <= flaws/2; {
		try := min(reach, max(flaws, p.least())+slack)
		arrived, row := w.follow(p, try, keep)
		switch {
		case arrived:
			return finish{w.cost, p.end.lo}, true
		case w.free >= mostRows:
			return f, false
		case try == reach:
			return finish{cost: try + 1}, reach == limit
		}
		slack = max(2*slack, p.extrapolate(slack+slack/8, row))
	}
	return f, false
}

// findFlaws lists flaws for the paths within reach, until there are too many.
// It follows the matches, so that it looks only at pieces around mismatches. It
// gives up where pieces recur so often that they lead it astray.
func (w *waves[C]) findFlaws(p *problem[C], reach int) (ok bool) {
	const near = 16
	a, b, stray := rawBytes(p.a), rawBytes(p.b), max(0, reach-p.least())/2
	lo, hi := min(0, p.end.lo)-stray, max(0, p.end.lo)+stray
	w.flaws = w.flaws[:0]
	for i, k, steps := 0, 0, 0; i+piece <= len(a) && len(w.flaws) <= reach; steps++ {
		if steps > 4*reach {
			return false
		}
		j := findPiece(a[i:], b, i+k-near, i+k+near-1)
		if j < 0 {
			j = findPiece(a[i:], b, i+lo, i+hi)
		}
		if j < 0 {
			w.flaws, i = append(w.flaws, int32(i)), i+piece
			continue
		}
		// The next piece ends just after the mismatch.
		k = j - i
		i += prefixBytes(a[i:], b[j:]) - (piece - 2)
	}
	return true
}

// findPiece returns the first place in [readable] text, from first to last, of the
// piece that s starts with, or -1.
func findPiece(s, text string, first, last int) int {
	if first, last = max(first, 0), min(last, len(text)-piece); first > last {
		return -1
	}
	var at int
	if vectors {
		at = firstPiece(address(bytesOf(s)), address(bytesOf(text[first:])), last-first+1)
	} else {
		at = strings.Index(text[first:last+piece], s[:piece])
	}
	if at < 0 || at > last-first {
		return -1
	}
	return first + at
}

// follow makes waves within limit, without the outer diagonals that have more
// flaws ahead than edits to spare. If none arrives, it returns the row reached.
func (w *waves[C]) follow(p *problem[C], limit int, keep bool) (arrived bool, row int) {
	defer func() { p.start = span{} }()
	now := span{}
	for w.begin(p, now, limit); w.free < mostRows; {
		w.reserve(min(w.cost+wavesPerTrim, limit), now.size()+2, margin, keep)
		if w.spread(p) {
			return true, len(p.a)
		}
		now = p.diagonals(w.cost, limit)
		live, rows := now, w.in(now)
		if doomed := len(w.flaws) - (limit - w.cost) - 1; doomed >= 0 {
			for live.lo <= live.hi && rows[live.lo-now.lo] <= w.flaws[doomed] {
				live.lo++
			}
			for live.lo <= live.hi && rows[live.hi-now.lo] <= w.flaws[doomed] {
				live.hi--
			}
		}
		if live.lo > live.hi || w.cost == limit {
			return false, int(furthest(rows))
		}
		// Waves spread from the start, so moving that inwards narrows them.
		p.start = span{live.lo + w.cost, live.hi - w.cost}
		w.start = p.start
	}
	return false, 0
}
