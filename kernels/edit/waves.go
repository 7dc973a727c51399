// Wave s holds, for each diagonal, the last row whose cell is at most s. It
// follows from wave s-1 by one edit and then as many matches as there are, so a
// distance d costs about d*d steps however long the sequences.
//
// Ukkonen, "Algorithms for approximate string matching", 1985. Landau and
// Vishkin, "Fast parallel and serial approximate string matching", 1989.

package edit

import (
	"math"
	"math/bits"
	"unsafe"
)

const (
	unreached = math.MinInt32 / 2
	margin    = 2       // unreached rows on each side of a wave
	waveSlack = 8       // rows past a wave that a kernel may read and write
	mostRows  = 1 << 22 // rows kept at once
	longest   = 1 << 29 // letters that a row's int32 can count, with room to spare
)

type waves[C Code] struct {
	waveState
	store   []int32 // the waves, one after another, between margins
	indexes []int   // each wave's origin
	flaws   []int32 // the rows where pieces start that the target lacks
}

// waveState is all that a kernel needs to make waves.
type waveState struct {
	rows       *int32
	origins    *int
	a, b       unsafe.Pointer
	n, m       int
	start, end span
	limit      int
	wave
	until int // the cost of the last wave to make
}

// A wave's row on diagonal k is at origin+k, and may lie past the diagonal's end.
type wave struct {
	cost, origin int
	free         int // where the next wave goes
}

// diagonals returns those on which a path of at most limit edits can be after s.
func (p *problem[C]) diagonals(s, limit int) span {
	return span{max(p.start.lo-s, p.end.lo-(limit-s), -len(p.a)), min(p.start.hi+s, p.end.hi+(limit-s), len(p.b))}
}

// search is done if it finds the best finish, or finds that it is beyond limit.
// If bit vectors would be faster, it stops with a lower bound and a guess at the cost.
func (w *waves[C]) search(p *problem[C], limit int, keep bool, only engine) (f finish, guess int, done bool) {
	first := p.diagonals(0, limit)
	if first.size() > mostRows/4 || len(p.a)+len(p.b) > longest {
		return finish{}, 0, false
	}
	w.begin(p, first, limit)
	// A guess at the cost may narrow the waves, from one to come back to if it is too low.
	var sound wave
	floor, review, mayGuide := margin, p.firstReview(first.size(), keep), true
	for {
		w.reserve(min(review, w.limit), p.diagonals(w.cost+1, w.limit).size(), floor, keep)
		if w.spread(p) {
			return finish{w.cost, w.arrival(p)}, 0, true
		}
		switch {
		case w.cost == limit:
			return finish{cost: limit + 1}, 0, true
		case w.cost == w.limit:
			w.wave, w.limit, review = sound, limit, w.cost+1
			continue
		case w.cost < review && w.free < mostRows:
			continue
		}
		now := p.diagonals(w.cost, w.limit)
		guess = p.extrapolate(max(1, w.cost-1), int(furthest(w.in(now))))
		if guess <= 2*w.cost && guess < 32 && first.size() < 32 {
			review = 2*w.cost + 4 // nearly there, so not worth the arithmetic
			continue
		}
		if mayGuide && p.guidePays(guess, limit, keep) {
			if f, done := w.guided(p, min(limit, guess+guess/2), limit, keep); done {
				return f, 0, true
			}
			w.begin(p, first, limit)
			sound, floor, mayGuide = wave{}, margin, false
			continue
		}
		spent := (w.cost + 1) * p.waveCost((first.size()+now.size())/2)
		if w.free >= mostRows || only != wavesEngine && !p.wavesPay(w.cost, guess, w.limit, spent, keep) {
			return finish{cost: w.cost + 1}, guess, false
		}
		review = w.cost + w.cost/2 + 4
		if likely := p.likelyLimit(guess); sound.free == 0 && likely < limit && likely > w.cost {
			if likely > 2*w.cost+w.cost/8+p.least() {
				review = min(review, (likely-p.least()+1)/2)
			} else {
				sound, floor, w.limit, review = w.wave, w.free+margin, likely, likely
			}
		}
	}
}

// begin makes the wave before the first, from which a substitution leads to the
// start of each diagonal. Where swaps count, it has reached nothing.
func (w *waves[C]) begin(p *problem[C], first span, limit int) {
	w.a, w.b, w.n, w.m = unsafe.Pointer(&p.a[0]), unsafe.Pointer(&p.b[0]), len(p.a), len(p.b)
	w.start, w.end, w.limit = p.start, p.end, limit
	w.wave = wave{cost: -1, origin: margin - first.lo, free: first.size() + 2*margin}
	w.store = atLeast(w.store, w.free)
	for i := range w.store[:w.free] {
		w.store[i] = unreached
	}
	if p.metric == ByIndel {
		w.store[margin] = 0
	}
	for k := first.lo; k <= first.hi && p.metric == ByLevenshtein; k++ {
		w.store[w.origin+k] = int32(max(0, -k) - 1)
	}
}

