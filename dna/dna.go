// Package dna searches, clusters, locates and aligns DNA and protein sequences
// by edit distance. Its answers are exact: no hit within the limit is lost.
//
//   - A [Searcher] finds the targets in a [Database] that hold a query.
//   - A [Pool] of reads is grouped into clusters.
//   - [Database.Locate] finds every place of short patterns in a genome.
//   - An [Aligner] aligns one pair.
//
// Letter case is ignored. In DNA, U is T and the minus strand complements IUPAC
// codes. Except in Locate, a letter matches only itself: N is no wildcard.
// Positions count from 0, and ends are exclusive.
package dna

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/seqsieve"
	"github.com/fuzzy/fuzzy/kernels/letters"
	"github.com/fuzzy/fuzzy/kernels/stripe"
)

// A Sequence is a title and letters, as package corpora reads them from FASTA
// and FASTQ. Package dna/biogo makes one of biogo's sequences.
type Sequence = corpora.Sequence

// MaxLength is the most letters in one sequence.
const MaxLength = stripe.MaxLetters

func checkLength(s Sequence) error {
	if len(s.Letters) > MaxLength {
		return fmt.Errorf("%q has %d letters; the limit is %d", s.ID(), len(s.Letters), MaxLength)
	}
	return nil
}

// An Alphabet says what letters mean.
type Alphabet uint8

// The alphabets. A protein has one strand, and its U is no T.
const (
	DNA Alphabet = iota
	Protein
)

// String returns "DNA" or "protein".
func (a Alphabet) String() string {
	if a == Protein {
		return "protein"
	}
	return "DNA"
}

// Normalize returns letters as they are compared: in upper case and, in DNA,
// with T for U.
func (a Alphabet) Normalize(letters string) string {
	return seqsieve.View(a.normalized(nil, letters))
}

// normalized is Normalize into the memory of buffer.
func (a Alphabet) normalized(buffer []byte, s string) []byte {
	buffer = slices.Grow(buffer[:0], len(s))[:len(s)]
	letters.Upper(buffer, s, a == DNA)
	return buffer
}

// ReverseComplement returns the minus strand of DNA, normalized.
func ReverseComplement(letters string) string {
	return seqsieve.View(seqsieve.AppendReverseComplement(nil, DNA.Normalize(letters)))
}

// Strands says whether a query also matches by its reverse complement. The zero
// value is both strands, except in clustering. A protein has only one.
type Strands uint8

// The choices of strands.
const (
	PlusStrand Strands = iota + 1
	BothStrands
)

// both reports whether the minus strand counts, given the usual choice.
func (s Strands) both(usual Strands, alphabet Alphabet) bool {
	return cmp.Or(s, usual) == BothStrands && alphabet == DNA
}

// A Limit says how far a match may be from a query. The zero value is an
// identity of 0.97.
type Limit struct {
	kind     limitKind
	identity float64
	edits    int
}

type limitKind uint8

const (
	byDefault limitKind = iota
	byIdentity
	byEdits
)

// Identity asks that 1 - edits/len(query) be at least least, which is above 0
// and at most 1. The comparison is exact: 19 of 20 meets 0.95.
func Identity(least float64) Limit { return Limit{kind: byIdentity, identity: least} }

// Edits allows so many insertions, deletions and substitutions.
func Edits(most int) Limit { return Limit{kind: byEdits, edits: most} }

// resolve returns the least identity, or 0, and the most edits.
func (l Limit) resolve() (identity float64, edits int, err error) {
	switch {
	case l.kind == byDefault:
		return 0.97, seqsieve.Unlimited, nil
	case l.kind == byEdits && l.edits < 0:
		return 0, 0, fmt.Errorf("the limit of %d edits is negative", l.edits)
	case l.kind == byEdits:
		return 0, min(l.edits, seqsieve.Unlimited), nil
	case !(0 < l.identity && l.identity <= 1):
		return 0, 0, fmt.Errorf("the identity is %v; it must be above 0 and at most 1, such as 0.97", l.identity)
	}
	return l.identity, seqsieve.Unlimited, nil
}

var errOverhang = errors.New("the overhang must not be negative")

// Annotation returns the value of a field such as ";sample=gut" anywhere in a
// title. The value ends at a semicolon or at white space.
func Annotation(title, name string) (value string, ok bool) {
	for field := range strings.SplitSeq(title, ";") {
		if rest, named := strings.CutPrefix(field, name); named && strings.HasPrefix(rest, "=") {
			return Sequence{Title: rest[1:]}.ID(), true
		}
	}
	return "", false
}

// Abundance returns how many reads a title's ";size=" stands for, or 1 if it has none.
func Abundance(title string) (int, error) {
	value, ok := Annotation(title, "size")
	if !ok {
		return 1, nil
	}
	size, err := strconv.ParseUint(value, 10, 40)
	if err != nil || size == 0 {
		return 0, fmt.Errorf("the size in %q is not a whole number from 1 to 2^40", title)
	}
	return int(size), nil
}

// withSize returns an id with the given size in place of any that it has.
func withSize(id string, size int) string {
	fields := slices.DeleteFunc(strings.Split(strings.TrimSuffix(id, ";"), ";"), func(field string) bool {
		return strings.HasPrefix(field, "size=")
	})
	return strings.Join(fields, ";") + ";size=" + strconv.Itoa(size)
}
