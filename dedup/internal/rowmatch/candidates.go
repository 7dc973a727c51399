// Rows are compared only with those that share their rarest keys. Keys are
// whole cells, words, trigrams, and each word with one end of its neighbour,
// which stays rare when both words are common and survives a slip in either.
// Each row reads a bounded number of list entries, so time grows linearly.

package rowmatch

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/fuzzy/fuzzy/internal/pages"
)

const (
	leastEntries = 1500 // of the lists, read for one row; more in a small table
	mostWords    = 40   // of one cell, that make keys
	scatter      = 0x9E3779B97F4A7C15
)

// A keyIndex lists the rows that have each key. Keys are known only by a hash,
// as a rare clash costs nothing but a comparison.
type keyIndex struct {
	*table
	shift  uint
	starts []uint32
	rows   []int32 // ascending in each list
}

func combine(a, b uint64) uint64 { return (bits.RotateLeft64(a, 29) ^ b) * scatter }

// appendKeys appends the lists that a row belongs in. One that it is in twice
// only counts double.
func (x *keyIndex) appendKeys(keys []uint32, row int) []uint32 {
	salt := uint64(x.blocks[row])
	add := func(key uint64) { keys = append(keys, uint32(combine(key, salt)>>x.shift)) }
	type word struct{ whole, head, tail uint64 }
	var previous word
	for _, number := range x.row(row) {
		if number == 0 {
			continue
		}
		v := &x.values[number]
		add(xxh3.HashString(v.joined))
		words := 0
		for text := range strings.SplitSeq(v.words, " ") {
			if words++; words > mostWords {
				break
			}
			end := min(2, len(text))
			w := word{xxh3.HashString(text), xxh3.HashString(text[:end]), ^xxh3.HashString(text[len(text)-end:])}
			add(w.whole)
			if previous.whole != 0 {
				add(combine(previous.whole, w.head))
				add(combine(previous.whole, w.tail))
				add(combine(previous.head, w.whole))
				add(combine(previous.tail, w.whole))
			}
			previous = w
		}
		if x.table.rows <= mostRowsWithTrigrams {
			for _, gram := range x.gramsOf(v) {
				add(uint64(gram+1) * scatter)
			}
		}
	}
	return keys
}

// In a larger table, hardly a trigram is rare enough to be read.
const mostRowsWithTrigrams = 50_000

func newKeyIndex(ctx context.Context, t *table) (*keyIndex, error) {
	words := 0
	for _, v := range t.cells {
		words += 1 + min(strings.Count(t.values[v].words, " "), mostWords)
	}
	if words > math.MaxUint32/8 {
		return nil, errTooLarge
	}
	listBits := min(bits.Len(uint(words))+2, 28)
	if t.rows <= mostRowsWithTrigrams {
		listBits = min(listBits+2, 28)
	}
	x := &keyIndex{table: t, shift: uint(64 - listBits), starts: pages.Make[uint32](1<<listBits + 1)}
	var keys []uint32
	for row := range t.rows {
		if row%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		keys = x.appendKeys(keys[:0], row)
		for _, key := range keys {
			x.starts[key]++
		}
	}
	for key := range len(x.starts) - 1 {
		x.starts[key+1] += x.starts[key]
	}
	x.rows = pages.Make[int32](int(x.starts[len(x.starts)-1]))
	for row := t.rows - 1; row >= 0; row-- {
		keys = x.appendKeys(keys[:0], row)
		for _, key := range keys {
			x.starts[key]--
			x.rows[x.starts[key]] = int32(row)
		}
	}
	return x, ctx.Err()
}

// A prospector ranks the rows that share keys with one. It belongs to one
// goroutine.
type prospector struct {
	*keyIndex
	keys     []uint32
	lists    []uint64 // each list's length, then its key
	evidence []uint16 // for each row; all 0 between uses
	ranked   []uint64
}

func (x *keyIndex) newProspector() *prospector {
	return &prospector{keyIndex: x, evidence: make([]uint16, x.table.rows)}
}

// others returns the part of a list that a row may be compared with.
func (p *prospector) others(list []int32, row int) []int32 {
	if !p.twoSided {
		return list
	}
	at, _ := slices.BinarySearch(list, int32(p.split))
	if row < p.split {
		return list[at:]
	}
	return list[:at]
}

// weigh gathers evidence from the shortest lists of a row, and returns the rows
// that have any: more than n, if there are so many.
func (p *prospector) weigh(row, n int) []uint64 {
	p.keys, p.lists = p.appendKeys(p.keys[:0], row), p.lists[:0]
	for _, key := range p.keys {
		p.lists = append(p.lists, uint64(p.starts[key+1]-p.starts[key])<<32|uint64(key))
	}
	lists := slices.DeleteFunc(p.lists, func(list uint64) bool { return list>>32 < 2 })
	slices.Sort(lists)
	left := max(leastEntries, min(20_000_000/p.table.rows, 2*leastEntries), 4*n)
	p.ranked = slices.Grow(p.ranked[:0], left+1)
	met, count, evidence := p.ranked[:left+1], 0, p.evidence
	for _, packed := range slices.Compact(lists) {
		list := p.others(p.rows[p.starts[uint32(packed)]:][:packed>>32], row)
		weight := uint16(bits.Len(uint(p.table.rows/max(len(list), 1) | 1)))
		if len(list) > left {
			if count > n {
				break
			}
			list = list[:left]
		}
		left -= len(list)
		for _, other := range list {
			before := evidence[other]
			met[count] = uint64(other)
			count += int((uint32(before) - 1) >> 31) // if it is new
			evidence[other] = min(before+weight, 1<<15)
		}
	}
	return met[:count]
}

// prospects appends at most n rows to dst, the likeliest matches of row first.
func (p *prospector) prospects(dst []int32, row, n int) []int32 {
	ranked := p.weigh(row, n)
	// Only the rows that reach the n-th greatest evidence need sorting.
	var atLevel [256]int
	for _, other := range ranked {
		atLevel[min(p.evidence[other], 255)]++
	}
	least := len(atLevel) - 1
	for above := atLevel[least]; above <= n && least > 0; above += atLevel[least] {
		least--
	}
	best := ranked[:0]
	for _, other := range ranked {
		if evidence := p.evidence[other]; int(evidence) >= least && int(other) != row && p.blocks[other] == p.blocks[row] {
			best = append(best, uint64(^evidence)<<32|other)
		}
		p.evidence[other] = 0
	}
	slices.Sort(best)
	for _, other := range best[:min(n, len(best))] {
		dst = append(dst, int32(uint32(other)))
	}
	return dst
}
