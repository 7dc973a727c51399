// A strip is eight words tall. Each word needs the one above it in the same
// column, so the words advance together along an anti-diagonal, each lane one
// column behind the lane above:
//
//	lane 0   . . 3
//	lane 1   . 3 .     the cells of step 3
//	lane 2   3 . .

package edit

const (
	laneCount   = 8
	stripHeight = laneCount * wordSize
)

// laneWords has a word for each lane: the even lanes, then the odd ones, so
// that half of the carries go from one vector to the other without a shuffle.
type laneWords = [laneCount]uint64

func slotOf(lane int) int { return lane>>1 | lane&1<<2 }

// A column says which masks its letter has, and carries one bit of each kind
// from a strip's last row to the next strip.
type column struct {
	np    uint32 // the cell is not one more than its left neighbour
	hn    uint32 // the cell is one less than its left neighbour
	swap  uint32 // the cell can be the middle of a swap
	masks uint32 // where its row starts in the table, in words
}

// lanes is the state of a strip between steps.
type lanes struct {
	vp, vn, d0, eq laneWords // as in wordColumn
	np, hn, swap   laneWords // the bits about to enter each lane, as in column
	first          int       // words above this are all padding, and are left out
	// narrow puts the last four words in the even lanes, so that one vector does.
	narrow bool
}

// slotOfWord returns where one of the strip's words is in a laneWords.
func (l *lanes) slotOfWord(word int) int {
	if l.narrow {
		return word % (laneCount / 2)
	}
	return slotOf(word)
}

// A recordedStep is what a trace needs to know of the cells of one step.
type recordedStep struct {
	gap laneWords // neither a substitution nor a swap is a best way into the cell
	vp  laneWords
}

// longestCall bounds the steps of one call into assembly, which cannot be preempted.
const longestCall = 1 << 16

// run takes steps, the first with lane 0 in column j. It writes the last lane's
// bits to the columns and returns the sum of their np and hn; or, given a
// record, fills that instead.
func (s *strips[C]) run(l *lanes, j, steps int, record []recordedStep) (drops int) {
	if !vectors {
		return l.run(s.metric, s.masks, s.columns[s.origin+j+1-laneCount:], steps, record)
	}
	for ; steps > 0; j, steps = j+longestCall, steps-longestCall {
		drops += runVectors(s.metric, l, &s.masks[0], &s.columns[s.origin+j], min(steps, longestCall), record)
	}
	return drops
}

// run is the portable kernel. The columns start at the last lane's.
func (l *lanes) run(m Metric, masks []laneWords, columns []column, steps int, record []recordedStep) (drops int) {
	for step := range steps {
		window := (*[laneCount]column)(columns[step:])
		in, first := &window[laneCount-1-l.first], slotOf(l.first)
		l.np[first], l.hn[first], l.swap[first] = uint64(in.np), uint64(in.hn), uint64(in.swap)
		for lane := laneCount - 1; lane >= l.first; lane-- {
			slot := slotOf(lane) % laneCount
			eq := masks[window[laneCount-1-lane].masks/laneCount][slot]
			vp, vn, hnIn := l.vp[slot], l.vn[slot], l.hn[slot]
			var np, hn, swap, gap uint64
			if m == ByIndel {
				sum := vp + vp&eq + hnIn
				hn = vp&eq | vp&^sum
				np, gap, vp = hn, ^uint64(0), sum|vp&^eq
			} else {
				var swapped uint64
				if m == ByOSA {
					swap = eq &^ l.d0[slot]
					swapped = (swap<<1 | l.swap[slot]) & l.eq[slot]
					l.eq[slot], eq = eq, eq|swapped
				}
				xv, x := eq|vn, eq|hnIn
				xh := (x&vp + vp) ^ vp | x
				np, hn = (xh|vp)&^vn, xh&vp
				l.d0[slot], gap = xh|vn, (xh|vn)&^swapped
				npAbove := np<<1 | l.np[slot]
				vp, l.vn[slot] = hn<<1|hnIn|npAbove&^xv, xv&^npAbove
			}
			l.vp[slot] = vp
			if record != nil {
				record[step].gap[slot], record[step].vp[slot] = gap, vp
			}
			if lane < laneCount-1 {
				below := slotOf(lane+1) % laneCount
				l.np[below], l.hn[below], l.swap[below] = np>>63, hn>>63, swap>>63
			} else if record == nil {
				window[0].np, window[0].hn, window[0].swap = uint32(np>>63), uint32(hn>>63), uint32(swap>>63)
				drops += int(np>>63 + hn>>63)
			}
		}
	}
	return drops
}
