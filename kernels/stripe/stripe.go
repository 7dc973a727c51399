// Package stripe measures the edit distance from one query to many windows of
// a text at once, one window to a SIMD lane.
//
// The table of distances has a row for each letter of the query and a column
// for each letter of the window. It is filled in stripes of 32 columns, each a
// bit vector that moves down the rows. All lanes are then at the same letter of
// the query, so the text needs no transposing. Between stripes, rows from which
// no lane can still finish within its limit are dropped:
//
//	    0     32    64    96
//	0   +-----+-----+
//	    |#####|#####+-----+
//	    +-----+#####|#####|     # is computed
//	          +-----+#####|
//	m               +-----+
//
// Myers, "A fast bit-vector algorithm for approximate string matching based on
// dynamic programming", 1999. Ukkonen, "Finding approximate patterns in
// strings", 1985.
package stripe

import (
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/kernels"
)

// Lanes is how many windows cost as much as one.
const Lanes = 16

// MaxLetters is the longest query and the longest window.
const MaxLetters = 1<<30 - 1

const width = 32

type row = [Lanes]int32

// goals say, for each lane, in which columns an alignment may end and at what
// cost, and hold the best one so far.
type goals = struct{ Limit, FirstEnd, LastEnd, Best, BestEnd row }

// A Window is a part of a text to measure, and the result.
type Window struct {
	Start, End int
	Limit      int // the most edits of interest
	// So many letters of the query may hang past each end for free.
	HangStart, HangEnd int

	// Edits is exact if it is at most Limit, and otherwise above Limit.
	Edits int
	// Last is where the leftmost best alignment ends in the text. Letters that
	// hang count, so it may lie beyond End.
	Last int
}

// A Scanner is a query prepared for measuring. The zero value is the empty
// query. It belongs to one goroutine, and reuses its buffers.
type Scanner struct {
	symbols []uint8 // of each row: its index in masks
	letters []byte  // masks[i] marks letters[i]; padded to a multiple of 4
	unions  []union
	masks   []row
	edge    []row // the scores in the column between two stripes
	deltas  [2]row
	goals   goals
	starts  [Lanes]int
	lanes   int
	vectors bool
}

// A union is a symbol that matches several letters.
type union struct {
	symbol  uint8
	members []uint8
}

// Reset prepares a query whose letters match only themselves.
func (s *Scanner) Reset(query string) { s.ResetClasses(query, nil) }

// ResetClasses prepares a query whose letter c matches each letter in class(c).
// The query and its classes together have at most 128 distinct letters.
func (s *Scanner) ResetClasses(query string, class func(letter byte) string) {
	s.vectors = kernels.Active() >= kernels.AVX2
	s.symbols, s.letters, s.unions = slices.Grow(s.symbols[:0], len(query))[:len(query)], s.letters[:0], s.unions[:0]
	var known [256]uint16 // a letter's symbol, plus 1
	for i := range len(query) {
		c := query[i]
		if known[c] == 0 {
			known[c] = 1 + uint16(s.define(c, class))
		}
		s.symbols[i] = uint8(known[c] - 1)
	}
	for len(s.letters) == 0 || len(s.letters)%4 != 0 {
		s.letters = append(s.letters, 0)
	}
	s.masks = slices.Grow(s.masks[:0], len(s.letters))[:len(s.letters)]
}

func (s *Scanner) define(letter byte, class func(byte) string) uint8 {
	if class == nil {
		s.letters = append(s.letters, letter)
		return uint8(len(s.letters) - 1)
	}
	var members []uint8
	for _, member := range []byte(class(letter)) {
		at := slices.Index(s.letters, member)
		if at < 0 {
			at, s.letters = len(s.letters), append(s.letters, member)
		}
		members = append(members, uint8(at))
	}
	if len(members) == 1 {
		return members[0]
	}
	s.letters = append(s.letters, 0)
	s.unions = append(s.unions, union{uint8(len(s.letters) - 1), members})
	return uint8(len(s.letters) - 1)
}

// Infix measures the whole query against the closest part of each window.
func (s *Scanner) Infix(text string, windows []Window) {
	for batch := range slices.Chunk(windows, Lanes) {
		s.measure(text, batch, 0, nil)
	}
}

// Global measures the whole query against each whole window.
func (s *Scanner) Global(text string, windows []Window) {
	for batch := range slices.Chunk(windows, Lanes) {
		s.measure(text, batch, 1, nil)
	}
}

// Ends calls visit, in order, with each position from 1 to len(text) where the
// query ends with at most limit edits, and the fewest that it needs there.
func (s *Scanner) Ends(text string, limit int, visit func(end, edits int)) {
	s.measure(text, []Window{{End: len(text), Limit: limit}}, 0, visit)
}

