package distributed

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/setsieve"
)

// A ledger numbers and counts the shingles of a piece as they come. It remembers
// only recent ones, so a rare shingle may get several numbers, which the count
// step reconciles. A common one is seldom forgotten, and a table of them all would
// fit no cache.
type ledger struct {
	hashes []uint64 // by number
	counts []uint32
	recent [1 << recentBits]recentShingle
}

const recentBits = 16

// A recentShingle has enough of its hash to spare most looks at the whole.
type recentShingle struct{ tag, number uint32 }

func (l *ledger) reset(likely int) {
	if cap(l.hashes) < likely {
		l.hashes, l.counts = pages.Make[uint64](likely), pages.Make[uint32](likely)
	}
	l.hashes, l.counts = l.hashes[:0], l.counts[:0]
	clear(l.recent[:])
}

// add appends the numbers of a document's shingles to runs.
func (l *ledger) add(runs []setsieve.Run, shingles []uint64) []setsieve.Run {
	hashes, counts := l.hashes, l.counts
	var first, next int
	for _, hash := range shingles {
		recent := &l.recent[hash>>(64-recentBits)]
		number := next // in a repeated passage, the next shingle has the next number
		if number == len(hashes) || hashes[number] != hash {
			if number = int(recent.number); recent.tag != uint32(hash) || number >= len(hashes) || hashes[number] != hash {
				number, hashes, counts = len(hashes), append(hashes, hash), append(counts, 0)
			}
		}
		if number != next {
			runs, first = appendRun(runs, first, next), number
		}
		counts[number]++
		*recent, next = recentShingle{uint32(hash), uint32(number)}, number+1
	}
	l.hashes, l.counts = hashes, counts
	return appendRun(runs, first, next)
}

func appendRun(runs []setsieve.Run, first, end int) []setsieve.Run {
	if end == first {
		return runs
	}
	return append(runs, setsieve.Run{First: uint32(first), Len: uint32(end - first)})
}

// A share is some of a ledger's shingles: their hashes, and then for each the gap
// from the number before, with its count if that is not 1.
type share struct{ hashes, gaps entry }

// shares deals the shingles out by their hashes, and calls send with each full share.
func (l *ledger) shares(parts int, send func(part int32, s share)) {
	shares, last := make([]share, parts), make([]int, parts)
	for number, hash := range l.hashes {
		part, _ := bits.Mul64(hash, uint64(parts))
		s, gap := &shares[part], uint64(number-last[part])<<1
		if s.hashes, last[part] = s.hashes.word(hash), number; l.counts[number] == 1 {
			s.gaps = s.gaps.number(gap)
		} else {
			s.gaps = s.gaps.number(gap | 1).number(uint64(l.counts[number]))
		}
		if len(s.hashes) >= messageBytes {
			send(int32(part), *s)
			s.hashes, s.gaps, last[part] = s.hashes[:0], s.gaps[:0], 0
		}
	}
	for part, s := range shares {
		if len(s.hashes) > 0 {
			send(int32(part), s)
		}
	}
}

func (e entry) share(s share) entry { return e.text(s.hashes).text(s.gaps) }
func (c *cursor) share() share      { return share{c.text(), c.text()} }

// readHashes replaces hashes by those of the share.
func (s share) readHashes(hashes []uint64) []uint64 {
	hashes = slices.Grow(hashes[:0], len(s.hashes)/8)[:len(s.hashes)/8]
	for i := range hashes {
		hashes[i] = binary.LittleEndian.Uint64(s.hashes[8*i:])
	}
	return hashes
}

// gap reads from a share's gaps.
func (c *cursor) gap() (gap, count uint64) {
	if gap = c.number(); gap&1 == 0 {
		return gap >> 1, 1
	}
	return gap >> 1, c.number()
}
