package seqsieve

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/tally"
)

// A stock deals the places of one table, for one strand of the query, in order
// of their least possible edits.
//
// When only the best hits are wanted it first scouts with whole keys, even if
// they cannot prove the limit. The hit that they usually find lowers the limit,
// and so makes the proof cheap.
type stock struct {
	finder *Finder
	census *census
	long   bool
	strand int

	query, core    string // core is the part of the query that cannot hang
	plan, other    plan
	scouting, done bool
	dealt          int

	counts  tally.Counts
	bitmaps []uint64 // room for a batch, and an empty one
	taken   []int32
	firsts  []uint32
	places  []uint32 // of all seeds
	rough   []uint8  // votes, by the low bits of a band
	ballot  ballot
	ranked  []cell
	shift   int // of the bands
	origin  int // added to diagonals, so that none is in the first band
}

// patience returns how many places a scout deals before it plans for a proof.
// A long query's are costly, and its best one stands out.
func (s *stock) patience() int {
	if s.long {
		return max(2, min(48, 12000/len(s.query)))
	}
	return 48
}

func (s *stock) begin() {
	f := s.finder
	s.query, s.dealt, s.scouting = f.strands.query[s.strand], 0, false
	hang := min(f.rule.Overhang, len(s.query)/2)
	s.core = s.query[hang : len(s.query)-hang]
	if s.done = !s.long && f.rule.lengthEdits(len(s.query), min(len(s.query), longTarget)) > f.ledger.limit; s.done {
		return
	}
	if key := s.census.Key; f.ledger.wanted > 0 && 0 < key && key <= len(s.core) {
		s.draft(&s.plan, key, false)
		s.scouting = s.plan.counting < s.scanCost()/4
	}
	if !s.scouting {
		s.cheapest(&s.plan)
	}
	s.count()
}

// replan ends the scouting, and reports whether the places are dealt anew.
func (s *stock) replan() bool {
	s.finder.flush(s.strand)
	s.scouting = false
	s.cheapest(&s.other)
	if s.other.length == s.plan.length && len(s.plan.seeds) > s.finder.ledger.limit {
		return false
	}
	s.plan, s.other = s.other, s.plan
	s.count()
	return true
}

func (s *stock) count() {
	if s.long && len(s.plan.lists) == 0 {
		s.lookUp(&s.plan)
	}
	absent, votes := 0, 0
	for i := range s.plan.seeds {
		if votes += s.plan.seeds[i].holders; s.plan.seeds[i].holders == 0 {
			absent++
		}
	}
	s.done = absent > s.finder.ledger.limit
	if x := s.finder.index; !s.done && !s.long && x.Targets.guard.Active() {
		for _, e := range s.plan.seeds {
			x.touchHolders(e)
		}
	}
	switch {
	case s.done || s.plan.way == notAtAll:
	case s.plan.way == byTally:
		s.tally()
	case s.long:
		s.voteForBands(votes)
	default:
		s.voteForTargets(votes)
	}
}

func (s *stock) tally() {
	x := s.finder.index
	words := tally.Words(x.Targets.Len())
	if s.bitmaps == nil {
		s.bitmaps = make([]uint64, (tally.Batch+1)*words)
	}
	s.counts.Reset(x.Targets.Len(), len(s.plan.seeds))
	var batch [tally.Batch][]uint64
	filled := 0
	for _, e := range s.plan.seeds {
		if e.holders == 0 {
			continue
		}
		batch[filled] = x.short.bitmap(e, s.bitmaps[filled*words:][:words])
		if filled++; filled == tally.Batch {
			s.counts.Add(&batch)
			filled = 0
		}
	}
	if filled > 0 {
		for ; filled < tally.Batch; filled++ {
			batch[filled] = s.bitmaps[tally.Batch*words:]
		}
		s.counts.Add(&batch)
	}
}

func (s *stock) voteForTargets(votes int) {
	x := s.finder.index
	words := tally.Words(x.Targets.Len())
	s.ballot.reset(votes, x.Targets.Len())
	for voter, e := range s.plan.seeds {
		list, bitmaps := x.short.holders(e, words)
		for _, target := range list {
			s.ballot.vote(target, int32(voter), 0)
		}
		for i, word := range bitmaps {
			for ; word != 0; word &= word - 1 {
				s.ballot.vote(uint32(i%words*64+bits.TrailingZeros64(word)), int32(voter), 0)
			}
		}
	}
	s.ranked = s.ballot.rank(len(s.plan.seeds), s.finder.ledger.limit)
}

