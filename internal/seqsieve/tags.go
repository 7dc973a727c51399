// Barcodes are too short for seeds: among a million, thousands share any one.
// But of d+t segments, d edits leave t intact, and t together are rare. So there
// is a table for each choice of t segments, and t grows with the number of
// targets. A query probes each table at the shifts that its edits allow.
//
// Manku, Jain and Das Sarma, "Detecting near-duplicates for web crawling", 2007.

package seqsieve

import (
	"context"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/stripe"
	"github.com/fuzzy/fuzzy/search"
)

// Tags is a [search.Method] for many short sequences, whole against whole.
// Searches must keep within Edits.
type Tags struct {
	Rule  Rule
	Edits int
}

const (
	mostTagEdits  = 7
	mostTagTables = 15
	// Only so many letters are keyed. Distances never fall along a diagonal,
	// so the rest can be cut from both sequences.
	keyedLetters = 48
)

// Suits reports whether the method serves the rule, and is likely the fastest.
func (t Tags) Suits(targets, letters int) bool {
	return t.Rule.Global && t.Rule.Overhang == 0 && 0 <= t.Edits && t.Edits <= mostTagEdits && letters <= keyedLetters*targets
}

// planes hold the low and the high bits of the codes of 64 letters.
type planes struct{ low, high uint64 }

// tag returns the first letters, as package stripe takes them.
func (p planes) tag() uint32 {
	return uint32(p.low&(1<<stripe.TagLetters-1) | p.high<<stripe.TagLetters)
}

// tagCode tells apart A, C, G and T, and gives other letters one of their codes.
func tagCode(letter byte) uint8 { return letter >> 1 & 3 }

func planesOf(letters string) (p planes) {
	letters = letters[:min(len(letters), 64)]
	for len(letters)%8 != 0 {
		code := uint64(tagCode(letters[len(letters)-1]))
		p, letters = planes{p.low<<1 | code&1, p.high<<1 | code>>1}, letters[:len(letters)-1]
	}
	const ones, gather = 0x0101010101010101, 0x0102040810204080
	for ; len(letters) > 0; letters = letters[:len(letters)-8] {
		eight := binary.LittleEndian.Uint64(Bytes(letters[len(letters)-8:]))
		p = planes{p.low<<8 | (eight>>1&ones)*gather>>56, p.high<<8 | (eight>>2&ones)*gather>>56}
	}
	return p
}

type tagEngine struct {
	Tags
	items    []string
	segments int
	lengths  []int // that occur, in order
	tables   []tagTable
	shift    int // from a hash to a bucket
}

// A tagTable lists the items by the hash of some of their segments.
type tagTable struct {
	chosen uint // a bit for each of those segments
	starts []uint32
	tags   []uint32
	ids    []uint32
}

// segment returns the letters of an item that are in its i-th segment, as bits.
func (e *tagEngine) segment(length, i int) uint64 {
	length = min(length, keyedLetters)
	return 1<<(length*(i+1)/e.segments) - 1<<(length*i/e.segments)
}

func (e *tagEngine) bucket(key planes, length int) uint32 {
	hash := key.low*0x9e3779b97f4a7c15 + key.high*0xc2b2ae3d27d4eb4f + uint64(length)*0x165667b19e3779f9
	return uint32((hash ^ hash>>32) * 0xd6e8feb86659fd93 >> (e.shift & 63))
}

// Build implements [search.Method].
func (t Tags) Build(ctx context.Context, items []string, threads int) (search.Engine[string], error) {
	e, packed, letters := &tagEngine{Tags: t, items: items}, make([]planes, len(items)), 0
	for i, item := range items {
		packed[i], letters = planesOf(item), letters+min(len(item), keyedLetters)
		if at, known := slices.BinarySearch(e.lengths, len(item)); !known {
			e.lengths = slices.Insert(e.lengths, at, len(item))
		}
	}
	keys := e.chooseTables(float64(letters) / float64(max(1, len(items))))
	e.shift = 64 - max(1, bits.Len(uint(min(float64(len(items)), keys*float64(len(e.lengths))))))
	e.allocate()
	crowds := make([]float64, len(e.tables))
	err := parallel.For(ctx, len(e.tables), threads, func(run *parallel.Run) error {
		for i := range run.All {
			crowds[i] = e.fill(&e.tables[i], packed)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// A part that all items share, such as an adapter, makes its keys useless.
	// Seeds are chosen by their rarity, so they take over.
	if slices.Max(crowds) > 1000+50*float64(len(items))/keys {
		return t.Rule.Build(ctx, items, threads)
	}
	return e, nil
}

// chooseTables picks how many segments make a key, and returns the number of keys.
func (e *tagEngine) chooseTables(length float64) (keys float64) {
	const probeCost, tagCost = 40, 1
	least := math.Inf(1)
	for intact := 1; intact <= 4; intact++ {
		other := tagEngine{Tags: e.Tags, segments: e.Edits + intact}
		for chosen := range uint(1) << other.segments {
			if bits.OnesCount(chosen) == intact {
				other.tables = append(other.tables, tagTable{chosen: chosen})
			}
		}
		if len(other.tables) > mostTagTables {
			break
		}
		space := math.Pow(4, length*float64(intact)/float64(other.segments))
		probes := other.probes(tagPlan{length: int(length), limit: e.Edits})
		if cost := float64(len(probes)) * (probeCost + tagCost*float64(len(e.items))/space); cost < least {
			least, keys, e.segments, e.tables = cost, space, other.segments, other.tables
		}
	}
	return keys
}

// allocate cuts all tables from one array, which is large enough for large pages.
func (e *tagEngine) allocate() {
	n, buckets := len(e.items), 1<<(64-e.shift)+2
	room := pages.Make[uint32](len(e.tables) * (buckets + 2*n))
	for i := range e.tables {
		t := &e.tables[i]
		t.starts, t.tags, t.ids, room = room[:buckets], room[buckets:][:n], room[buckets+n:][:n], room[buckets+2*n:]
	}
}

// fill sorts the items into a table, and returns how many the average one meets.
func (e *tagEngine) fill(table *tagTable, packed []planes) (crowd float64) {
	var masks [keyedLetters + 1]uint64
	for length := range masks {
		for chosen := table.chosen; chosen != 0; chosen &= chosen - 1 {
			masks[length] |= e.segment(length, bits.TrailingZeros(chosen))
		}
	}
	bucketOf := func(i int) uint32 {
		mask := masks[min(len(e.items[i]), keyedLetters)]
		return e.bucket(planes{packed[i].low & mask, packed[i].high & mask}, len(e.items[i]))
	}
	starts := table.starts
	for i := range packed {
		starts[bucketOf(i)+2]++
	}
	for b := 2; b < len(starts); b++ {
		crowd += float64(starts[b]) * float64(starts[b])
		starts[b] += starts[b-1]
	}
	for i, p := range packed {
		next := &starts[bucketOf(i)+1]
		table.tags[*next], table.ids[*next] = p.tag(), uint32(i)
		*next++
	}
	return crowd / float64(max(1, len(packed)))
}

func (e *tagEngine) Sections(s *search.Sections) {
	s.Opaque()
	for i := range e.tables {
		search.Section(s, &e.tables[i].starts)
		search.Section(s, &e.tables[i].tags)
		search.Section(s, &e.tables[i].ids)
	}
}
