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

// byAbundance returns the positions of the sizes above 0, by falling size and
// then in order. Most are 1, and need no sorting.
func byAbundance(sizes []int) []int32 {
	order := make([]int32, 0, len(sizes))
	for i, size := range sizes {
		if size > 1 {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	for i, size := range sizes {
		if size == 1 {
			order = append(order, int32(i))
		}
	}
	return order
}

// twins are two distinct sequences that are each other's reverse complement.
type twins struct{ earlier, later int32 }

// mergeStrands returns the twins, and the sizes with each later one's moved to
// the earlier.
func (p *Pool) mergeStrands() (merged []twins, sizes []int) {
	sizes = slices.Clone(p.sizes)
	var minus []byte
	for later := range int32(len(sizes)) {
		minus = seqsieve.AppendReverseComplement(minus[:0], p.letters.At(int(later)))
		if earlier, _, _ := p.find(seqsieve.View(minus)); 0 <= earlier && earlier < later {
			merged = append(merged, twins{earlier, later})
			sizes[earlier], sizes[later] = sizes[earlier]+sizes[later], 0
		}
	}
	return merged, sizes
}

// find returns the position of letters among the distinct sequences, or else -1
// and the free slot for them.
func (p *Pool) find(letters string) (known int32, slot int, hash uint64) {
	hash = maphash.String(p.seed, letters) >> 32
	slot = int(hash) & (len(p.slots) - 1)
	for ; p.slots[slot] != 0; slot = (slot + 1) & (len(p.slots) - 1) {
		if known = int32(p.slots[slot]) - 1; p.slots[slot]>>32 == hash && p.letters.At(int(known)) == letters {
			return known, slot, hash
		}
	}
	return -1, slot, hash
}

// intern returns the position of letters among the distinct sequences.
func (p *Pool) intern(letters string) int32 {
	if 2*len(p.sizes) >= len(p.slots) {
		p.growSlots()
	}
	known, at, hash := p.find(letters)
	if known >= 0 {
		return known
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