// voteForBands first counts the votes of each band roughly, with no branch to
// mispredict. Most are lone ones by chance, and need not go in the ballot.
func (s *stock) voteForBands(votes int) {
	x, seeds := s.finder.index, s.plan.seeds
	s.shift = s.bandShift(&s.plan)
	shift, width := s.shift&63, 1<<s.shift
	s.origin = len(s.query) + width
	bands := (len(x.Targets.text)+s.origin)>>shift + 1
	s.places = s.places[:0]
	for _, e := range seeds {
		s.places = s.appendPlaces(s.places, e)
	}
	mask := 1<<bits.Len(uint(min(bands, 8*votes))) - 1
	s.rough = slices.Grow(s.rough[:0], mask+1)[:mask+1]
	rough, places := s.rough, s.places
	clear(rough)
	for _, e := range seeds {
		for _, place := range places[:e.holders] {
			count := &rough[(int(place)-e.offset+s.origin)>>shift&mask]
			*count = uint8(min(int(*count)+1, math.MaxUint8))
		}
		places = places[e.holders:]
	}
	needed := min(len(seeds)-s.finder.ledger.limit, math.MaxUint8)
	s.ballot.reset(2*votes, bands)
	places = s.places
	for voter, e := range seeds {
		for _, place := range places[:e.holders] {
			diagonal := int(place) - e.offset + s.origin
			id, within := diagonal>>shift, diagonal&(width-1)
			lacking := needed - int(rough[id&mask])
			if int(rough[(id+1)&mask]) >= lacking {
				s.ballot.vote(uint32(id), int32(voter), int32(within))
			}
			if int(rough[(id-1)&mask]) >= lacking {
				s.ballot.vote(uint32(id-1), int32(voter), int32(within+width))
			}
		}
		places = places[e.holders:]
	}
	s.ranked = s.ballot.rank(len(seeds), s.finder.ledger.limit)
}

// deal queues the places whose bound is at most upTo. Those with a bound below
// from have been dealt.
func (s *stock) deal(from, upTo int) {
	for !s.done {
		var finished bool
		switch s.plan.way {
		case byTally:
			finished = s.dealTallied(from, upTo)
		case byVotes:
			finished = s.dealVoted(from, upTo)
		default:
			s.dealAll(from)
			s.done = true
		}
		if finished {
			break
		}
	}
	s.finder.flush(s.strand)
}

// tires counts a place, and reports whether that has led to a new plan.
func (s *stock) tires() bool {
	s.dealt++
	return s.scouting && s.dealt > s.patience() && s.replan()
}

func (s *stock) dealTallied(from, upTo int) (finished bool) {
	f := s.finder
	s.taken = s.counts.Take(s.taken[:0], max(0, len(s.plan.seeds)-upTo))
	for _, target := range s.taken {
		if l := &f.ledger; from > l.limit || from == l.limit && l.full() && int(target) > l.top[l.wanted-1].Target {
			break
		}
		if f.queueShort(int(target), s.strand, from) && s.tires() {
			return false
		}
	}
	s.done = upTo >= len(s.plan.seeds)
	return true
}

func (s *stock) dealVoted(from, upTo int) (finished bool) {
	f, seeds := s.finder, len(s.plan.seeds)
	for ; len(s.ranked) > 0; s.ranked = s.ranked[1:] {
		c := s.ranked[0]
		bound := seeds - int(c.votes)
		if bound > min(upTo, f.ledger.limit) {
			break
		}
		if !s.long {
			f.queueShort(int(c.id), s.strand, max(from, bound))
		} else if first := int(c.id)<<s.shift - s.origin; c.least < 1<<s.shift { // else the next cell has these votes too
			f.queueAround(band{first + int(c.least), first + int(c.most)}, s.strand, max(from, bound))
		}
		if s.tires() {
			return false
		}
	}
	if upTo < seeds {
		s.done = len(s.ranked) == 0 && seeds > f.ledger.limit
		return true
	}
	// What has no vote is in reach too, unless the limit has fallen.
	f.flush(s.strand)
	s.done = seeds > f.ledger.limit
	return s.done || !s.replan()
}

func (s *stock) dealAll(from int) {
	f, x := s.finder, s.finder.index
	if !s.long {
		for target := 0; target < x.Targets.Len() && from <= f.ledger.limit; target++ {
			f.queueShort(target, s.strand, from)
		}
		return
	}
	for _, target := range x.long.targets {
		if f.rule.Global {
			f.queue(Hit{int(target), from, s.strand, everywhere})
			continue
		}
		// Bands overlap by the limit, and are few enough that little is repeated.
		length := len(x.Targets.At(int(target)))
		step := max(len(s.query), min(length/64, 32*len(s.query)), 1024)
		for lo := -len(s.query); lo <= length && from <= f.ledger.limit; lo += step {
			f.queue(Hit{int(target), from, s.strand, band{lo, lo + step + f.ledger.limit}})
		}
	}
}
