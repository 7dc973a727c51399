package seqsieve

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/fuzzy/fuzzy/kernels/tally"
	"github.com/fuzzy/fuzzy/search"
)

// MaxLetters is the most letters that an index takes.
const MaxLetters = math.MaxUint32

// longTarget is the least length at which it pays to know where a seed lies.
const longTarget = 4096

// An Index lists the seeds of a set. It serves every rule and limit. The
// searches of a saved one call [search.Touch], and so need [search.Catch].
type Index struct {
	Targets Set
	short   presence
	long    positions
	finer   finer
}

// Unindexed returns an index with no tables, which verifies every target.
func Unindexed(targets *Set) *Index { return unindexed(targets, false) }

func unindexed(targets *Set, allLong bool) *Index {
	x := &Index{Targets: *targets}
	for i := range targets.Len() {
		c, length := &x.short.census, len(targets.At(i))
		if length >= longTarget || allLong {
			c, x.long.targets = &x.long.census, append(x.long.targets, int32(i))
		}
		c.Targets++
		c.Letters += length
	}
	return x
}

func (x *Index) isLong(length int) bool { return length >= longTarget || x.short.Targets == 0 }

// Build indexes targets, whose memory it shares.
func Build(ctx context.Context, targets *Set, threads int) (*Index, error) {
	if len(targets.text) > MaxLetters || targets.Len() > search.MaxItems {
		return nil, fmt.Errorf("%d sequences of %d letters in all are beyond the %d sequences and %d letters that an index holds",
			targets.Len(), len(targets.text), search.MaxItems, MaxLetters)
	}
	return build(ctx, unindexed(targets, isShotgun(targets)), threads)
}

// isShotgun reports whether the targets are fairly long and unrelated, as
// long reads and transcripts are. Most of them then have any short seed somewhere
// by chance, and only its position tells.
func isShotgun(targets *Set) bool {
	const samples, leastMean, seedLength, slotBits = 32, 800, 12, 22
	if len(targets.text) < max(samples, targets.Len())*leastMean {
		return false
	}
	seen, seeds, repeats := make([]uint64, 1<<slotBits/64), 0, 0
	for i := 0; i < targets.Len(); i += targets.Len()/samples + 1 {
		letters := targets.At(i)
		letters = letters[max(0, len(letters)-leastMean)/2:] // past any adapter
		for letters = letters[:min(len(letters), leastMean)]; len(letters) >= seedLength; letters = letters[1:] {
			slot := xxh3.HashString(letters[:seedLength]) >> (64 - slotBits)
			seeds, repeats = seeds+1, repeats+int(seen[slot/64]>>(slot%64)&1)
			seen[slot/64] |= 1 << (slot % 64)
		}
	}
	return 16*repeats < seeds
}

func build(ctx context.Context, x *Index, threads int) (*Index, error) {
	targets := &x.Targets
	if err := targets.Check(targets.Text()); err != nil {
		return nil, err
	}
	codes, width := chooseCodes(targets.text)
	if c := &x.short.census; c.Targets > 16 {
		// Short keys bound the edits most closely. Among very many targets, it
		// matters more that few have a key by chance.
		keyBits := 16
		if c.Targets > 1<<16 {
			keyBits = min(bits.Len(uint(c.Letters))-4, 22)
		}
		c.Codes, c.Bits, c.Key = codes, width, max(keyBits, 16)/width
		if err := x.short.build(ctx, targets); err != nil {
			return nil, err
		}
	}
	if c := &x.long.census; c.Targets > 0 {
		// About a key a letter; a small table can afford more, which loose seeds need.
		size := bits.Len(uint(c.Letters))
		c.Codes, c.Bits, c.Key = codes, width, min(max(size-1, min(size+4, 20)), 26)/width
		if err := x.long.build(ctx, targets, threads); err != nil {
			return nil, err
		}
	}
	return x, nil
}

// touchKeys checks the entries of the tables that say where a seed's holders are.
func (x *Index) touchKeys(keys extent, long bool) {
	for _, key := range [2]uint32{keys.first, keys.end} {
		if long {
			search.Touch(x.Targets.guard, x.long.starts[key:key+1])
		} else {
			search.Touch(x.Targets.guard, x.short.heads[key:key+1])
		}
	}
}

// touchHolders checks the short targets of a seed whose keys are checked.
func (x *Index) touchHolders(e seed) {
	list, bitmaps := x.short.holders(e, tally.Words(x.Targets.Len()))
	search.Touch(x.Targets.guard, list)
	search.Touch(x.Targets.guard, bitmaps)
}

// around returns a target, of which it checks what an alignment in a band can read.
func (x *Index) around(target int, b band, query string) string {
	letters := x.Targets.At(target)
	if x.Targets.guard.Active() {
		end := max(0, min(len(letters), b.hi+2*len(query)))
		search.Touch(x.Targets.guard, Bytes(letters[min(max(0, b.lo-len(query)), end):end]))
	}
	return letters
}

// Sections implements [search.Flat].
func (x *Index) Sections(s *search.Sections) {
	x.Targets.Sections(s)
	search.Value(s, &x.short.census)
	search.LazySection(s, &x.short.heads, &x.Targets.guard)
	search.LazySection(s, &x.short.lists, &x.Targets.guard)
	search.LazySection(s, &x.short.bitmaps, &x.Targets.guard)
	search.Value(s, &x.long.census)
	search.Section(s, &x.long.targets)
	search.LazySection(s, &x.long.starts, &x.Targets.guard)
	search.LazySection(s, &x.long.places, &x.Targets.guard)
}
