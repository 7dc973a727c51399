// Another year parts two orders, but not two citations of one paper. Another
// last letter parts Daniel from Daniela, but not in a table where every name
// was typed in haste. So the pairs that reach the threshold show which
// objections this table's duplicates raise too, and those are excused.
//
// The chief sign is a slip elsewhere in the pair: duplicates were entered apart,
// while the variants of one thing are the same to the letter but for what tells
// them apart. A weak sign counts only beside many undisputed matches, which a
// table with no duplicates lacks.

package rowmatch

import "math/bits"

// A count is of the would-be matches that raise one objection.
type count struct {
	pairs, noisy int
	rivals       int // between two sides, pairs that raise it but lose to a better one
}

// evidence is what the would-be matches of a table show.
type evidence struct {
	counts     [grounds][64]count
	all        count              // those with any objection
	raised     map[objections]int // how many raise just these
	near, far  int                // how many are parted by spelling alone, and by more
	households int                // pairs of different things at one address
}

// gatherEvidence takes pairs by falling score, and which would be links, if
// there are two sides.
func (m *model) gatherEvidence(order []int32, threshold int, linked []bool) *evidence {
	e := &evidence{raised: map[objections]int{}}
	if order = m.downTo(order, leastJudged); linked == nil {
		order = m.forest(order, func(int32) bool { return false })
	}
	for _, i := range order {
		v, matches := m.worker(0).verdictOn(i), linked == nil || linked[i]
		switch {
		case v.veto != 0 && v.anchored:
			e.households++
		case stepOf(m.pairs[i].Score) < threshold:
		case v.veto != 0:
			e.far++
		default:
			e.add(v, matches)
		}
	}
	return e
}

func (r *count) add(v *verdict, matches bool) {
	if !matches {
		r.rivals++
		return
	}
	if r.pairs++; v.noisy {
		r.noisy++
	}
}

func (e *evidence) add(v *verdict, matches bool) {
	for g, columns := range v.objections {
		for ; columns != 0; columns &= columns - 1 {
			e.counts[g][bits.TrailingZeros64(columns)].add(v, matches)
		}
	}
	if !matches {
		return
	}
	if e.raised[v.objections]++; v.objections == (objections{}) {
		return
	}
	if e.all.add(v, matches); v.objections == (objections{spelling: v.objections[spelling]}) {
		e.near++
	} else {
		e.far++
	}
}

// undisputed counts the matches that raise no objection but those excused.
func (e *evidence) undisputed(excused *objections) (matches int) {
	for raised, n := range e.raised {
		if raised.without(excused) == 0 {
			matches += n
		}
	}
	return matches
}

// excuses grows the undisputed matches, one objection at a time.
func (m *model) excuses(e *evidence) (excused objections) {
	for matches, before := e.undisputed(&excused), -1; matches > before; matches, before = e.undisputed(&excused), matches {
		for g := range grounds {
			for column := range min(m.width, len(e.counts[g])) {
				if m.isExcusable(e, g, column, matches) {
					excused[g] |= columnBit(column)
				}
			}
		}
	}
	return excused
}

const (
	fewMatches = 10 // show nothing about a table
	// Of the pairs in households, at most one in so many are twins, or have one
	// name or nearly.
	householdsANamesake = 5
	// Where two in five of the pairs with an objection show a slip, they may be
	// about as many as the undisputed matches; where one in ten do, a sixteenth.
	leniency = 6
)

func (m *model) isExcusable(e *evidence, g ground, column, undisputed int) bool {
	r, c := e.counts[g][column], &m.columns[column]
	personal := g == kinship || c.role == name
	switch {
	case r.pairs == 0, personal && householdsANamesake*r.pairs <= e.households:
		return false
	case m.Linking && g == marking:
		// Two variants are linked only if neither has its own partner.
		bothFree := (1 - float64(undisputed)/float64(m.split)) * (1 - float64(undisputed)/float64(m.rows-m.split))
		byChance := float64(r.pairs+r.rivals) * bothFree
		return min(r.pairs, undisputed) >= fewMatches && (r.pairs > undisputed || float64(r.pairs) > 2*byChance)
	case 2*r.noisy > r.pairs+1 && g <= marking && c.role != event:
		return true
	case undisputed < fewMatches:
		return false
	case g == spelling && e.near > e.far+e.households && 2*r.pairs <= undisputed && m.information()-c.information*c.filled > m.identifying:
		// Different things that share the rest of a row would seldom be so alike.
		return true
	}
	// An objection that few pairs raise is judged with all the others.
	const borrowedPairs = 4
	noise := (float64(r.noisy) + borrowedPairs*float64(e.all.noisy)/float64(e.all.pairs+fewMatches)) / float64(r.pairs+borrowedPairs)
	return float64(r.pairs) <= leniency*noise*noise*float64(undisputed)
}
