package reference

import "slices"

// A Fit says how a query may lie against a target.
type Fit struct {
	Global             bool // the whole target must be covered
	HangStart, HangEnd int  // letters of the query that may hang past each end for free
	// Matches compares a letter of the query with one of the target. If it is
	// nil, a letter matches itself.
	Matches func(query, target byte) bool
}

// Ends returns the fewest edits with which the whole query ends at each
// position of the target, from 0 to its length.
func (f Fit) Ends(query, target string) []int {
	column, ends := make([]int, len(query)+1), make([]int, len(target)+1)
	for i := range column {
		column[i] = max(0, i-f.HangStart)
	}
	ends[0] = column[len(query)]
	for j := range len(target) {
		diagonal := column[0]
		if f.Global {
			column[0]++
		}
		for i := range len(query) {
			if f.Matches == nil && query[i] != target[j] || f.Matches != nil && !f.Matches(query[i], target[j]) {
				diagonal++
			}
			diagonal, column[i+1] = column[i+1], min(diagonal, column[i]+1, column[i+1]+1)
		}
		ends[j+1] = column[len(query)]
	}
	for _, edits := range column[max(0, len(query)-f.HangEnd):] {
		ends[len(target)] = min(ends[len(target)], edits)
	}
	return ends
}

// Edits returns the fewest edits with which the whole query fits the target.
func (f Fit) Edits(query, target string) int {
	ends := f.Ends(query, target)
	if f.Global {
		return ends[len(target)]
	}
	return slices.Min(ends)
}
