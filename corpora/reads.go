package corpora

import (
	"fmt"
	"math/rand/v2"
)

// A Sequencer makes up DNA and reads of it, for examples and tests. The same
// seed and calls give the same letters on every machine.
type Sequencer struct{ random *rand.Rand }

// NewSequencer returns a sequencer, which belongs to one goroutine.
func NewSequencer(seed uint64) *Sequencer {
	return &Sequencer{rand.New(rand.NewPCG(seed, 0x646e61))}
}

const plainBases = "ACGT"

// Bases returns so many random bases.
func (s *Sequencer) Bases(length int) string {
	bases := make([]byte, length)
	for i := range bases {
		bases[i] = plainBases[s.random.IntN(4)]
	}
	return string(bases)
}

// Mutate returns letters with an edit at about the given share of its
// positions. Half of the edits are substitutions, and the rest are insertions
// and deletions alike.
func (s *Sequencer) Mutate(letters string, rate float64) string {
	mutant := make([]byte, 0, len(letters)+len(letters)/8)
	for _, letter := range []byte(letters) {
		if s.random.Float64() >= rate {
			mutant = append(mutant, letter)
			continue
		}
		other := plainBases[s.random.IntN(4)]
		switch s.random.IntN(4) {
		case 0:
			mutant = append(mutant, other, letter)
		case 1:
		default:
			for other == letter {
				other = plainBases[s.random.IntN(4)]
			}
			mutant = append(mutant, other)
		}
	}
	return string(mutant)
}

// Species returns so many relatives, titled species1 and on, as a marker gene
// has: each differs from a random earlier one at the given rate.
func (s *Sequencer) Species(count, length int, rate float64) []Sequence {
	species := make([]Sequence, count)
	for i := range species {
		species[i].Title = fmt.Sprint("species", i+1)
		if i == 0 {
			species[i].Letters = s.Bases(length)
		} else {
			species[i].Letters = s.Mutate(species[s.random.IntN(i)].Letters, rate)
		}
	}
	return species
}

// Reads returns so many reads from the plus strands of sources, of which there
// is at least one, with errors at the given rate. Each covers length letters at
// a random place, or its whole source if length is 0 or the source is shorter.
// A title is read1 and on, then a space and the source's id.
func (s *Sequencer) Reads(sources []Sequence, count, length int, rate float64) []Sequence {
	reads := make([]Sequence, count)
	for i := range reads {
		source := sources[s.random.IntN(len(sources))]
		letters := source.Letters
		if 0 < length && length < len(letters) {
			letters = letters[s.random.IntN(len(letters)-length+1):][:length]
		}
		reads[i] = Sequence{Title: fmt.Sprint("read", i+1, " ", source.ID()), Letters: s.Mutate(letters, rate)}
	}
	return reads
}
