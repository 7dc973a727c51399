// Wave s holds, for each diagonal, the last row whose cell is at most s. It
// follows from wave s-1 by one edit and then as many matches as there are, so a
// distance d costs about d*d steps however long the sequences.
//
// Ukkonen, "Algorithms for approximate string matching", 1985. Landau and
// Vishkin, "Fast parallel and serial approximate string matching", 1989.

package edit

import (
	"math"
	"unsafe"
)

const (
	unreached = math.MinInt32 / 2
	margin    = 2       // unreached rows on each side of a wave
	waveSlack = 8       // rows past a wave that a kernel may read and write
	overread  = 32      // bytes past a sequence that a kernel may read
	mostRows  = 1 << 22 // rows kept at once
	longest   = 1 << 29 // letters that a row's int32 can count, with room to spare
)

type waves[C Code] struct {
	rows    []int32 // the waves, one after another, between margins
	kept    []wave
	swapped []int32
	a, b    []C // copies of sequences that cannot be read past their end
}

// A wave's row on diagonal k is rows[origin+k]. It may lie past the diagonal's end.
type wave struct {
	span
	origin int
}

// A waveStep is what a kernel needs to make one wave. Its three lists of rows
// start at diagonal lo.
type waveStep struct {
	next, previous *int32
	straight       *int32 // rows from which to stay on the diagonal
	gain           int    // rows that staying gains
	lo, count      int
	a, b           unsafe.Pointer
	n, m           int
}

// diagonals returns those on which a path of at most limit edits can be after s.
func (p *problem[C]) diagonals(s, limit int) span {
	return span{max(p.start.lo-s, p.end.lo-(limit-s), -len(p.a)), min(p.start.hi+s, p.end.hi+(limit-s), len(p.b))}
}

// search is done if it finds the best finish, or finds that it is beyond limit.
// If strips would be faster, it stops with a lower bound and a guess at the cost.
func (w *waves[C]) search(p *problem[C], limit int, keep bool, only engine) (f finish, guess int, done bool) {
	now := wave{span: p.diagonals(0, limit)}
	if now.size() > mostRows/4 || len(p.a)+len(p.b) > longest || only == stripsEngine {
		return finish{}, 0, false
	}
	step := waveStep{gain: 1, a: readable(p.a, &w.a), b: readable(p.b, &w.b), n: len(p.a), m: len(p.b)}
	if p.metric == ByIndel {
		step.gain = 0
	}
	free := now.size() + 2*margin
	w.reserve(free)
	for i := range w.rows[:free] {
		w.rows[i] = unreached
	}
	now.origin, w.kept = margin-now.lo, w.kept[:0]
	spent, review := 0, p.stripsCost(0, len(p.a))/patience
	for s := 0; ; s++ {
		previous := now
		now.span = p.diagonals(s, limit)
		if !keep && previous.origin+previous.lo > now.size()+3*margin+waveSlack {
			free = margin
			w.rows[0], w.rows[1] = unreached, unreached
		}
		now.origin = free - now.lo
		free += now.size() + margin
		w.reserve(free)
		w.advance(p, &step, previous, now)
		w.rows[free-2], w.rows[free-1] = unreached, unreached
		if keep {
			w.kept = append(w.kept, now)
		}
		if k, ok := w.arrival(p, now, s); ok {
			return finish{s, k}, 0, true
		}
		if s == limit {
			return finish{cost: s + 1}, 0, true
		}
		if spent += p.waveCost(now.size()); spent > review && s > 1 || free > mostRows {
			guess = p.extrapolate(s-1, int(furthest(w.in(now, now.span))))
			if free > mostRows || only != wavesEngine && !p.wavesPay(s, guess, limit, spent) {
				return finish{cost: s + 1}, guess, false
			}
			review = 2 * spent
		}
	}
}

func (w *waves[C]) reserve(n int) {
	if n += waveSlack; n > len(w.rows) {
		w.rows = append(w.rows, make([]int32, n)...)
	}
}

// in returns a wave's rows on some of its diagonals.
func (w *waves[C]) in(v wave, diagonals span) []int32 {
	return w.rows[v.origin+diagonals.lo : v.origin+diagonals.hi+1]
}

// readable returns the address of s, or of a copy if s ends too near the end of
// a page of memory.
func readable[C Code](s []C, spare *[]C) unsafe.Pointer {
	const page = 4096
	if last := uintptr(unsafe.Pointer(&s[len(s)-1])); last%page >= page-2*overread {
		*spare = resize(*spare, len(s)+2*overread)
		copy(*spare, s)
		s = *spare
	}
	return unsafe.Pointer(&s[0])
}

func (w *waves[C]) advance(p *problem[C], step *waveStep, previous, now wave) {
	from := w.rows[previous.origin+now.lo-1:]
	straight := from[1:]
	if p.metric == ByOSA {
		straight = w.swap(p, straight[:now.size()], now.lo)
	}
	next := w.in(now, now.span)
	if vectors {
		step.next, step.previous, step.straight = &next[0], &from[1], &straight[0]
		step.lo, step.count = now.lo, len(next)
		if isWide[C]() {
			advanceRunes(&step.next)
		} else {
			advanceBytes(&step.next)
		}
		return
	}
	for x := range next {
		k := now.lo + x
		i := int(max(from[x], straight[x]+int32(step.gain), from[x+2]+1))
		i = max(min(i, p.lastRow(k)), 0, -k)
		next[x] = int32(i + commonPrefix(p.a[i:], p.b[i+k:]))
	}
}

// swap returns rows, each moved on by one where a swap comes next.
func (w *waves[C]) swap(p *problem[C], rows []int32, lo int) []int32 {
	w.swapped = resize(w.swapped, len(rows)+waveSlack)
	a, b, swapped := p.a, p.b, w.swapped[:len(rows)]
	for x, row := range rows {
		if i, j := int(row), int(row)+lo+x; i >= 0 && i+1 < len(a) && j+1 < len(b) && (a[i]^b[j+1])|(a[i+1]^b[j]) == 0 {
			row++
		}
		swapped[x] = row
	}
	return w.swapped
}

// arrival returns the diagonal on which wave s finishes, if it does.
func (w *waves[C]) arrival(p *problem[C], v wave, s int) (diagonal int, ok bool) {
	ends := span{max(v.lo, p.end.lo), min(v.hi, p.end.hi)}
	if ends.size() > waveSlack && int(furthest(w.in(v, ends))) < p.lastRow(ends.hi) {
		return 0, false
	}
	for k := ends.lo; k <= ends.hi; k++ {
		if int(w.rows[v.origin+k]) >= p.lastRow(k) {
			diagonal, ok = k, true
		}
		if ok && (s == 0 || diagonal < k) {
			break
		}
	}
	return diagonal, ok
}

func furthest(rows []int32) int32 {
	if vectors && len(rows) >= 8 {
		return greatest(rows)
	}
	most := rows[0]
	for _, row := range rows {
		most = max(most, row)
	}
	return most
}

func (w *waves[C]) trace(t *tracer[C]) {
	for t.nextEdit() {
		v, k := w.kept[t.cost-1], t.j-t.i
		straight, above := int(w.rows[v.origin+k]), int(w.rows[v.origin+k+1])
		switch {
		case t.canSwap() && straight >= t.i-2:
			t.take(Swap)
		case straight >= t.i-1 && t.metric != ByIndel:
			t.take(Substitute)
		case above >= t.i-1:
			t.take(Insert)
		default:
			t.take(Delete)
		}
	}
}
