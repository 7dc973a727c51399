// At a low identity, only short seeds are sure to survive, and those turn up all
// over a genome. A seed of twice the length proves as much if it counts twice:
// once as it is, and once loosely, for any place within one edit of it. Looking
// up those few dozen variants finds far fewer places by chance.
//
// Myers, "A sublinear algorithm for approximate keyword searching", 1994.

package seqsieve

import (
	"github.com/fuzzy/fuzzy/kernels/prefetch"
	"github.com/fuzzy/fuzzy/search"
)

// An extent is the entries of a table from first up to end.
type extent struct{ first, end uint32 }

// variantCost is that of looking up one variant, as so many holders.
const variantCost = 1

// loosen adds a loose twin of each seed, with a guess at its holders.
func (s *stock) loosen(p *plan) {
	others := 1<<s.census.Bits - 1
	variants := (2*others + 1) * p.length
	// A deletion leaves a shorter seed, which is as common as all its substitutions.
	likely := variants*variantCost + 3*others*p.length*s.census.Letters>>(p.length*s.census.Bits)
	for _, e := range p.seeds {
		e.loose, e.holders = true, 2*e.holders+likely
		p.seeds = append(p.seeds, e)
	}
}

// lookUp lists the places of each seed in a table of positions. The holders of a
// loose seed, and the cost of counting, are then no longer guesses.
func (s *stock) lookUp(p *plan) {
	x := s.finder.index
	p.lists = p.lists[:0]
	for i := range p.seeds {
		e := &p.seeds[i]
		if e.lists.first = uint32(len(p.lists)); e.loose {
			p.lists = s.census.appendVariants(p.lists, e.keys, p.length)
		} else {
			p.lists = append(p.lists, e.keys)
		}
		e.lists.end = uint32(len(p.lists))
	}
	for i := 0; i < len(p.lists) && x.Targets.guard.Active(); i++ {
		x.touchKeys(p.lists[i], true)
	}
	for i, keys := range p.lists {
		p.lists[i] = extent{x.long.starts[keys.first], x.long.starts[keys.end]}
	}
	p.counting = 0
	for i := range p.seeds {
		e := &p.seeds[i]
		e.holders = 0
		for _, places := range p.lists[e.lists.first:e.lists.end] {
			e.holders += int(places.end - places.first)
		}
		p.counting += bandVoteCost * float64(e.holders)
	}
}

// appendPlaces appends the places of a seed that has been looked up.
func (s *stock) appendPlaces(places []uint32, e seed) []uint32 {
	x := s.finder.index
	lists := s.plan.lists[e.lists.first:e.lists.end]
	for i := 0; i < len(lists) && x.Targets.guard.Active(); i++ {
		search.Touch(x.Targets.guard, x.long.places[lists[i].first:lists[i].end])
	}
	s.firsts = s.firsts[:0]
	for _, list := range lists {
		s.firsts = append(s.firsts, list.first)
	}
	prefetch.Each(x.long.places, 1, s.firsts)
	for _, list := range lists {
		places = append(places, x.long.places[list.first:list.end]...)
	}
	return places
}

// appendVariants appends the keys that start with anything within one edit of a
// seed of some length, given the seed's own keys.
func (c *census) appendVariants(all []extent, keys extent, length int) []extent {
	key, unit, codes := keys.first, keys.end-keys.first, uint32(1)<<c.Bits
	// Without its last letter, the seed covers itself and every edit there.
	shorter, longer := unit*codes, max(1, unit/codes)
	all = append(all, extent{key &^ (shorter - 1), key&^(shorter-1) + shorter})
	for i := range length - 1 {
		shift := (c.Key - 1 - i) * c.Bits
		head, own, tail := key&^(codes<<shift-1), key>>shift&(codes-1), key&(1<<shift-1)
		if tail>>(shift-c.Bits) != own { // else deleting the next letter does the same
			deleted := head | tail<<c.Bits
			all = append(all, extent{deleted, deleted + shorter})
		}
		for code := range codes {
			if code == own {
				continue
			}
			substituted, inserted := head|code<<shift|tail, head|code<<shift|(key-head)>>c.Bits
			all = append(all, extent{substituted, substituted + unit})
			if i > 0 { // a letter before the seed is no part of it
				all = append(all, extent{inserted, inserted + longer})
			}
		}
	}
	return all
}
