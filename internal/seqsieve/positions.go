// Sorting places by key in one step would miss the cache twice for each. So they
// are first dealt into a few thousand piles by the start of their key, and then
// each pile is sorted within the cache. In between, an entry holds the rest of
// its key and its place within a stretch of the text; where it lies in its pile
// tells which stretch.

package seqsieve

import (
	"context"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
)

// positions says where in the text of the long targets each key starts. Keys are
// in order, so a shorter seed is a run of them.
type positions struct {
	census
	targets []int32
	starts  []uint32 // in places, of each key and of one more
	places  []uint32
}

const (
	stretchBits = 18
	restBits    = 32 - stretchBits
)

type placeSorter struct {
	*positions
	text             *Set
	rest             int // the bits of a key that do not name its pile
	piles, stretches int
	ends             []uint32 // in places, by stretch and then by pile
}

func (p *positions) build(ctx context.Context, targets *Set, threads int) error {
	keyBits := p.Key * p.Bits
	s := placeSorter{positions: p, text: targets, rest: min(keyBits, keyBits/2+2, restBits), stretches: len(targets.text)>>stretchBits + 1}
	s.piles = p.keys() >> s.rest
	s.ends = make([]uint32, s.stretches*s.piles)
	p.starts, p.places = pages.Make[uint32](p.keys()+1), pages.Make[uint32](p.Letters)
	if err := s.eachStretch(ctx, threads, s.count); err != nil {
		return err
	}
	var total uint32
	for pile := range s.piles {
		for at := pile; at < len(s.ends); at += s.piles {
			s.ends[at], total = total, total+s.ends[at]
		}
	}
	p.starts[p.keys()] = total
	if err := s.eachStretch(ctx, threads, s.deal); err != nil {
		return err
	}
	scratch := make([][]uint32, parallel.Threads(threads))
	return parallel.For(ctx, s.piles, threads, func(run *parallel.Run) error {
		for pile := range run.All {
			scratch[run.Worker] = s.sort(pile, scratch[run.Worker])
		}
		return nil
	})
}

// eachStretch calls use with a stretch's ends, and runs of its keys from a place on.
func (s *placeSorter) eachStretch(ctx context.Context, threads int, use func(ends, keys []uint32, at int)) error {
	return parallel.For(ctx, s.stretches, threads, func(run *parallel.Run) error {
		buffer := make([]uint32, 2048)
		for stretch := range run.All {
			from, to := stretch<<stretchBits, (stretch+1)<<stretchBits
			first, _ := slices.BinarySearch(s.targets, int32(s.text.Holding(from)))
			for _, target := range s.targets[first:] {
				start, end := s.text.Bounds(int(target))
				if start >= to {
					break
				}
				for at := max(start, from); at < min(end, to); at += len(buffer) {
					keys := buffer[:min(len(buffer), min(end, to)-at)]
					s.fillKeys(keys, s.text.Text()[at:end])
					use(s.ends[stretch*s.piles:][:s.piles], keys, at-from)
				}
			}
		}
		return nil
	})
}

func (s *placeSorter) count(ends, keys []uint32, _ int) {
	rest := s.rest & 31
	for _, key := range keys {
		ends[key>>rest]++
	}
}

func (s *placeSorter) deal(ends, keys []uint32, at int) {
	rest, places := s.rest&31, s.places
	for i, key := range keys {
		end := &ends[key>>rest]
		places[*end] = key<<stretchBits | uint32(at+i)
		*end++
	}
}

// sort is a counting sort of one pile, which it copies to the room that it returns.
func (s *placeSorter) sort(pile int, room []uint32) []uint32 {
	var first uint32
	lastEnds := s.ends[len(s.ends)-s.piles:]
	if pile > 0 {
		first = lastEnds[pile-1]
	}
	room = append(room[:0], s.places[first:lastEnds[pile]]...)
	starts, mask, places := s.starts[pile<<s.rest:][:1<<s.rest], uint32(1)<<s.rest-1, s.places
	for _, entry := range room {
		starts[entry>>stretchBits&mask]++
	}
	total := first
	for key, count := range starts {
		total += count
		starts[key] = total
	}
	// Filling from the end moves each key's mark back to its start.
	for stretch, left := s.stretches-1, room; len(left) > 0; stretch-- {
		before := 0
		if stretch > 0 {
			before = int(s.ends[(stretch-1)*s.piles+pile] - first)
		}
		for _, entry := range slices.Backward(left[before:]) {
			start := &starts[entry>>stretchBits&mask]
			*start--
			places[*start] = uint32(stretch)<<stretchBits | entry&(1<<stretchBits-1)
		}
		left = left[:before]
	}
	return room
}