// measure runs up to Lanes windows. slope is the cost of skipping a letter at
// the start of a window.
func (s *Scanner) measure(text string, windows []Window, slope int32, visit func(end, edits int)) {
	if len(text) < width {
		text += strings.Repeat("\x00", width)
	}
	m := len(s.symbols)
	filled, bottom, plain := s.begin(windows, slope, len(text))
	for top, column := 0, 0; ; {
		bottom = min(m, bottom+width)
		if bottom > filled {
			s.extend(s.edge[filled : bottom+1])
		}
		s.markLetters(text, column)
		if column >= plain {
			s.markEnds(len(text), windows, column)
		}
		s.markUnions()
		s.sweep(s.edge[top:bottom+1], s.symbols[top:bottom], slope)
		column += width
		if bottom == m && visit != nil {
			s.visitEnds(column, windows[0], visit)
		} else if bottom == m {
			s.lowest(&s.edge[m], column)
		}
		filled = bottom
		if top += s.skipDead(top, bottom, column); top > bottom {
			break
		}
		bottom -= s.skipDead(bottom, top, column)
		if top > 0 {
			slope = 1
		}
	}
	for lane := range windows {
		w := &windows[lane]
		w.Edits, w.Last = int(s.goals.Best[lane]), w.Start+int(s.goals.BestEnd[lane])
	}
}

// begin fills the first column down to the row filled. No row below bottom is
// within a limit, and no stripe before the column plain needs markEnds.
func (s *Scanner) begin(windows []Window, slope int32, textLength int) (filled, bottom, plain int) {
	m, g := len(s.symbols), &s.goals
	if s.lanes, plain = len(windows), MaxLetters; len(s.edge) <= m {
		s.edge = make([]row, m+1+m/4)
	}
	for lane := range windows {
		w := &windows[lane]
		length, hangStart, hangEnd := w.End-w.Start, min(w.HangStart, m), min(w.HangEnd, m)
		limit := max(-1, min(w.Limit, max(m, length)))
		s.starts[lane] = w.Start
		g.Limit[lane], g.Best[lane], g.BestEnd[lane] = int32(limit), int32(limit+1), 0
		g.FirstEnd[lane], g.LastEnd[lane] = slope*int32(length), int32(length+hangEnd)
		if g.FirstEnd[lane] == 0 && m-hangStart <= limit {
			g.Best[lane], g.Limit[lane] = int32(m-hangStart), int32(m-hangStart-1)
		}
		filled, bottom = max(filled, hangStart), max(bottom, hangStart+limit)
		if plain = min(plain, textLength-w.Start-width); hangEnd > 0 {
			plain = min(plain, length-width)
		}
	}
	for lane := len(windows); lane < Lanes; lane++ {
		s.starts[lane], g.Limit[lane], g.FirstEnd[lane], g.LastEnd[lane] = windows[0].Start, -1, 0, 0
	}
	s.edge[0] = row{}
	for i := 1; i <= filled; i++ {
		s.edge[i] = row{}
		for lane := range windows {
			s.edge[i][lane] = int32(max(0, i-windows[lane].HangStart))
		}
	}
	return filled, bottom, plain
}

// markEnds mends the masks of lanes near their end. markLetters reads no
// further than the text's last 32 letters, and a letter that hangs is as one
// that matches.
func (s *Scanner) markEnds(textLength int, windows []Window, column int) {
	for lane := range windows {
		w := &windows[lane]
		past := max(0, w.Start+column+width-textLength)
		var beyond uint32
		if w.HangEnd > 0 {
			beyond = ^beyond << max(0, w.End-w.Start-column)
		}
		for i := range s.masks {
			s.masks[i][lane] = int32(uint32(s.masks[i][lane])>>past | beyond)
		}
	}
}

func (s *Scanner) markUnions() {
	for _, u := range s.unions {
		var either row
		for _, member := range u.members {
			for lane, mask := range &s.masks[member] {
				either[lane] |= mask
			}
		}
		s.masks[u.symbol] = either
	}
}

func (s *Scanner) visitEnds(column int, w Window, visit func(end, edits int)) {
	var scores [width]int
	score := int(s.edge[len(s.symbols)][0])
	for bit := width - 1; bit >= 0; bit-- {
		scores[bit] = score
		score += int(s.deltas[1][0]>>bit&1 - s.deltas[0][0]>>bit&1)
	}
	for bit, score := range &scores {
		if end := column - width + bit + 1; score <= w.Limit && end <= w.End {
			visit(end, score)
		}
	}
}