// reserve makes room for the next waves, up to the one that costs last. Unless
// they are to be kept, they reuse the store from floor on, to stay in the cache.
func (w *waves[C]) reserve(last, width, floor int, keep bool) {
	const mostWaves, roomy = 32, 1 << 12
	count := min(last-w.cost, mostWaves)
	if count*width > roomy {
		count = roomy/width + 1
	}
	need := count*(width+count+margin) + waveSlack
	if !keep && w.free-width-4*margin > floor+need {
		w.free = floor
		w.store[floor-2], w.store[floor-1] = unreached, unreached
	}
	w.until = w.cost + count
	w.store, w.indexes = atLeast(w.store, w.free+need), atLeast(w.indexes, w.until+1)
	w.rows, w.origins = &w.store[0], &w.indexes[0]
}

func atLeast[T any](s []T, n int) []T {
	if n > len(s) {
		s = append(s, make([]T, n)...)
	}
	return s
}

// in returns the last wave's rows on some of its diagonals.
func (w *waves[C]) in(diagonals span) []int32 {
	return w.store[w.origin+diagonals.lo : w.origin+diagonals.hi+1]
}

// spread makes waves until one finishes, which it reports, or costs w.until.
func (w *waves[C]) spread(p *problem[C]) (arrived bool) {
	if vectors {
		return spreadVectors(p.metric, isWide[C](), &w.waveState)
	}
	a, b, size := rawBytes(p.a), rawBytes(p.b), sizeOf[C]()
	for !arrived && w.cost < w.until {
		now := p.diagonals(w.cost+1, w.limit)
		previous := w.store[w.origin+now.lo-1:]
		w.wave = wave{w.cost + 1, w.free - now.lo, w.free + now.size() + margin}
		w.indexes[w.cost], w.store[w.free-2], w.store[w.free-1] = w.origin, unreached, unreached
		next := w.in(now)
		for x := range next {
			k, i := now.lo+x, int(previous[x+1])
			last := p.lastRow(k)
			if p.metric == ByOSA && i >= 0 && i+1 < last && p.a[i] == p.b[i+k+1] && p.a[i+1] == p.b[i+k] {
				i++
			}
			if p.metric != ByIndel {
				i++
			}
			i = max(min(greater(i, greater(int(previous[x]), int(previous[x+2])+1)), last), 0, -k)
			var difference uint64
			if (last-i)*size >= 8 {
				difference = load(a, i*size) ^ load(b, (i+k)*size)
			}
			if difference != 0 {
				i += bits.TrailingZeros64(difference) / 8 / size
			} else {
				i += commonPrefix(p.a[i:], p.b[i+k:])
			}
			next[x], arrived = int32(i), arrived || i == last && p.end.gap(k) == 0
		}
	}
	return arrived
}

// arrival returns the diagonal on which the last wave finishes.
func (w *waves[C]) arrival(p *problem[C]) int {
	now := p.diagonals(w.cost, w.limit)
	k, last := max(now.lo, p.end.lo), min(now.hi, p.end.hi)
	arrives := func(k int) bool { return int(w.store[w.origin+k]) >= p.lastRow(k) }
	for !arrives(k) {
		k++
	}
	for w.cost > 0 && k < last && arrives(k+1) {
		k++
	}
	return k
}

const signBit = bits.UintSize - 1

// greater is max without a branch. The compiler uses one for a result that
// leads to an address, and these cannot be predicted.
func greater(x, y int) int { return x - (x-y)&((x-y)>>signBit) }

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
	// The most rows that an edit gains on its own diagonal.
	gain := [...]int{ByLevenshtein: 1, ByOSA: 2, ByIndel: 0}[t.metric]
	substitutes := min(gain, 1)
	a, b, size := rawBytes(t.a), rawBytes(t.b), sizeOf[C]()
	i, j, cost, runs, first := t.i, t.j, t.cost, t.runs, t.first
	for ; cost > 0 && i > 0 && j > 0; cost-- {
		rows := (*[3]int32)(w.store[w.indexes[cost-1]+j-i-1:])
		left, straight, above := int(rows[0]), int(rows[1]), int(rows[2])
		// Past where any edit can have led, the wave found only matches.
		end, k := i, j-i
		i = min(i, greater(greater(left, above+1), straight+gain))
		var difference uint64
		if i*size >= 8 && (i+k)*size >= 8 {
			difference = load(a, i*size-8) ^ load(b, (i+k)*size-8)
		} else {
			i = max(i, 0, -k)
		}
		if difference != 0 {
			i -= int(uint(bits.LeadingZeros64(difference)) / 8 / uint(size))
		} else {
			i -= commonSuffix(t.a[:i], t.b[:i+k])
		}
		if i < end {
			first--
			runs[first] = Run{Match, end - i}
		}
		if j = i + k; i == 0 || j == 0 {
			break
		}
		// Each test gives all ones if it holds.
		inserted, substituted := (i-2-above)>>signBit, (i-1-straight-substitutes)>>signBit
		op := Delete ^ (Delete^Insert)&Op(inserted)
		op ^= (op ^ Substitute) & Op(substituted)
		// The next wave's rows are found sooner from the tests than from op.
		if t.canSwap(i, j) && straight >= i-2 {
			i, j, first = i-2, j-2, prepend(runs, first, Swap, 2)
		} else {
			i, j, first = i+(inserted|substituted), j+(^inserted|substituted), prepend(runs, first, op, 1)
		}
	}
	n := min(i, j) // nothing is left to pay for, or nothing to pass over
	t.i, t.j, t.cost, t.first = i-n, j-n, cost, first
	t.add(Match, n)
}
