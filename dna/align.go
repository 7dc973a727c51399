package dna

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// An Alignment lays a part of a query along a part of a target, as runs of
// matches (=), substitutions (X), letters that only the query has (I) and
// letters that only the target has (D). Gaps are as far left as they go.
type Alignment = edit.Alignment

// An Aligner aligns pairs of any length, in memory linear in that length. The
// zero value aligns DNA whole against whole. It belongs to one goroutine, and
// reuses its buffers.
type Aligner struct {
	Alphabet Alphabet
	Infix    bool // align the whole query with the closest part of the target

	aligner       edit.Aligner[byte]
	query, target []byte
}

func (a *Aligner) prepare(query, target string) edit.Options {
	a.query, a.target = a.Alphabet.normalized(a.query, query), a.Alphabet.normalized(a.target, target)
	if a.Infix {
		return edit.Options{Mode: edit.Infix}
	}
	return edit.Options{}
}

// Edits returns the fewest edits that align query with target.
func (a *Aligner) Edits(query, target string) int {
	options := a.prepare(query, target)
	return a.aligner.Distance(a.query, a.target, math.MaxInt, options)
}

// Align returns an alignment with the fewest edits. Its runs are valid until
// the next call.
func (a *Aligner) Align(query, target string) Alignment {
	options := a.prepare(query, target)
	found, _ := a.aligner.Align(a.query, a.target, math.MaxInt, options)
	return found
}
