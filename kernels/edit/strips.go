// The table is filled in strips of up to 512 rows, each from left to right, and each
// only over the columns that a path within the limit can cross:
//
//	######......
//	...#######..
//	.......#####
//
// All that passes from one strip to the next is how its last row rises and
// falls. Cells outside the band count as too dear, so those inside are never
// too cheap, and are exact along every path within the limit.
//
// Ukkonen, "Algorithms for approximate string matching", 1985. Groot Koerkamp,
// "A*PA2: up to 19x faster exact global alignment", 2024.

package edit

import (
	"math"
	"unsafe"
)

// Rows of the table of masks. A code's row follows these.
const (
	idle      = iota // leaves a column as it is, if the row above is level
	anyLetter        // matches everything: the columns where the query overhangs
	firstCode
)

// directCodes is how many codes get a row of masks without being renumbered.
const directCodes = 0x800

type strips[C Code] struct {
	a, b    []C // the problem's, or those renumbered
	metric  Metric
	start   span
	columns []column // column j, of letter b[j-1], is at origin+j
	origin  int
	masks   []laneWords // all zero between strips, but for ASCII if overwritten

	overwritten bool
	staged      [laneCount][wordSize]byte // a strip's letters, by slot

	alphabet     alphabet
	denseA       []rune
	denseB       []rune
	checkpoints  []checkpoint
	packed       []byte
	record       []recordedStep
	recordStarts []lanes
}

// A frontier is the part of a row of the table that paths may still cross. The
// columns say how it runs from its left cell to its right.
type frontier struct {
	row int
	span
	left, right int
}

// A goal says which paths matter: those that reach one of some diagonals,
// within a limit, by a last column.
type goal struct {
	diagonals  span
	limit      int
	lastColumn int
}

// search finds the best finish, which costs at least least, or one beyond limit.
func (s *strips[C]) search(p *problem[C], least, guess, limit int, keep bool) finish {
	if p.metric == ByIndel && !keep && len(p.a) <= chainHeight {
		d, _ := s.slide(p, limit)
		return finish{cost: d}
	}
	s.prepare(p)
	if p.looksUnrelated(guess, limit) && s.sharesTooLittle(p, limit) || s.diesEarly(p, guess, limit) {
		return finish{cost: limit + 1}
	}
	for least = max(least, p.least()); ; {
		try := p.nextLimit(least, guess, limit)
		s.checkpoints, s.packed = s.checkpoints[:0], s.packed[:0]
		g := s.aim(p.end, try, len(p.a)+p.end.hi)
		f, alive := s.descend(s.top(g), len(p.a), g, keep)
		if alive {
			best := s.arrival(f, p.end)
			if best.cost <= try {
				return best
			}
			limit = min(limit, best.cost)
		}
		if try == limit {
			return finish{cost: limit + 1}
		}
		// What the lengths alone cost was counted from the first row.
		least, guess = try+1, p.least()+p.extrapolate(try-p.least(), f.row-fullHeight()/2)
	}
}

// diesEarly tries a strip of only the first rows, if the guess says that no path
// will get through them.
func (s *strips[C]) diesEarly(p *problem[C], guess, limit int) bool {
	if guess <= limit {
		return false
	}
	rows := int(float64(len(p.a))*float64(limit-p.least())/float64(guess-p.least())) + 16
	if rows > min(len(p.a), fullHeight())*3/4 {
		return false
	}
	whole, g := s.a, s.aim(p.end, limit, len(p.a)+p.end.hi)
	s.a = whole[:rows]
	f, _ := s.descend(s.top(g), rows, g, false)
	s.a = whole
	_, alive := s.trim(f, g)
	return !alive
}

func (s *strips[C]) aim(diagonals span, limit, lastColumn int) goal {
	if s.metric == ByOSA {
		limit += 2 // a swap needs the cells on both sides of the path
	}
	return goal{diagonals, limit, lastColumn}
}

// top returns the frontier in row zero.
func (s *strips[C]) top(g goal) frontier {
	return frontier{span: span{max(s.start.lo, min(s.start.hi, g.diagonals.lo-g.limit)), min(s.start.hi, g.diagonals.hi+g.limit, g.lastColumn)}}
}

// height returns the rows of the strip below a row. The first strip is the short one.
func (s *strips[C]) height(row int) int { return (len(s.a)-row-1)&(fullHeight()-1) + 1 }

// below returns the letters of that strip.
func (s *strips[C]) below(row int) []C { return s.a[row : row+s.height(row)] }

func fullHeight() int {
	if vectors {
		return stripHeight
	}
	return portableHeight
}

// descend fills strips until it reaches a row, or no path is alive. If keep is
// set, it leaves checkpoints on the way.
func (s *strips[C]) descend(f frontier, row int, g goal, keep bool) (last frontier, alive bool) {
	stride := (row-f.row)/(fullHeight()*mostCheckpoints) + 1
	for count := 0; f.row < row; count++ {
		if keep && count%stride == 0 {
			s.save(f)
		}
		height := s.height(f.row)
		l := lanes{narrow: vectors && height <= stripHeight/2}
		end := s.begin(&l, f, g)
		drops := s.run(&l, f.lo+1, end-f.lo+laneCount-1, nil)
		if s.metric != ByIndel {
			drops -= laneCount - 1 // the idle columns
		}
		s.clearMasks(&l, s.below(f.row))
		f.row, f.hi, f.left = f.row+height, end, f.left+height
		f.right = f.left + end - f.lo - drops
		if f.row == len(s.a) {
			break
		}
		if f, alive = s.trim(f, g); !alive {
			return f, false
		}
	}
	return f, true
}

// rise returns how much the frontier climbs from column from to column to.
func (s *strips[C]) rise(from, to int) int {
	var drops uint64
	columns := s.columns[s.origin+from+1 : s.origin+to+1]
	for j := range columns {
		drops += *(*uint64)(unsafe.Pointer(&columns[j].np)) // np and hn at once
	}
	return to - from - int(uint32(drops)) - int(drops>>32)
}

// trim drops the cells at both ends of f from which the goal is out of reach.
// A cell's excess over the limit is within two of its neighbour's.
func (s *strips[C]) trim(f frontier, g goal) (trimmed frontier, alive bool) {
	for {
		skip := (f.left + g.diagonals.gap(f.lo-f.row) - g.limit + 1) / 2
		if skip <= 0 {
			break
		}
		if f.lo+skip > f.hi {
			return f, false
		}
		f.left, f.lo = f.left+s.rise(f.lo, f.lo+skip), f.lo+skip
	}
	for {
		skip := (f.right + g.diagonals.gap(f.hi-f.row) - g.limit + 1) / 2
		if skip <= 0 {
			return f, true
		}
		f.right, f.hi = f.right-s.rise(f.hi-skip, f.hi), f.hi-skip
	}
}

// arrival returns the best finish in the last row, f.
func (s *strips[C]) arrival(f frontier, ends span) finish {
	best := finish{cost: math.MaxInt}
	first := max(f.lo, f.row+ends.lo)
	if first > f.hi {
		return best
	}
	cost := f.right - s.rise(first, f.hi)
	for j := first; j <= f.hi; j++ {
		if k := j - f.row; cost < best.cost || cost == best.cost && cost > 0 && k == best.diagonal+1 {
			best = finish{cost, k}
		}
		next := &s.columns[s.origin+j+1]
		cost += 1 - int(next.np+next.hn)
	}
	return best
}
