package dna

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/seqsieve"
	"github.com/fuzzy/fuzzy/search"
)

// A Pool gathers reads to cluster. It keeps each read's id, but each distinct
// sequence only once. The zero value is an empty pool of DNA.
type Pool struct {
	// Alphabet must not change once a read is added.
	Alphabet Alphabet

	ids      seqsieve.Set
	distinct []int32 // of each read

	letters seqsieve.Set // the distinct sequences
	sizes   []int
	firsts  []int32  // the first read of each
	slots   []uint64 // a hash table: 32 bits of hash, then a distinct sequence plus 1
	seed    maphash.Seed
	buffer  []byte
}

// Len returns the number of reads.
func (p *Pool) Len() int { return len(p.distinct) }

// Distinct returns the number of different sequences.
func (p *Pool) Distinct() int { return len(p.sizes) }

// ID returns the title of a read, up to its first space.
func (p *Pool) ID(read int) string { return p.ids.At(read) }

// Letters returns a read, normalized.
func (p *Pool) Letters(read int) string { return p.letters.At(int(p.distinct[read])) }

// Add adds a read, which counts as many times as its ";size=" says.
func (p *Pool) Add(read Sequence) error {
	size, err := Abundance(read.Title)
	if err == nil {
		err = checkLength(read)
	}
	if err != nil {
		return err
	}
	if p.Len() == search.MaxItems {
		return fmt.Errorf("there are more reads than the limit of %d", search.MaxItems)
	}
	p.buffer = p.Alphabet.normalized(p.buffer, read.Letters)
	at := p.intern(seqsieve.View(p.buffer))
	p.sizes[at] += size
	p.distinct = append(p.distinct, at)
	p.ids.Add(read.ID())
	return nil
}

// Read adds all reads of a FASTA or FASTQ input.
func (p *Pool) Read(in *corpora.Input) error {
	records := in.Sequences()
	for ; records.Next(); records.Release() {
		// Where all reads differ, this spares the copies of growing by steps.
		if size, known := in.Size(); known && p.Len() == 0 {
			p.letters.Grow(int(min(size, 256<<20)))
		}
		if err := p.Add(records.Sequence()); err != nil {
			return in.Errorf(records.Line(), "%w", err)
		}
	}
	return records.Err()
}

// byAbundance returns the distinct sequences by falling size, and then in order.
// Most have size 1, and need no sorting.
func (p *Pool) byAbundance() []int32 {
	order := make([]int32, 0, len(p.sizes))
	for i, size := range p.sizes {
		if size > 1 {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(p.sizes[b], p.sizes[a]), cmp.Compare(a, b)) })
	for i, size := range p.sizes {
		if size == 1 {
			order = append(order, int32(i))
		}
	}
	return order
}

// intern returns the position of letters among the distinct sequences.
func (p *Pool) intern(letters string) int32 {
	if 2*len(p.sizes) >= len(p.slots) {
		p.growSlots()
	}
	hash := maphash.String(p.seed, letters) >> 32
	at := int(hash) & (len(p.slots) - 1)
	for ; p.slots[at] != 0; at = (at + 1) & (len(p.slots) - 1) {
		if known := int32(p.slots[at]) - 1; p.slots[at]>>32 == hash && p.letters.At(int(known)) == letters {
			return known
		}
	}
	p.letters.Add(letters)
	p.sizes, p.firsts = append(p.sizes, 0), append(p.firsts, int32(p.Len()))
	p.slots[at] = hash<<32 | uint64(len(p.sizes))
	return int32(len(p.sizes) - 1)
}

func (p *Pool) growSlots() {
	old := p.slots
	if p.slots = make([]uint64, max(64, 2*len(old))); old == nil {
		p.seed = maphash.MakeSeed()
	}
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := int(slot>>32) & (len(p.slots) - 1)
		for p.slots[at] != 0 {
			at = (at + 1) & (len(p.slots) - 1)
		}
		p.slots[at] = slot
	}
}
