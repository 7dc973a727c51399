// Package seqsieve finds the sequences that hold a query within some edits.
//
// Cut a query into disjoint seeds. An edit spoils at most one of them, so each
// seed that a target lacks proves one edit. Counting the seeds that targets
// have thus bounds every target's distance from below. Targets are verified in
// order of that bound, until it passes the best distance found. No hit is lost:
// where seeds cannot prove enough, every target is verified.
//
// Short targets are counted as wholes. Long ones are counted by bands of
// diagonals, as the seeds of one alignment lie on nearly the same diagonal.
//
// Wu and Manber, "Fast text searching allowing errors", 1992. Rasmussen, Stoye
// and Myers, "Efficient q-gram filters for finding all ε-matches over a given
// length", 2006.
package seqsieve

import (
	"slices"
	"unsafe"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/search"
)

// A Set holds sequences end to end. The zero value is empty. The letters of a
// saved set are not checked on loading: read only what [Set.Check] has passed.
type Set struct {
	text  []byte
	ends  []int
	guard search.Guard
}

// NewSet returns a copy of sequences.
func NewSet(sequences []string) *Set {
	s, letters := &Set{ends: make([]int, 0, len(sequences))}, 0
	for _, sequence := range sequences {
		letters += len(sequence)
	}
	s.Grow(letters)
	for _, sequence := range sequences {
		s.Add(sequence)
	}
	return s
}

// Grow makes room for so many more letters.
func (s *Set) Grow(letters int) {
	if letters > cap(s.text)-len(s.text) {
		s.text = append(pages.Make[byte](max(len(s.text)+letters, cap(s.text)*3/2))[:0], s.text...)
	}
}

// Add appends a sequence.
func (s *Set) Add(sequence string) { copy(s.Extend(len(sequence)), sequence) }

// Extend appends a sequence of some length, which the caller fills at once.
func (s *Set) Extend(length int) []byte {
	s.Grow(length)
	s.text = s.text[:len(s.text)+length]
	s.ends = append(s.ends, len(s.text))
	return s.text[len(s.text)-length:]
}

// Len returns the number of sequences.
func (s *Set) Len() int { return len(s.ends) }

// Text returns all letters.
func (s *Set) Text() string { return View(s.text) }

// Bounds returns where sequence i starts and ends in the text.
func (s *Set) Bounds(i int) (start, end int) {
	if i > 0 {
		start = s.ends[i-1]
	}
	return start, s.ends[i]
}

// At returns sequence i.
func (s *Set) At(i int) string {
	start, end := s.Bounds(i)
	return View(s.text[start:end])
}

// All returns the sequences, which share the set's memory.
func (s *Set) All() []string {
	all := make([]string, s.Len())
	for i := range all {
		all[i] = s.At(i)
	}
	return all
}

// Holding returns the first sequence that ends after a position in the text.
func (s *Set) Holding(position int) int {
	i, _ := slices.BinarySearch(s.ends, position+1)
	return i
}

// Check returns any damage to letters, which are part of the set's text.
func (s *Set) Check(letters string) error { return search.Check(s.guard, Bytes(letters)) }

// Guard returns that of the file which the set was loaded from.
func (s *Set) Guard() search.Guard { return s.guard }

// Sections implements [search.Flat].
func (s *Set) Sections(sections *search.Sections) {
	search.LazySection(sections, &s.text, &s.guard)
	search.Section(sections, &s.ends)
}

// View returns b as a string, which is valid until b changes.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns the memory of s, which must not be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
