// The edit table has the query down its rows and the target along its columns.
// Diagonal k holds the cells with column - row = k. Every kind of alignment is
// a cheapest path from the start of one range of diagonals to the end of
// another, so the engines (waves, a band and strips) need know nothing else.

package edit

// A Mode says how much of the target the whole query is aligned with.
type Mode uint8

// The modes, each with the distance that it finds from AAC to GAACTT.
const (
	Global Mode = iota // all of it: 3
	Prefix             // its closest prefix, GAAC: 1
	Infix              // its closest part, AAC: 0
)

// Options choose a kind of alignment. The zero value is the Levenshtein
// alignment of the whole query with the whole target.
type Options struct {
	// Metric may be [ByIndel] only if all other options are zero; else a call panics.
	Metric Metric
	Mode   Mode
	// Overhang letters at each end of the query may hang past that end of the
	// target for free.
	Overhang int
	// Banded lets an [Infix] search skip alignments that do not both start and
	// end on the diagonals from Lo to Hi. A diagonal is a position in the
	// target minus one in the query.
	Banded bool
	Lo, Hi int
}

// An Aligner measures and aligns pairs of any length, in memory linear in that
// length. It keeps its buffers, and so soon stops allocating. The zero value is
// ready, and belongs to one goroutine.
type Aligner[C Code] struct {
	problem        problem[C]
	waves          waves[C]
	strips         strips[C]
	runs           []Run
	spareA, spareB []C
	only           engine // set by tests
}

type engine uint8

const (
	eitherEngine engine = iota
	wavesEngine
	stripsEngine
)

// A span is the integers from lo to hi, both included.
type span struct{ lo, hi int }

func (s span) size() int { return s.hi - s.lo + 1 }

// gap returns how far k lies outside the span.
func (s span) gap(k int) int { return max(0, s.lo-k, k-s.hi) }

type problem[C Code] struct {
	a, b   []C // the query, and the part of the target in reach
	offset int // where b lies in the target
	metric Metric
	start  span // diagonals where a path may start; includes 0
	end    span // diagonals where it may end; includes len(b) - len(a)
}

func (p *problem[C]) pose(query, target []C, o Options) {
	if o.Metric == ByIndel && o != (Options{Metric: ByIndel}) {
		panic("edit: indel alignments are global")
	}
	n, m := len(query), len(target)
	overhang := min(max(0, o.Overhang), n)
	start, end := span{-overhang, 0}, span{m - n, m - n + overhang}
	if o.Mode != Global {
		end.lo = -n
	}
	if o.Mode == Infix {
		start.hi = m
	}
	if o.Mode == Infix && o.Banded {
		lo, hi := min(o.Lo, o.Hi, m-n), max(o.Hi, 0)
		start = span{max(start.lo, lo), min(start.hi, hi)}
		end = span{max(end.lo, lo), min(end.hi, hi)}
	}
	skip := max(0, start.lo)
	p.a, p.b, p.offset, p.metric = query, target[skip:min(m, n+end.hi)], skip, o.Metric
	p.start, p.end = span{start.lo - skip, start.hi - skip}, span{end.lo - skip, end.hi - skip}
}

func (p *problem[C]) isGlobal() bool { return p.start.size() == 1 && p.end.size() == 1 }

// least returns a lower bound on the distance.
func (p *problem[C]) least() int { return max(0, p.end.lo-p.start.hi, p.start.lo-p.end.hi) }

// most returns an upper bound on the distance.
func (p *problem[C]) most() int {
	if p.metric == ByIndel {
		return len(p.a) + len(p.b)
	}
	return max(len(p.a), p.end.lo+len(p.a))
}

// lastRow returns the row in which diagonal k leaves the table.
func (p *problem[C]) lastRow(k int) int { return min(len(p.a), len(p.b)-k) }

// A finish is the cost of a best path, and the diagonal on which it ends.
type finish struct{ cost, diagonal int }

// Distance returns the fewest edits that align query with target, or some value
// above limit.
func (al *Aligner[C]) Distance(query, target []C, limit int, o Options) int {
	al.problem.pose(query, target, o)
	f, _ := al.solve(limit, false)
	al.release()
	return f.cost
}

