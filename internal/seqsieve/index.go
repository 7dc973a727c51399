package seqsieve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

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
	allLong bool // whatever their lengths
	finer   finer
}

// A census describes the targets of one table.
type census struct {
	Targets, Letters int
	Key              int // letters in a key, or 0 if there is no table
	Bits             int // in a letter's code
	// Codes may give several letters one code: equal seeds still have equal keys.
	Codes [256]uint8
}

// Unindexed returns an index with no tables, which verifies every target.
func Unindexed(targets *Set) *Index { return unindexed(targets, false) }

func unindexed(targets *Set, allLong bool) *Index {
	x := &Index{Targets: *targets, allLong: allLong}
	for i := range targets.Len() {
		c, length := &x.short.census, len(targets.At(i))
		if x.isLong(length) {
			c, x.long.targets = &x.long.census, append(x.long.targets, int32(i))
		}
		c.Targets++
		c.Letters += length
	}
	return x
}

func (x *Index) isLong(length int) bool { return length >= longTarget || x.allLong }

// Build indexes targets, whose memory it shares.
func Build(ctx context.Context, targets *Set, threads int) (*Index, error) {
	if len(targets.text) > MaxLetters || targets.Len() > search.MaxItems {
		return nil, fmt.Errorf("%d sequences of %d letters in all are beyond the %d sequences and %d letters that an index holds",
			targets.Len(), len(targets.text), search.MaxItems, MaxLetters)
	}
	return build(ctx, unindexed(targets, false), threads)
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
		c.Codes, c.Bits, c.Key = codes, width, max(1, min(bits.Len(uint(c.Letters))-1, 26)/width)
		if err := x.long.build(ctx, targets, threads); err != nil {
			return nil, err
		}
	}
	return x, nil
}

// chooseCodes gives letters codes of two bits if four of them make up most of
// the text, and else of five bits, so that each code is about as common.
func chooseCodes(text []byte) (codes [256]uint8, width int) {
	var counts [256]int
	for at := 0; at < len(text); at += 1 + len(text)>>12 {
		counts[text[at]]++
	}
	var letters []byte
	total, common := 0, 0
	for letter, count := range &counts {
		if count > 0 && letter != 'N' { // gaps in a genome say nothing of its alphabet
			letters, total = append(letters, byte(letter)), total+count
		}
	}
	slices.SortStableFunc(letters, func(a, b byte) int { return cmp.Compare(counts[b], counts[a]) })
	for _, letter := range letters[:min(4, len(letters))] {
		common += counts[letter]
	}
	if width = 5; 10*common >= 8*total {
		width = 2
	}
	loads := make([]int, 1<<width)
	for _, letter := range append(letters, 'N') {
		lightest := slices.Index(loads, slices.Min(loads))
		codes[letter] = uint8(lightest)
		loads[lightest] += counts[letter]
	}
	return codes, width
}

func (c *census) keys() int { return 1 << (c.Key * c.Bits) }

// keyRange returns the keys that start with a seed of at most Key letters.
func (c *census) keyRange(seed string) extent {
	var first uint32
	for _, letter := range []byte(seed) {
		first = first<<(c.Bits&7) | uint32(c.Codes[letter])
	}
	rest := (c.Key - len(seed)) * c.Bits
	return extent{first << rest, (first + 1) << rest}
}

// fillKeys sets keys[i] to the key at letters[i:], padded at the end with zeros.
func (c *census) fillKeys(keys []uint32, letters string) {
	shift, mask := c.Bits&7, uint32(c.keys()-1)
	var key uint32
	for i := range c.Key - 1 {
		if key <<= shift; i < len(letters) {
			key |= uint32(c.Codes[letters[i]])
		}
	}
	ahead := letters[min(c.Key-1, len(letters)):]
	whole := keys[:min(len(keys), len(ahead))]
	for i, letter := range []byte(ahead[:len(whole)]) {
		key = key<<shift | uint32(c.Codes[letter])
		whole[i] = key & mask
	}
	for i := len(whole); i < len(keys); i++ {
		key <<= shift
		keys[i] = key & mask
	}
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
