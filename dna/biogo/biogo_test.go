package biogo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq/linear"

	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/dna/biogo"
)

func ExampleSequence() {
	read := biogo.Sequence(linear.NewSeq("read1", []alphabet.Letter("gattaca"), alphabet.DNA))
	var aligner dna.Aligner
	fmt.Println(read.ID(), aligner.Edits(read.Letters, "GATTCA"))
	// Output: read1 1
}

func TestComplementsAreBiogos(t *testing.T) {
	const codes = "ACMGRSVTWYHKDBNX-"
	s := linear.NewSeq("codes", []alphabet.Letter(codes), alphabet.DNAredundant)
	s.RevComp()
	s.Offset, s.Desc = 5, "turned around"
	got := biogo.Sequences([]*linear.Seq{s})[0]
	if got.Title != "codes turned around" || got.Letters != dna.ReverseComplement(strings.ToLower(codes)) {
		t.Errorf("got %+v", got)
	}
}
