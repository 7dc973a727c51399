// Package biogo turns the sequences of github.com/biogo/biogo into those that
// package dna takes. It is apart so that other programs need not link biogo.
package biogo

import (
	"strings"

	"github.com/biogo/biogo/seq"

	"github.com/fuzzy/fuzzy/dna"
)

// Sequence returns the name, description and letters of s.
func Sequence(s seq.Sequence) dna.Sequence {
	letters := make([]byte, 0, s.Len())
	for i := s.Start(); i < s.End(); i++ {
		letters = append(letters, byte(s.At(i).L))
	}
	return dna.Sequence{Title: strings.TrimSpace(s.Name() + " " + s.Description()), Letters: string(letters)}
}

// Sequences is [Sequence] for each of a list.
func Sequences[S seq.Sequence](list []S) []dna.Sequence {
	all := make([]dna.Sequence, len(list))
	for i, s := range list {
		all[i] = Sequence(s)
	}
	return all
}
