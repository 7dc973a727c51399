package stripe

import "encoding/binary"

// markLetters sets bit j of masks[i] where column+j of a lane holds letters[i].
func (s *Scanner) markLetters(text string, column int) {
	if s.vectors {
		masksAVX2(&s.masks[0], s.letters, text, &s.starts, column)
		return
	}
	const ones, low7, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	for lane, start := range s.starts[:s.lanes] {
		var columns [width]byte
		copy(columns[:], text[min(start+column, len(text)-width):])
		for i, letter := range s.letters {
			var mask uint64
			for j := 0; j < width; j += 8 {
				x := binary.LittleEndian.Uint64(columns[j:]) ^ ones*uint64(letter)
				mask |= ^(x&low7 + low7 | x | low7) * gather >> 56 << j
			}
			s.masks[i][lane] = int32(mask)
		}
	}
}

// extend fills the rows after the first, each with one more insertion.
func (s *Scanner) extend(edge []row) {
	if s.vectors {
		extendAVX2(edge)
		return
	}
	for i := 1; i < len(edge); i++ {
		for lane, score := range edge[i-1][:s.lanes] {
			edge[i][lane] = score + 1
		}
	}
}

// sweep moves edge one stripe to the right, and leaves the steps along its last
// row in deltas. Its first row rises by slope a column.
func (s *Scanner) sweep(edge []row, symbols []uint8, slope int32) {
	if s.vectors {
		sweepAVX2(&edge[0], symbols, &s.masks[0], &s.deltas, slope)
		return
	}
	for lane := range s.lanes {
		before := edge[0][lane]
		after := before + width*slope
		edge[0][lane] = after
		pv, mv := uint32(-slope), uint32(0) // where the row rises, and falls
		for i, symbol := range symbols {
			score := &edge[i+1][lane]
			rises, falls := uint32(before-*score)>>31, uint32(*score-before)>>31
			var step int32
			pv, mv, step = down(uint32(s.masks[symbol][lane]), pv, mv, rises, falls)
			after += step
			before, *score = *score, after
		}
		s.deltas[0][lane], s.deltas[1][lane] = int32(pv), int32(mv)
	}
}

// down moves a row's steps down a row, given the step down at its left edge, and
// returns the one at its right edge. The names are Myers's, though his columns
// are rows here.
func down(eq, pv, mv, rises, falls uint32) (_, _ uint32, step int32) {
	xv := eq | mv
	eq |= falls
	xh := (eq&pv + pv) ^ pv | eq
	ph, mh := mv|^(xh|pv), pv&xh // where this row is above the last, and below
	shifted := ph<<1 | rises
	return mh<<1 | falls | ^(xv | shifted), shifted & xv, int32(ph>>31 - mh>>31)
}

// skipDead counts the rows, going from one towards another, in which no lane
// can finish within its limit: not even if all that is left matches.
func (s *Scanner) skipDead(from, to, column int) int {
	rows, step := to-from+1, 1
	if to < from {
		rows, step = from-to+1, -1
	}
	rest, g := len(s.symbols)-from, &s.goals
	if s.vectors {
		return skipDeadAVX2(&s.edge[from], rows, step, int32(rest), int32(column), g)
	}
	for skipped := range rows {
		reach := int32(column + rest - skipped*step)
		for lane, score := range s.edge[from+skipped*step][:s.lanes] {
			if int32(column) < g.LastEnd[lane] && score+max(0, reach-g.LastEnd[lane], g.FirstEnd[lane]-reach) <= g.Limit[lane] {
				return skipped
			}
		}
	}
	return rows
}

// lowest notes each lane's best end in the stripe that ends at column, whose
// last row ends in corner. From then on only a better one is of interest.
func (s *Scanner) lowest(corner *row, column int) {
	g := &s.goals
	if s.vectors {
		lowestAVX2(corner, &s.deltas, int32(column), g)
		return
	}
	for lane, score := range corner[:s.lanes] {
		least := g.Limit[lane]
		for bit := width - 1; bit >= 0; bit-- {
			if end := int32(column - width + bit + 1); score <= least && g.FirstEnd[lane] <= end && end <= g.LastEnd[lane] {
				least, g.Limit[lane], g.Best[lane], g.BestEnd[lane] = score, score-1, score, end
			}
			score += s.deltas[1][lane]>>bit&1 - s.deltas[0][lane]>>bit&1
		}
	}
}
