package spell

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// A tally counts chosen tokens, and pairs of tokens in a row, in one text. Few
// are of interest, so that is far cheaper than counting all while reading.
type tally struct {
	slots  []sightings // open addressing, by key
	filter [1 << filterBits]uint8
}

const filterBits = 13

// The filter says, for some bits of a trace, what to count where it is met.
const (
	countAlone = 1 << iota
	countPairs
)

type sightings struct {
	key   uint64 // two traces; the first is 0 for a token alone
	count uint32
	kinds uint8 // a bit for each kind of span that held it
}

func (s sightings) in(kind syntax.Kind) bool { return s.kinds&(1<<kind) != 0 }

// reset forgets all, and makes room for so many tokens and pairs.
func (t *tally) reset(room int) {
	size := 2 << bits.Len(uint(room))
	t.slots = slices.Grow(t.slots[:0], size)[:size]
	clear(t.slots)
	clear(t.filter[:])
}

func pairKey(first, second trace) uint64 {
	return uint64(first&^traceKind)<<32 | uint64(second|traceKind)
}

// find returns the slot of a pair or else a free one, in which all is 0.
func (t *tally) find(first, second trace) *sightings {
	key := pairKey(first, second)
	for at := key * 0x9e3779b97f4a7c15 >> 32; ; at++ {
		if s := &t.slots[at&uint64(len(t.slots)-1)]; s.key == key || s.key == 0 {
			return s
		}
	}
}

func (t *tally) of(token trace) sightings { return *t.find(0, token) }

func (t *tally) want(token trace) {
	t.find(0, token).key = pairKey(0, token)
	t.filter[token>>(32-filterBits)] |= countAlone
}

// wantBetween asks for a token, and for its pairs with two others.
func (t *tally) wantBetween(left, token, right trace) {
	t.want(token)
	t.find(left, token).key = pairKey(left, token)
	t.find(token, right).key = pairKey(token, right)
	t.filter[token>>(32-filterBits)] |= countPairs
}

func (t *tally) count(traces []trace) {
	note := func(first, second trace) {
		if s := t.find(first, second); s.key != 0 {
			s.count++
			s.kinds |= 1 << (second & traceKind)
		}
	}
	for i := t.next(traces, 0); i < len(traces); i = t.next(traces, i+1) {
		note(0, traces[i])
		if t.filter[traces[i]>>(32-filterBits)]&countPairs == 0 {
			continue
		}
		// A pair of two wanted tokens is counted once, at its second.
		if i > 0 {
			note(traces[i-1], traces[i])
		}
		if i+1 < len(traces) && t.filter[traces[i+1]>>(32-filterBits)]&countPairs == 0 {
			note(traces[i], traces[i+1])
		}
	}
}

// next returns the position of the first trace from i on that passes the filter.
func (t *tally) next(traces []trace, i int) int {
	const shift = 32 - filterBits
	for f := &t.filter; i+4 <= len(traces); i += 4 {
		if four := traces[i : i+4]; f[four[0]>>shift]|f[four[1]>>shift]|f[four[2]>>shift]|f[four[3]>>shift] != 0 {
			break
		}
	}
	for i < len(traces) && t.filter[traces[i]>>shift] == 0 {
		i++
	}
	return i
}
