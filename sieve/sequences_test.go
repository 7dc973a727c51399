package sieve_test

import (
	"fmt"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/search/searchtest"
	"github.com/fuzzy/fuzzy/sieve"
)

func TestSequencesConform(t *testing.T) {
	made := corpora.NewSequencer(1)
	var reads []string
	for _, read := range made.Reads(made.Species(12, 70, 0.1), 130, 0, 0.02) {
		reads = append(reads, read.Letters)
	}
	for _, method := range []sieve.Sequences{{BothStrands: true, Overhang: 2, Identity: 0.9}, {Global: true}, {Hamming: true}} {
		t.Run(fmt.Sprintf("%+v", method), func(t *testing.T) { searchtest.Run(t, method, method.Measure(), reads[8:], reads[:8]) })
	}
}
