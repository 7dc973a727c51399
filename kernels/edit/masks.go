package edit

import (
	"iter"
	"unicode/utf8"
)

func (s *strips[C]) prepare(p *problem[C]) {
	s.a, s.b, s.metric, s.start = p.a, p.b, p.metric, p.start
	codes := 256
	if isWide[C]() {
		codes = int(union(p.a)|union(p.b)) + 1
	}
	if codes > directCodes {
		s.alphabet.learn(same[rune](p.a))
		s.denseA = s.alphabet.translate(s.denseA, same[rune](p.a))
		s.denseB = s.alphabet.translate(s.denseB, same[rune](p.b))
		s.a, s.b, codes = same[C](s.denseA), same[C](s.denseB), int(s.alphabet.size)+1
	}
	// The table never shrinks, so that a stale column still names a row of it.
	if firstCode+codes > len(s.masks) {
		s.masks = make([]laneWords, 2*(firstCode+codes))
	}
	s.origin = laneCount - p.start.lo
	s.columns = resize(s.columns, s.origin+len(p.a)+p.end.hi+2*laneCount)
}

func union[C Code](s []C) (all C) {
	for ; len(s) >= 4; s = s[4:] {
		all |= s[0] | s[1] | s[2] | s[3]
	}
	for _, c := range s {
		all |= c
	}
	return all
}

// begin readies the masks, the lanes and the columns for the strip below f, and
// returns its last column.
func (s *strips[C]) begin(l *lanes, f frontier, g goal) (end int) {
	height := s.height(f.row)
	// No path gets further right than one that leaves the frontier's right end.
	straight := f.hi - f.row + g.limit - f.right
	end = min(g.lastColumn, f.row+height+min(straight, (straight+g.diagonals.hi+1)>>1))

	// A short strip has its rows last, below rows that match nothing.
	padding := stripHeight - height
	if l.narrow {
		l.first = laneCount / 2
	} else if !vectors {
		l.first = laneCount - portableHeight/wordSize
	}
	rising, fresh := height, f.hi
	if f.row == 0 {
		// Each padding row that rises keeps the top row level for one more column.
		level := f.hi - f.lo
		padded := min(level, padding-l.first*wordSize)
		rising, fresh = rising+padded, f.hi-padded
		s.fill(f.lo, fresh, 1)
	}
	if s.metric == ByIndel {
		rising = stripHeight
	}
	s.fill(fresh, end, 0)
	// Lower lanes start left of the strip, in columns that change nothing.
	for lane := range laneCount {
		l.np[lane], s.columns[s.origin+f.lo-lane] = 1, column{masks: idle * laneCount, np: 1}
	}
	for word := l.first; word < laneCount; word++ {
		slot := l.slotOfWord(word)
		l.vp[slot] = lastRows(word, rising)
		s.masks[idle][slot], s.masks[anyLetter][slot] = ^l.vp[slot], lastRows(word, height)
	}
	s.setMasks(l, s.below(f.row))
	return end
}

// lastRows returns a word's share of the last n rows of a strip.
func lastRows(word, n int) uint64 { return ^uint64(0) << max(0, stripHeight-n-word*wordSize) }

// fill sets up the columns after from, up to and including to, as rising, or as
// level if np is one.
func (s *strips[C]) fill(from, to int, np uint32) {
	for ; from < min(to, 0); from++ {
		s.columns[s.origin+from+1] = column{masks: anyLetter * laneCount, np: np}
	}
	if end := min(to, len(s.b)); from < end {
		columns := s.columns[s.origin+from+1:][:end-from]
		for j, c := range s.b[from:end] {
			columns[j] = column{masks: (firstCode + uint32(c)) * laneCount, np: np}
		}
		from = end
	}
	for ; from < to; from++ {
		s.columns[s.origin+from+1] = column{masks: anyLetter * laneCount, np: np}
	}
}

func (s *strips[C]) setMasks(l *lanes, rows []C) {
	if vectors && !isWide[C]() && len(rows) >= wordSize && IsASCII(rawBytes(rows)) {
		s.overwriteMasks(l, same[byte](rows))
		return
	}
	if s.overwritten {
		clear(s.masks[firstCode:][:utf8.RuneSelf])
		s.overwritten = false
	}
	for slot, letters := range byWord(l, rows) {
		masks, bit := s.masks[firstCode:], uint64(1)<<(wordSize-len(letters))
		for _, c := range letters {
			masks[c][slot%laneCount] |= bit
			bit += bit
		}
	}
}

// overwriteMasks writes the masks of every ASCII code, which with vectors is
// faster than setting a bit for each row and clearing it again.
func (s *strips[C]) overwriteMasks(l *lanes, rows []byte) {
	const half = laneCount / 2
	var present laneWords
	for slot, letters := range byWord(l, rows) {
		if len(letters) == wordSize {
			s.staged[slot] = [wordSize]byte(letters)
		} else {
			copy(s.staged[slot][wordSize-len(letters):], letters)
		}
		present[slot] = ^uint64(0) << (wordSize - len(letters))
	}
	if !l.inOrder || len(rows) > chainHeight {
		asciiMasks(&s.masks[firstCode][0], &s.staged[0][0], &present[0])
	}
	if !l.narrow {
		asciiMasks(&s.masks[firstCode][half], &s.staged[half][0], &present[half])
	}
	s.overwritten = true
}

func (s *strips[C]) clearMasks(l *lanes, rows []C) {
	if s.overwritten {
		return
	}
	for slot, letters := range byWord(l, rows) {
		masks := s.masks[firstCode:]
		for _, c := range letters {
			masks[c][slot%laneCount] = 0
		}
	}
}

// byWord yields a strip's letters, with their words' slots.
func byWord[C Code](l *lanes, letters []C) iter.Seq2[uint, []C] {
	return func(yield func(uint, []C) bool) {
		for word := laneCount - 1; len(letters) > 0; word-- {
			above := max(0, len(letters)-wordSize)
			if !yield(uint(l.slotOfWord(word)), letters[above:]) {
				return
			}
			letters = letters[:above]
		}
	}
}
