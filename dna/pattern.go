package dna

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/internal/seqsieve"
	"github.com/fuzzy/fuzzy/kernels/pieces"
)

// MaxPatternLength is the most letters in a pattern of [Database.Locate].
const MaxPatternLength = 1 << 16

// iupac lists the codes in the order of their sets of bases, as the bits ACGT.
const (
	iupac      = "-ACMGRSVTWYHKDBN"
	iupacBases = "- A C AC G AG CG ACG T AT CT ACT GT AGT CGT ACGT"
)

// classes say what each letter of a pattern matches.
type classes struct {
	of      [256]string
	matches [256][4]uint64 // the same, as bit sets
	choices float64        // how many letters a text has, about equally often
}

func newClasses(alphabet Alphabet) *classes {
	c := &classes{choices: 16}
	if alphabet == Protein {
		for letter := byte('!'); letter <= '~'; letter++ {
			c.of[letter] = string(letter)
		}
	} else {
		c.choices = 4
		for i, bases := range strings.Fields(iupacBases)[1:] {
			c.of[iupac[i+1]] = bases
		}
	}
	for letter, class := range &c.of {
		for _, member := range []byte(class) {
			c.matches[letter][member/64] |= 1 << (member % 64)
		}
	}
	return c
}

func (c *classes) class(letter byte) string { return c.of[letter] }

// check refuses letters that match nothing.
func (c *classes) check(what, letters string) error {
	for _, letter := range letters {
		if letter > '~' || c.of[letter] == "" {
			return fmt.Errorf("%s holds %q, which is no IUPAC code", what, letter)
		}
	}
	return nil
}

// mismatches compares a pattern with the start of text, and stops above limit.
func (c *classes) mismatches(pattern, text string, limit int) (count int) {
	text = text[:len(pattern)]
	for i := 0; i < len(pattern) && count <= limit; i++ {
		count += int(^c.matches[pattern[i]][text[i]/64] >> (text[i] % 64) & 1)
	}
	return count
}

// bits returns how much a match of a letter tells.
func (c *classes) bits(letter byte) float64 { return math.Log2(c.choices / float64(len(c.of[letter]))) }

// A probe is a pattern on one strand.
type probe struct {
	own     string // along its own strand
	forward string // as it reads on the plus strand
	minus   bool
	pieces  [][]pieces.Letter // nil if they would occur too often to help
	filter  pieces.Filter
}

// enoughBits makes a piece so rare that more letters would only cost time.
const enoughBits = 18

func (l *locator) newProbe(pattern string, minus bool) probe {
	p := probe{own: pattern, forward: pattern, minus: minus}
	if minus {
		p.forward = seqsieve.View(seqsieve.AppendReverseComplement(nil, pattern))
	}
	if l.Edits >= len(pattern) {
		return p
	}
	lengths, chance := l.cut(p.forward)
	if !l.Hamming && chance*float64(len(pattern)+2*l.Edits+32) > 2 {
		return p
	}
	offset := 0
	for _, length := range lengths {
		piece := make([]pieces.Letter, length)
		for i := range piece {
			class := l.classes.of[p.forward[offset]]
			if !slices.Contains(l.layout.Classes, class) {
				l.layout.Classes = append(l.layout.Classes, class)
			}
			piece[i] = pieces.Letter{Offset: offset, Class: slices.Index(l.layout.Classes, class)}
			offset++
		}
		p.pieces = append(p.pieces, piece)
	}
	l.layout.Reach = max(l.layout.Reach, offset)
	return p
}

// cut divides the start of a pattern into one more piece than there are edits,
// all about as rare, and returns the chance that one occurs at some position.
func (l *locator) cut(pattern string) (lengths []int, chance float64) {
	left := 0.0
	for _, letter := range []byte(pattern) {
		left += l.classes.bits(letter)
	}
	for wanted := l.Edits + 1; wanted > 0; wanted-- {
		share, length, bits := min(left/float64(wanted), enoughBits), 0, 0.0
		for length == 0 || length <= len(pattern)-wanted && bits+l.classes.bits(pattern[length])/2 <= share {
			bits += l.classes.bits(pattern[length])
			length++
		}
		lengths, chance = append(lengths, length), chance+math.Exp2(-bits)
		pattern, left = pattern[length:], left-bits
	}
	return lengths, chance
}
