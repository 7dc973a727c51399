// Package edit measures and aligns one pair of strings.
//
// Every distance takes a limit, which may be [math.MaxInt]. The result is exact
// if it is at most the limit, and otherwise some value above the limit.
package edit

import "sync"

// A Code is an element of a sequence: a byte, a code point or the number of a
// token, which is never negative.
type Code interface{ byte | rune }

type metric uint8

const (
	levenshtein metric = iota
	osa
	indel
)

// Levenshtein counts insertions, deletions and substitutions of code points.
func Levenshtein(a, b string, limit int) int { return ofStrings(levenshtein, a, b, limit) }

// OSA is like [Levenshtein], but also counts a swap of neighbours as one edit.
func OSA(a, b string, limit int) int { return ofStrings(osa, a, b, limit) }

// Indel counts insertions and deletions of code points.
func Indel(a, b string, limit int) int { return ofStrings(indel, a, b, limit) }

// LevenshteinCodes is [Levenshtein] for sequences of codes.
func LevenshteinCodes[C Code](a, b []C, limit int) int { return ofCodes(levenshtein, a, b, limit) }

// OSACodes is [OSA] for sequences of codes.
func OSACodes[C Code](a, b []C, limit int) int { return ofCodes(osa, a, b, limit) }

// IndelCodes is [Indel] for sequences of codes.
func IndelCodes[C Code](a, b []C, limit int) int { return ofCodes(indel, a, b, limit) }

var patterns = sync.Pool{New: func() any { return new(Pattern) }}

func ofStrings(m metric, a, b string, limit int) int {
	p := patterns.Get().(*Pattern)
	defer patterns.Put(p)
	p.Reset(a)
	return p.distance(m, b, limit)
}

func ofCodes[C Code](m metric, a, b []C, limit int) int {
	p := patterns.Get().(*Pattern)
	defer patterns.Put(p)
	p.forget()
	for _, c := range a {
		p.letters = append(p.letters, rune(c))
	}
	p.prepare()
	p.text = p.text[:0]
	for _, c := range b {
		p.text = append(p.text, rune(c))
	}
	return p.measure(m, limit)
}
