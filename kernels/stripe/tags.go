// A few edits need no table, only how far each diagonal gets at each cost: five
// cells in all for two edits. A cell is a mask of the tag's letters that are
// still ahead. An edit shifts it, the best of several is their intersection, and
// passing over matches keeps the bits from the first mismatch on.
//
// Landau and Vishkin, "Fast parallel and serial approximate string matching", 1989.

package stripe

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
)

const (
	// TagLetters is how many letters a tag holds. They are codes from 0 to 3: the
	// low bit of letter i is bit i of the tag, and its high bit is bit 16+i.
	TagLetters = 16
	// TagLanes is how many tags cost as much as one.
	TagLanes = 32
)

// A TagQuery asks which tags, whole against whole, are within Limit edits.
type TagQuery struct {
	Low, High uint64 // bit i is that of the query's letter i
	Length    int    // of the query
	TagLength int    // the letters of a tag that count
	Limit     int    // at most 16
	Hamming   bool   // substitutions only
}

// A TagSifter answers such queries. The zero value is ready. It belongs to one
// goroutine, and reuses its buffers.
type TagSifter struct {
	steps []tagStep
	cells []tagCell // the first has all letters ahead, and step i makes cell i+1
	lanes [32]uint32
}

// A tagStep makes a cell from three of one edit less.
type tagStep struct {
	low, high, past         uint32 // the query along the diagonal, and where it has ended
	straight, above, before uint32
}

type tagCell [TagLanes]uint32

// Sift appends the positions of the tags that answer q. Unless tags has room for
// [TagLanes] more, it is copied.
func (s *TagSifter) Sift(near []int32, q TagQuery, tags []uint32) []int32 {
	return s.sift(kernels.Active() >= kernels.AVX2, near, q, tags)
}

func (s *TagSifter) sift(vectors bool, near []int32, q TagQuery, tags []uint32) []int32 {
	if !s.plan(q) {
		return near
	}
	if len(s.cells) <= len(s.steps) {
		s.cells = make([]tagCell, len(s.steps)+1)
		for lane := range s.cells[0] {
			s.cells[0][lane] = ^uint32(0)
		}
	}
	const twice = 1<<16 + 1
	columns := uint32(1)<<q.TagLength - 1
	tags = slices.Grow(tags, TagLanes)
	for first := 0; first < len(tags); first += len(s.lanes) * TagLanes {
		batches := s.lanes[:min(len(s.lanes), (len(tags)-first+TagLanes-1)/TagLanes)]
		if vectors {
			siftTagsAVX2(batches, &s.steps[0].low, len(s.steps), &s.cells[0][0], &tags[first], columns*twice)
		} else {
			s.siftPortably(batches, tags[first:], columns)
		}
		for i, lanes := range batches {
			for ; lanes != 0; lanes &= lanes - 1 {
				if at := first + i*TagLanes + bits.TrailingZeros32(lanes); at < len(tags) {
					near = append(near, int32(at))
				}
			}
		}
	}
	return near
}

// plan lists the cells that a path within the limit can use, and reports whether
// there are any. On diagonal k, letter i of the tag meets letter i+k of the query.
func (s *TagSifter) plan(q TagQuery) bool {
	end, stray := q.Length-q.TagLength, q.Limit
	if q.Hamming {
		stray = 0
	}
	if q.Limit < 0 || max(end, -end) > stray {
		return false
	}
	s.steps = s.steps[:0]
	lo, hi := 0, -1
	for edits := range q.Limit + 1 {
		lastLo, lastHi, made := lo, hi, len(s.steps)
		source := func(k int) uint32 {
			if k < lastLo || k > lastHi {
				return 0
			}
			return uint32(made - (lastHi - k))
		}
		lo, hi = max(-edits, -stray, end-(q.Limit-edits)), min(edits, stray, end+(q.Limit-edits))
		for k := lo; k <= hi; k++ {
			s.steps = append(s.steps, tagStep{
				uint32(bits.RotateLeft64(q.Low, -k)), uint32(bits.RotateLeft64(q.High, -k)), ^uint32(0) << max(0, q.Length-k),
				source(k), source(k + 1), source(k - 1),
			})
		}
	}
	return true
}

func (s *TagSifter) siftPortably(batches, tags []uint32, columns uint32) {
	clear(batches)
	for at, tag := range tags[:min(len(tags), len(batches)*TagLanes)] {
		var ahead uint32
		for i := range s.steps {
			step := &s.steps[i]
			differs := (tag ^ step.low) | (tag>>TagLetters ^ step.high) | step.past
			differs &= s.cells[step.straight][1] & s.cells[step.above][1] & s.cells[step.before][0]
			ahead = differs | -differs
			s.cells[i+1][0], s.cells[i+1][1] = ahead, ahead<<1
		}
		if ahead&columns == 0 {
			batches[at/TagLanes] |= 1 << (at % TagLanes)
		}
	}
}
