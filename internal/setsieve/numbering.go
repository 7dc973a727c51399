package setsieve

import "iter"

// A Numbering numbers members from 0 in the order in which they are first met.
// It belongs to one goroutine.
type Numbering struct{ coder *coder }

// A Run is so many consecutive numbers.
type Run struct{ First, Len uint32 }

// NewNumbering returns a numbering that need not grow for so many members.
func NewNumbering(likelyMembers int) Numbering {
	return Numbering{newCoder(new(stock), 0, likelyMembers)}
}

// Add appends the numbers of members to dst, in their order.
func (n Numbering) Add(dst []Run, members []uint64) ([]Run, error) {
	err := n.coder.add(members)
	runs := &n.coder.runs
	for piece := range runs.pieces(runs.end - runs.start) {
		for _, run := range piece {
			dst = append(dst, Run{uint32(run >> 32), uint32(run)})
		}
	}
	runs.drop(runs.end - runs.start)
	return dst, err
}

// Numbers yields those of runs.
func Numbers(runs []Run) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, run := range runs {
			for i := range run.Len {
				if !yield(int(run.First + i)) {
					return
				}
			}
		}
	}
}