// Align returns a best alignment, unless that takes more than limit edits. Its
// runs are valid until the next call.
//
// Of equally good alignments it returns the one that ends first in the target;
// unless that is an exact match, the end then moves right for as long as that
// costs nothing, so that a last mismatch is a substitution. Read back from its
// end, the alignment prefers a match, a swap, a substitution, an insertion and
// a deletion, in that order, which puts gaps as far left as they go. The limit
// and the processor make no difference.
func (al *Aligner[C]) Align(query, target []C, limit int, o Options) (found Alignment, ok bool) {
	p := &al.problem
	p.pose(query, target, o)
	f, byStrips := al.solve(limit, true)
	if f.cost > limit {
		al.release()
		return found, false
	}
	i := p.lastRow(f.diagonal)
	// A literal would be built aside and copied, and the copy would wait for its stores.
	var t tracer[C]
	t.problem, t.i, t.j, t.cost = p, i, i+f.diagonal, f.cost
	// Matches need an edit between them, and other runs come three to a pair of letters at most.
	most := min(2*f.cost+1, 3*min(len(p.a), len(p.b))+2)
	al.runs = resize(al.runs, most+1)
	al.runs[most].Op, t.runs, t.first = 0, al.runs, most
	found.Distance, found.QueryEnd, found.TargetEnd = f.cost, t.i, p.offset+t.j
	if byStrips {
		al.strips.trace(&t)
	} else {
		al.waves.trace(&t)
	}
	t.leave()
	found.QueryStart, found.TargetStart, found.Runs = t.i, p.offset+t.j, t.runs[t.first:most]
	al.release()
	return found, true
}

// solve finds the best finish, or one that costs more than limit. If keep is
// set, the engine that found it can then trace the path.
func (al *Aligner[C]) solve(limit int, keep bool) (f finish, byStrips bool) {
	p := &al.problem
	whole := !keep && p.isGlobal()
	if whole && len(p.b) <= shortBand {
		// A longer pair goes to the waves, which pass over common ends as fast.
		p.a, p.b = dropCommonEnds(p.a, p.b)
	}
	if least := p.least(); least > limit || len(p.a) == 0 || len(p.b) == 0 {
		return finish{least, min(p.end.hi, max(p.start.lo, p.end.lo))}, false
	}
	limit = min(limit, p.most())
	chained := whole && p.suitsChain(limit) && al.only == eitherEngine
	if chained && len(p.a) <= chainHeight {
		d, _ := al.strips.slide(p, limit)
		return finish{cost: d}, false
	}
	if vectors {
		p.a, p.b = readable(p.a, 0, &al.spareA), readable(p.b, 0, &al.spareB)
	}
	guess, done := 0, false
	banded := !keep && !chained && p.suitsBand() && al.only == eitherEngine
	if al.only != stripsEngine && (!banded || !p.bandFirst(limit)) {
		if f, guess, done = al.waves.search(p, limit, keep, al.only); done {
			return f, false
		}
		if whole {
			if p.a, p.b = dropCommonEnds(p.a, p.b); len(p.a) == 0 || len(p.b) == 0 {
				return finish{cost: p.least()}, false
			}
		}
	}
	if likely := min(limit, max(f.cost, guess-guess/4)); banded && likely <= widestBand || chained && likely <= widestChain {
		var try, d, column int
		if chained {
			try = min(limit, widestChain)
			d, column = al.strips.slide(p, try)
		} else {
			try = p.bandLimit(limit)
			p.a = readable(p.a, wordSize, &al.spareA) // the first window starts before it
			d, column = band(p.metric, p.a, p.b, try)
		}
		if d <= try || try == limit {
			return finish{cost: d}, false
		}
		f.cost, guess = max(f.cost, try+1), p.least()+p.extrapolate(d-p.least(), column)
	}
	return al.strips.search(p, f.cost, guess, limit, keep), true
}

// release lets go of the caller's sequences.
func (al *Aligner[C]) release() {
	al.problem.a, al.problem.b, al.waves.a, al.waves.b, al.strips.a, al.strips.b = nil, nil, nil, nil, nil, nil
}
