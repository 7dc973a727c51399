// Strips keep no cells, only a few frontiers as checkpoints. A trace fills the
// strips below each checkpoint again, the last first. By then it knows which
// cell it is heading for and at what cost, so the band is narrow. Where
// checkpoints lie far apart, that second filling leaves closer ones.

package edit

import "slices"

const (
	mostCheckpoints = 64      // left by one descent
	recordPage      = 1 << 12 // steps recorded at once
)

// A checkpoint is a frontier whose columns are in strips.packed, a byte each.
type checkpoint struct {
	frontier
	at int
}

func (s *strips[C]) save(f frontier) {
	at := len(s.packed)
	s.checkpoints = append(s.checkpoints, checkpoint{f, at})
	if f.row == 0 {
		return
	}
	columns := s.columns[s.origin+f.lo+1 : s.origin+f.hi+1]
	s.packed = slices.Grow(s.packed, len(columns))[:at+len(columns)]
	packed := s.packed[at:][:len(columns)]
	for j := range columns {
		c := &columns[j]
		packed[j] = byte(c.np + 2*c.hn + 4*c.swap)
	}
}

// restore brings back the part of a checkpoint that leads to a goal.
func (s *strips[C]) restore(c checkpoint, g goal) frontier {
	if c.row == 0 {
		return s.top(g)
	}
	columns := s.columns[s.origin+c.lo+1 : s.origin+c.hi+1]
	for j, bits := range s.packed[c.at:][:len(columns)] {
		columns[j] = column{np: uint32(bits & 1), hn: uint32(bits >> 1 & 1), swap: uint32(bits >> 2)}
	}
	f, _ := s.trim(c.frontier, g)
	for j := f.lo + 1; j <= f.hi; j++ {
		letter := uint32(anyLetter)
		if j > 0 && j <= len(s.b) {
			letter = firstCode + uint32(s.b[j-1])
		}
		s.columns[s.origin+j].masks = letter * laneCount
	}
	return f
}

func (s *strips[C]) trace(t *tracer[C]) {
	for t.nextEdit() {
		c := s.checkpoints[len(s.checkpoints)-1]
		s.checkpoints = s.checkpoints[:len(s.checkpoints)-1]
		if c.row >= t.i {
			continue
		}
		g := s.aim(span{t.j - t.i, t.j - t.i}, t.cost, t.j)
		f := s.restore(c, g)
		s.packed = s.packed[:c.at]
		// The row above the strip that the trace is in.
		above := max(0, t.i-1+s.height(t.i-1)-fullHeight())
		f, _ = s.descend(f, above, g, true)
		s.cross(t, f, g)
	}
}

// cross traces the path up through the strip below f.
func (s *strips[C]) cross(t *tracer[C], f frontier, g goal) {
	var l lanes
	s.begin(&l, f, g)
	padding := stripHeight - s.height(f.row)
	locate := func() (step, slot int, bit uint64) {
		place := t.i - 1 - f.row + padding
		return t.j - f.lo - 1 + place/wordSize, slotOf(place / wordSize), 1 << (place % wordSize)
	}
	// A long gap makes a strip wide, so the record holds one page of it.
	steps, _, _ := locate()
	steps++
	s.record, s.recordStarts = resize(s.record, min(steps, recordPage)), s.recordStarts[:0]
	page := -1
	for (page+1)*recordPage < steps {
		page++
		s.recordStarts = append(s.recordStarts, l)
		s.run(&l, f.lo+1+page*recordPage, min(recordPage, steps-page*recordPage), s.record)
	}
	for t.nextEdit() && t.i > f.row {
		if t.j == f.lo {
			t.take(Insert)
			continue
		}
		step, slot, bit := locate()
		if step < page*recordPage {
			page = step / recordPage
			s.run(&s.recordStarts[page], f.lo+1+page*recordPage, recordPage, s.record)
		}
		switch r := &s.record[step%recordPage]; {
		case r.gap[slot]&bit == 0 && t.canSwap(t.i, t.j):
			t.take(Swap)
		case r.gap[slot]&bit == 0:
			t.take(Substitute)
		case r.vp[slot]&bit != 0:
			t.take(Insert)
		default:
			t.take(Delete)
		}
	}
	s.clearMasks(&l, s.below(f.row))
}
