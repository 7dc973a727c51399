package sieve

import "github.com/fuzzy/fuzzy/internal/wordstore"

// Any segments will do for exactness, but even ones waste time where words end
// alike, as in "-ation", or start alike, as addresses do. fitSegments moves the
// cuts to where a sample of a group's words shares the fewest segments.
func fitSegments(segments []wordSegment, words *wordstore.Words, members []int32) {
	const leastSample, mostSample, mostLetters = 64, 512, 1 << 18
	length := int(segments[len(segments)-1].end)
	size := min(len(members)/8, mostSample, mostLetters/length)
	if len(segments) == 1 || size < leastSample {
		return
	}
	s := cutSample{text: wordText{words: words}, length: length, edits: len(segments) - 1}
	for i := range size {
		// Neighbours in a sorted list are alike, so an even stride would find too few pairs.
		s.text.reset(words.Text(members[(uint64(i)*2654435761)%uint64(len(members))]))
		s.text.hash()
		s.prefixes = append(s.prefixes, s.text.prefixes[:length+1]...)
	}
	for step := int32(max(1, length/(2*len(segments)))); step > 0; {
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
	pairs         map[[2]int32]int // that share the letters from one place up to another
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
	pairs, known := s.pairs[[2]int32{start, end}]
	if !known {
		const countBits = 13
		var counts [1 << countBits]uint16
		for at, power := 0, s.text.powers[end-start]; at < len(s.prefixes); at += s.length + 1 {
			count := &counts[mixHash(s.prefixes[at+int(end)]-s.prefixes[at+int(start)]*power)>>(64-countBits)]
			pairs += int(*count)
			*count++
		}
		if s.pairs == nil {
			s.pairs = map[[2]int32]int{}
		}
		s.pairs[[2]int32{start, end}] = pairs
	}
	// A few pairs are chance, and must not move a cut.
	return (pairs + 8) * (2*k + 1) * (2*(s.edits-k) + 1)
}
