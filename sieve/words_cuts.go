package sieve

import (
	"slices"
	"sort"

	"github.com/fuzzy/fuzzy/internal/wordstore"
)

// Any segments will do for exactness, but even ones waste time where words end
// alike, as in "-ation", or start alike, as addresses do. fitSegments moves the
// cuts to where a sample of a group's words shares the fewest segments.
func fitSegments(segments []wordSegment, words *wordstore.Words, members []int32) {
	s := sampleFor(segments, words, members)
	if s == nil {
		return
	}
	s.balance(segments)
	for step := int32(max(1, s.length/(2*len(segments)))); step > 0; {
		moved := false
		for k := range s.edits {
			moved = s.moveCut(segments, k, step) || moved
		}
		if !moved {
			step /= 2
		}
	}
}

type cutSample struct {
	text          wordText
	prefixes      []uint64 // of each word in turn
	length, edits int
	known         map[[2]int32]int // results of pairs
}

// sampleFor returns nil if there are no cuts, or too few words to judge them by.
func sampleFor(segments []wordSegment, words *wordstore.Words, members []int32) *cutSample {
	const leastSample, mostSample, mostLetters = 64, 512, 1 << 18
	length := int(segments[len(segments)-1].end)
	size := min(len(members)/8, mostSample, mostLetters/length)
	if len(segments) == 1 || size < leastSample {
		return nil
	}
	s := &cutSample{text: wordText{words: words}, length: length, edits: len(segments) - 1, known: map[[2]int32]int{}}
	for i := range size {
		s.text.reset(words.Text(members[scatter(i, len(members))]))
		s.text.hash()
		s.prefixes = append(s.prefixes, s.text.prefixes[:length+1]...)
	}
	return s
}

// scatter returns the i-th of a sample below n. Neighbours in a sorted list are
// alike, so an even stride would find too few pairs.
func scatter(i, n int) int { return int(uint64(i) * 2654435761 % uint64(n)) }

// balance cuts long words afresh if most share a segment, as no small move would
// get a cut out of the part that they have in common. It finds the fewest pairs
// that every segment can be held to.
func (s *cutSample) balance(segments []wordSegment) {
	worst := 0
	for _, segment := range segments {
		worst = max(worst, s.pairs(segment.start, segment.end))
	}
	if all := s.pairs(0, 0); s.length <= longestInSlot || worst < all/16 {
		return
	}
	trial := slices.Clone(segments)
	for most := 16; most < worst/2; most *= 2 {
		if s.cutSharing(trial, most) {
			copy(segments, trial)
			return
		}
	}
}

// cutSharing makes each segment but the last as short as it can be with at most
// so many pairs, and reports whether that leaves enough for the last.
func (s *cutSample) cutSharing(segments []wordSegment, most int) bool {
	start := int32(0)
	for k := range s.edits {
		room := s.length - int(start) - (s.edits - k)
		extra := sort.Search(room, func(extra int) bool { return s.pairs(start, start+1+int32(extra)) <= most })
		if extra == room {
			return false
		}
		start += 1 + int32(extra)
		segments[k].end, segments[k+1].start = start, start
	}
	return s.pairs(start, int32(s.length)) <= most
}

// moveCut moves the end of segment k by step either way, if that clearly pays.
func (s *cutSample) moveCut(segments []wordSegment, k int, step int32) (moved bool) {
	left, right := &segments[k], &segments[k+1]
	cost := func(cut int32) int { return s.cost(k, left.start, cut) + s.cost(k+1, cut, right.end) }
	for _, cut := range [2]int32{left.end - step, left.end + step} {
		if left.start < cut && cut < right.end && cost(cut) < cost(left.end)*15/16 {
			left.end, right.start = cut, cut
			return true
		}
	}
	return false
}

// cost is the words that a query meets through segment k: those that share a
// window, times the windows, of which the middle segments have the most.
func (s *cutSample) cost(k int, start, end int32) int {
	// A few pairs are chance, and must not move a cut.
	return (s.pairs(start, end) + 8) * (2*k + 1) * (2*(s.edits-k) + 1)
}

// pairs returns how many share the letters from start up to end.
func (s *cutSample) pairs(start, end int32) int {
	pairs, known := s.known[[2]int32{start, end}]
	if !known {
		const countBits = 13
		var counts [1 << countBits]uint16
		for at, power := 0, s.text.powers[end-start]; at < len(s.prefixes); at += s.length + 1 {
			count := &counts[mixHash(s.prefixes[at+int(end)]-s.prefixes[at+int(start)]*power)>>(64-countBits)]
			pairs += int(*count)
			*count++
		}
		s.known[[2]int32{start, end}] = pairs
	}
	return pairs
}
