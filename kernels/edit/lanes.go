// A strip is eight words tall. Each word needs the one above it in the same
// column, so the words advance together along an anti-diagonal, each lane one
// column behind the lane above:
//
//	lane 0   . . 3
//	lane 1   . 3 .     the cells of step 3
//	lane 2   3 . .

package edit

import "math/bits"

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
	// inOrder puts the words side by side, for a chain.
	inOrder bool
}

// slotOfWord returns where one of the strip's words is in a laneWords.
func (l *lanes) slotOfWord(word int) int {
	if l.inOrder {
		return word
	}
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

// portableHeight is the rows of a strip without vectors: two words keep a scalar
// processor busy, and follow a narrow band more closely than eight.
const portableHeight = 2 * wordSize

// run is the portable kernel, for the last two lanes. The columns start at the
// last lane's.
func (l *lanes) run(m Metric, masks []laneWords, columns []column, steps int, record []recordedStep) (drops int) {
	const upper, lower = (laneCount - 2) / 2, laneCount - 1 // the lanes' slots
	vp, vn, np, hn := l.vp[upper], l.vn[upper], l.np[lower], l.hn[lower]
	lowVP, lowVN := l.vp[lower], l.vn[lower]
	columns = columns[:steps+1]
	for step := range steps {
		out, in := &columns[step], &columns[step+1]
		eq, lowEq := masks[in.masks/laneCount][upper], masks[out.masks/laneCount][lower]
		var swapped, lowSwapped, swapOut, npOut, hnOut uint64
		if m == ByOSA {
			lowSwapped, swapOut = l.swaps(lower, lowEq, l.swap[lower])
			swapped, l.swap[lower] = l.swaps(upper, eq, uint64(in.swap))
		}
		if m == ByIndel {
			lowVP, hnOut = nextIndel(lowEq, lowVP, hn)
			vp, hn = nextIndel(eq, vp, uint64(in.hn))
			npOut, l.d0[upper], l.d0[lower] = hnOut, ^uint64(0), ^uint64(0)
		} else {
			l.d0[lower] = levelCells(lowEq|lowSwapped|hn, lowVP, lowVN)
			lowVP, lowVN, npOut, hnOut = nextWord(l.d0[lower], lowVP, lowVN, np, hn)
			l.d0[upper] = levelCells(eq|swapped|uint64(in.hn), vp, vn)
			vp, vn, np, hn = nextWord(l.d0[upper], vp, vn, uint64(in.np), uint64(in.hn))
		}
		if record == nil {
			out.np, out.hn, out.swap = uint32(npOut), uint32(hnOut), uint32(swapOut)
			drops += int(npOut + hnOut)
		} else {
			r := &record[step]
			r.gap[upper], r.gap[lower], r.vp[upper], r.vp[lower] = l.d0[upper]&^swapped, l.d0[lower]&^lowSwapped, vp, lowVP
		}
	}
	l.vp[upper], l.vn[upper], l.np[lower], l.hn[lower], l.vp[lower], l.vn[lower] = vp, vn, np, hn, lowVP, lowVN
	return drops
}

// swaps returns the cells of a lane's next column that a swap leads to.
func (l *lanes) swaps(slot int, eq, carryIn uint64) (cells, carry uint64) {
	middle := eq &^ l.d0[slot]
	cells, l.eq[slot] = (middle<<1|carryIn)&l.eq[slot], eq
	return cells, middle >> 63
}

// levelCells returns Myers's d0.
func levelCells(eq, vp, vn uint64) uint64 { return (eq&vp + vp) ^ vp | eq | vn }

// nextWord returns a word of the next column, and its carries.
func nextWord(d0, vp, vn, npIn, hnIn uint64) (_, _, _, _ uint64) {
	np, hn := (d0|vp)&^vn, d0&vp
	npIn |= np << 1
	return hn<<1 | hnIn | npIn&^d0, d0 &^ npIn, np >> 63, hn >> 63
}

func nextIndel(eq, vp, carryIn uint64) (next, carry uint64) {
	sum, carry := bits.Add64(vp, vp&eq, carryIn)
	return sum | vp&^eq, carry
}
