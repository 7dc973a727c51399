package rowmatch

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
)

// A keyIndex lists the rows that have each key. Keys are known only by a hash,
// as a rare clash costs nothing but a comparison.
type keyIndex struct {
	*table
	keys      []uint32 // of each row, those that another row has too
	firstKeys []uint32 // of each row, and one more
	starts    []uint32 // of each key's list, and one more
	holders   []uint32 // the lists, each ascending
}

func (x *keyIndex) keysOf(row int) []uint32 { return x.keys[x.firstKeys[row]:x.firstKeys[row+1]] }

func newKeyIndex(ctx context.Context, t *table, threads int) (*keyIndex, error) {
	x, narrow := &keyIndex{table: t, firstKeys: make([]uint32, 1, t.rows+1)}, t.isNarrow()
	type batch struct {
		keyMaker
		ends []int
	}
	err := parallel.Ordered(ctx, t.rows, threads, func(run *parallel.Run, out *batch) error {
		out.table, out.narrow, out.keys, out.ends = t, narrow, out.keys[:0], out.ends[:0]
		for row := range run.All {
			out.addRow(row)
			out.ends = append(out.ends, len(out.keys))
		}
		return nil
	}, func(out *batch) error {
		for _, end := range out.ends {
			x.firstKeys = append(x.firstKeys, uint32(len(x.keys)+end))
		}
		needed := len(x.keys) + len(out.keys)
		if needed >= math.MaxInt32 {
			return errTooLarge
		}
		if needed > cap(x.keys) { // room for the rows to come, if they are like these
			done := len(x.firstKeys) - 1
			x.keys = slices.Grow(x.keys, len(out.keys)+needed/done*min(t.rows-done, 16*done)*17/16)
		}
		x.keys = append(x.keys, out.keys...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	x.dropLoneKeys()
	x.fillLists()
	return x, ctx.Err()
}

// keysAtOnce are fetched together.
const keysAtOnce = 64

// dropLoneKeys removes most keys that occur once, and shortens the others to
// the numbers of their lists.
func (x *keyIndex) dropLoneKeys() {
	// Two bits for each slot count up to two.
	slotBits := min(bits.Len(uint(len(x.keys)))+3, 32)
	counts, shift := pages.Make[uint8](1<<slotBits/4), 32-slotBits
	var places [keysAtOnce]uint32
	fetch := func(from int) {
		keys := x.keys[min(from, len(x.keys)):min(from+keysAtOnce, len(x.keys))]
		for i, key := range keys {
			places[i] = key >> shift / 4
		}
		prefetch.Each(counts, 1, places[:len(keys)])
	}
	shared := 1
	for i, key := range x.keys {
		if i%keysAtOnce == 0 {
			fetch(i + keysAtOnce)
		}
		count, bit := &counts[key>>shift/4], key>>shift%4*2
		shared += int(*count >> bit & 1 &^ (*count >> bit >> 1))
		*count |= (1 | *count>>bit&1<<1) << bit
	}
	listBits := min(bits.Len(uint(shared))+2, 30)
	x.starts = pages.Make[uint32](1<<listBits + 1)
	kept, i := uint32(0), 0
	for row := range x.rows {
		for ; i < int(x.firstKeys[row+1]); i++ {
			if i%keysAtOnce == 0 {
				fetch(i + keysAtOnce)
			}
			key := x.keys[i]
			x.keys[kept] = key >> (32 - listBits)
			kept += uint32(counts[key>>shift/4] >> (key >> shift % 4 * 2) >> 1 & 1)
		}
		x.firstKeys[row+1] = kept
	}
	x.keys = x.keys[:kept]
}

func (x *keyIndex) fillLists() {
	for keys := range slices.Chunk(x.keys, keysAtOnce) {
		prefetch.Each(x.starts, 1, keys)
		for _, key := range keys {
			x.starts[key]++
		}
	}
	for key := range len(x.starts) - 1 {
		x.starts[key+1] += x.starts[key]
	}
	x.holders = pages.Make[uint32](len(x.keys))
	var places []uint32
	for row := x.rows - 1; row >= 0; row-- {
		prefetch.Each(x.starts, 1, x.keysOf(max(row-2, 0)))
		places = places[:0]
		for _, key := range x.keysOf(row) {
			x.starts[key]--
			places = append(places, x.starts[key])
		}
		prefetch.Each(x.holders, 1, places)
		for _, place := range places {
			x.holders[place] = uint32(row)
		}
	}
}

// entriesARow returns how many entries of the lists are read to find a row's n
// prospects. The bound makes time grow linearly; a small table can afford more.
func (x *keyIndex) entriesARow(n int) int { return max(min(4_000_000/x.rows, 2000), 30*n, 200) }

// others returns the part of a list that a row may be compared with.
func (x *keyIndex) others(list []uint32, row int) []uint32 {
	if !x.twoSided {
		return list
	}
	at, _ := slices.BinarySearch(list, uint32(x.split))
	if row < x.split {
		return list[at:]
	}
	return list[:at]
}

// A prospector ranks the rows that share keys with one. It belongs to one
// goroutine.
type prospector struct {
	lists    []uint64 // each list's length, then its start
	places   []uint32
	evidence []uint16 // for each row; all 0 between uses
	met      []uint32
	ranked   []uint64
}

// weigh gathers evidence from the shortest lists of a row, and returns the rows
// that have any: more than n, if there are so many.
func (p *prospector) weigh(x *keyIndex, row, n int) []uint32 {
	prefetch.Each(x.starts, 1, x.keysOf(min(row+1, x.rows-1)))
	left := x.entriesARow(n)
	p.lists, p.places = p.lists[:0], p.places[:0]
	for _, key := range x.keysOf(row) {
		if start, size := x.starts[key], x.starts[key+1]-x.starts[key]; size > 1 {
			if p.lists = append(p.lists, uint64(size)<<32|uint64(start)); int(size) <= left {
				p.places = append(p.places, start)
			}
		}
	}
	prefetch.Each(x.holders, 1, p.places)
	slices.Sort(p.lists)
	p.met = slices.Grow(p.met[:0], left+1)
	met, count, evidence := p.met[:left+1], 0, p.evidence
	for _, packed := range slices.Compact(p.lists) {
		list := x.others(x.holders[uint32(packed):][:packed>>32], row)
		weight := uint16(bits.Len(uint(x.rows/max(len(list), 1) | 1)))
		if len(list) > left {
			if count > n {
				break
			}
			list = list[:left]
		}
		left -= len(list)
		prefetch.Each(evidence, 1, list)
		for _, other := range list {
			before := evidence[other]
			met[count] = other
			count += int((uint32(before) - 1) >> 31) // if it is new
			evidence[other] = min(before+weight, 1<<15)
		}
	}
	return met[:count]
}

// prospects appends the n likeliest matches of a row to dst, or fewer. If strong
// is set, it leaves out those with far less evidence than the row's best few.
func (p *prospector) prospects(dst []uint32, x *keyIndex, row, n int, strong bool) []uint32 {
	if p.evidence == nil {
		p.evidence = make([]uint16, x.rows)
	}
	met := p.weigh(x, row, n)
	// Only the rows that reach the n-th greatest evidence need sorting.
	var atLevel [256]int32
	for _, other := range met {
		atLevel[min(p.evidence[other], 255)]++
	}
	least := len(atLevel) - 1
	for above := atLevel[least]; int(above) <= n && least > 0; above += atLevel[least] {
		least--
	}
	best := p.ranked[:0]
	for _, other := range met {
		if evidence := p.evidence[other]; int(evidence) >= least && int(other) != row {
			best = append(best, uint64(^evidence)<<32|uint64(other))
		}
		p.evidence[other] = 0
	}
	slices.Sort(best)
	p.ranked = best
	evidenceOf := func(ranked uint64) int { return int(^uint16(ranked >> 32)) }
	for _, other := range best[:min(n, len(best))] {
		if strong && 4*evidenceOf(other) < evidenceOf(best[min(2, len(best)-1)]) {
			break
		}
		if x.blocks[uint32(other)] == x.blocks[row] {
			dst = append(dst, uint32(other))
		}
	}
	return dst
}
