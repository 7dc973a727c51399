package metrics

import (
	"math"
	"sync"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// An Edit is a distance that counts the edits which turn one string into
// another. It is a [search.Measure] of strings. Goroutines may share it.
type Edit uint8

// The edit distances. All are symmetric.
const (
	// Levenshtein counts insertions, deletions and substitutions.
	Levenshtein Edit = iota
	// OSA, optimal string alignment, also counts a swap of two neighbours as
	// one edit, but edits no letter twice: from "ca" to "abc" is 3. It is no
	// metric, though every index serves it.
	OSA
	// Damerau is OSA without that restriction: from "ca" to "abc" is 2.
	Damerau
	// Indel counts insertions and deletions, so a substitution costs 2.
	Indel
	// Hamming counts substitutions. Strings of different lengths are
	// [Infinite] apart, and never match.
	Hamming
	// LCS counts the letters of the longer string that are not in a longest
	// common subsequence.
	LCS
)

// Infinite is the distance between two strings that no edits connect.
const Infinite = math.MaxInt

var editNames = []string{"levenshtein", "osa", "damerau", "indel", "hamming", "lcs"}

// String returns the name that [ParseEdit] reads, such as "osa".
func (e Edit) String() string { return nameOf("metric", editNames, uint8(e)) }

// ParseEdit returns the distance named levenshtein, osa, damerau, indel,
// hamming or lcs.
func ParseEdit(name string) (Edit, error) {
	value, err := parseName("metric", editNames, name)
	return Edit(value), err
}

// Distance returns the least number of edits that turn a into b.
func (e Edit) Distance(a, b string) int { return e.upTo(a, b, Infinite) }

// Within returns the distance and true if it is at most limit, and otherwise 0
// and false. The lower the limit, the less time it takes.
func (e Edit) Within(a, b string, limit int) (distance int, ok bool) {
	return within(e.upTo(a, b, max(limit, 0)), limit)
}

func within(distance, limit int) (int, bool) {
	if distance > limit || distance == Infinite {
		return 0, false
	}
	return distance, true
}

var editQueries = sync.Pool{New: func() any { return new(EditQuery) }}

// upTo is exact up to limit, and otherwise returns some greater value.
func (e Edit) upTo(a, b string, limit int) int {
	switch e {
	case Levenshtein:
		return edit.Levenshtein(a, b, limit)
	case OSA:
		return edit.OSA(a, b, limit)
	case Indel:
		return edit.Indel(a, b, limit)
	case Hamming:
		return hammingLetters(a, b, limit)
	case LCS:
		return lcsFromIndel(edit.CountLetters(a), edit.CountLetters(b), limit, func(limit int) int { return edit.Indel(a, b, limit) })
	}
	q := editQueries.Get().(*EditQuery)
	q.edit = e
	q.Reset(a)
	distance := q.upTo(b, limit)
	editQueries.Put(q)
	return distance
}

// CommonLength returns the length of a longest common subsequence of a and b.
func CommonLength(a, b string) int {
	return (edit.CountLetters(a) + edit.CountLetters(b) - Indel.Distance(a, b)) / 2
}

// lcsFromIndel returns the LCS distance, up to limit, of sequences of lengths a and b.
func lcsFromIndel(a, b, limit int, indel func(limit int) int) int {
	gap := max(a-b, b-a)
	if gap > limit {
		return gap
	}
	return (min(indel(2*min(limit, a+b)-gap), a+b) + gap + 1) / 2
}

// An EditQuery is a string prepared for comparison with many others. It
// belongs to one goroutine.
type EditQuery struct {
	edit    Edit
	text    string
	pattern edit.Pattern
	letters []rune
	damerau damerau
}

// Prepare does the work that depends on the query alone.
func (e Edit) Prepare(query string) *EditQuery {
	q := &EditQuery{edit: e}
	q.Reset(query)
	return q
}

// Reset prepares another query, reusing the buffers.
func (q *EditQuery) Reset(query string) {
	q.text = query
	q.pattern.Reset(query)
}

// Distance is [Edit.Distance] from the query to text.
func (q *EditQuery) Distance(text string) int { return q.upTo(text, Infinite) }

// Within is [Edit.Within] from the query to text.
func (q *EditQuery) Within(text string, limit int) (distance int, ok bool) {
	return within(q.upTo(text, max(limit, 0)), limit)
}

func (q *EditQuery) upTo(text string, limit int) int {
	switch q.edit {
	case Levenshtein:
		return q.pattern.Levenshtein(text, limit)
	case OSA:
		return q.pattern.OSA(text, limit)
	case Damerau:
		q.letters = edit.AppendLetters(q.letters[:0], text)
		return q.damerau.distance(&q.pattern, q.letters, limit)
	case Indel:
		return q.pattern.Indel(text, limit)
	case Hamming:
		return hammingLetters(q.text, text, limit)
	case LCS:
		return lcsFromIndel(q.pattern.Len(), edit.CountLetters(text), limit, func(limit int) int { return q.pattern.Indel(text, limit) })
	}
	panic("metrics: unknown " + q.edit.String())
}
