// Long seeds are rare and so cheap to count, but few fit in a query. Short ones
// prove more edits, but turn up by chance. A plan weighs the two from the sizes
// of the query's own lists. A poor plan loses only time.

package seqsieve

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/stripe"
	"github.com/fuzzy/fuzzy/kernels/tally"
)

// A seed is a part of the query. Each one that a place lacks proves an edit.
type seed struct {
	offset    int // in the query
	keys      extent
	holders   int    // how many targets or places have one of them
	scattered int    // the words or ids to read in making one bitmap of them
	loose     bool   // what is within one edit of it holds it too
	lists     extent // of its plan
}

// A way is how seeds are counted.
type way uint8

const (
	notAtAll way = iota // every target is verified
	byVotes             // seed by seed, in a hash table
	byTally             // all targets at once, in bitmaps
)

// A plan is the seeds to count and the way to count them.
type plan struct {
	way      way
	length   int // of a seed
	seeds    []seed
	lists    []extent // of the seeds, in a table of positions
	counting float64  // its cost
}

// Costs, roughly in nanoseconds.
const (
	voteCost     = 8
	bandVoteCost = 10
	sortCost     = 40  // of a seed
	blockCost    = 0.7 // of 256 targets in a tally
	rowCost      = 4   // of 32 columns in all lanes
)

// tallyPasses is how many seeds cost as much as clearing and reading a tally.
const tallyPasses = 16

// laneCost returns the cost of verifying one window among many.
func (s *stock) laneCost(window int) float64 {
	rows := min(len(s.query), 2*s.finder.ledger.limit+40)
	return 30 + float64(window/32+1)*float64(rows+15)*rowCost/stripe.Lanes
}

func (s *stock) scanCost() float64 {
	return float64(s.census.Targets) * s.laneCost(s.census.Letters/s.census.Targets)
}

// cheapest sets p to the best plan that can prove the limit.
func (s *stock) cheapest(p *plan) {
	best, least := s.bestLength(p, false, s.scanCost())
	const leastLoosening = 3000 // the cost below which loose seeds gain nothing
	if s.long && least > leastLoosening {
		// A repeat among the variants can belie the guess.
		if loose, _ := s.bestLength(p, true, least); loose > 0 {
			s.draft(p, loose, true)
			if s.lookUp(p); p.counting < least {
				return
			}
		}
		p.length = 0
	}
	if best == 0 {
		p.way, p.length, p.seeds = notAtAll, 0, p.seeds[:0]
	} else if best != p.length {
		s.draft(p, best, false)
	}
}

// bestLength returns the length of the seeds that cost least in all, or 0 if none
// beat the given cost. It drafts in p.
func (s *stock) bestLength(p *plan, loose bool, cost float64) (best int, least float64) {
	needed := s.finder.ledger.limit + 1
	if least = cost; loose {
		needed = (needed + 1) / 2
	}
	for length := min(s.census.Key, len(s.core)/needed); length > 1; length-- {
		if s.draft(p, length, loose); p.counting >= least {
			break
		}
		verifying := s.survivorCost(p)
		if p.counting+verifying < least {
			best, least = length, p.counting+verifying
		}
		if verifying < p.counting {
			break
		}
	}
	return best, least
}

// draft sets p to a plan with seeds of the given length.
func (s *stock) draft(p *plan, length int, loose bool) {
	x := s.finder.index
	p.length, p.seeds = length, slices.Grow(p.seeds[:0], len(s.core)/length)[:len(s.core)/length]
	for i := range p.seeds {
		p.seeds[i] = seed{offset: (len(s.query)-len(s.core))/2 + i*length, keys: s.census.keyRange(s.core[i*length:][:length])}
	}
	for i := 0; i < len(p.seeds) && x.Targets.guard.Active(); i++ {
		x.touchKeys(p.seeds[i].keys, s.long)
	}
	if s.long {
		for i := range p.seeds {
			p.seeds[i].holders = int(x.long.starts[p.seeds[i].keys.end] - x.long.starts[p.seeds[i].keys.first])
		}
		if p.lists = p.lists[:0]; loose {
			s.loosen(p)
		}
		p.keepRarest(min(len(p.seeds), s.finder.ledger.limit+1), bandVoteCost)
		return
	}
	needed, words := min(len(p.seeds), s.finder.ledger.limit+1), tally.Words(x.Targets.Len())
	tallying := 20*float64(len(p.seeds)) + float64((len(p.seeds)+tallyPasses)*words/4)*blockCost
	for i := range p.seeds {
		e := &p.seeds[i]
		from, to := &x.short.heads[e.keys.first], &x.short.heads[e.keys.end]
		e.holders, e.scattered = int(to.Holders-from.Holders), int(to.Listed-from.Listed)
		if bitmaps := int(to.Bitmaps - from.Bitmaps); bitmaps > 1 || e.scattered > 0 {
			e.scattered += bitmaps*words + words/16
		}
		tallying += float64(e.scattered)
	}
	// Votes pay only if enough seeds are rare to prove the limit.
	rare, spare := 0, int(tallying)-sortCost*len(p.seeds)
	most := spare / (2 * voteCost * (needed + 1))
	for i := range p.seeds {
		if p.seeds[i].holders <= most {
			rare++
		}
	}
	if p.way, p.counting = byTally, tallying; spare > 0 && rare > s.finder.ledger.limit {
		p.seeds = slices.DeleteFunc(p.seeds, func(e seed) bool { return e.holders > 2*most })
		p.keepRarest(needed, voteCost)
	}
}

// keepRarest keeps the seeds that are needed, and as many more as cost the same.
func (p *plan) keepRarest(needed int, cost float64) {
	slices.SortFunc(p.seeds, func(a, b seed) int { return cmp.Compare(a.holders, b.holders) })
	votes, kept := 0, needed
	for _, e := range p.seeds[:needed] {
		votes += e.holders
	}
	for allowed := 2*votes + 64; kept < len(p.seeds) && votes+p.seeds[kept].holders <= allowed; kept++ {
		votes += p.seeds[kept].holders
	}
	p.way, p.seeds, p.counting = byVotes, p.seeds[:kept], cost*float64(votes+2*kept)
}

// bandShift is the logarithm of a band's width, which is above the most edits
// that the seeds can prove: no such alignment strays beyond two bands.
func (s *stock) bandShift(p *plan) int {
	return max(4, bits.Len(uint(min(s.finder.ledger.limit, len(p.seeds)))))
}

// survivorCost estimates the cost of verifying what has enough seeds by chance.
func (s *stock) survivorCost(p *plan) float64 {
	limit, holders := s.finder.ledger.limit, 0
	for i := range p.seeds {
		holders += p.seeds[i].holders
	}
	cells, window := float64(s.census.Targets), s.census.Letters/s.census.Targets
	if s.long {
		cells, window, holders = float64(s.census.Letters>>s.bandShift(p)+1), len(s.query)+4*limit, 2*holders
	}
	seeds, needed := float64(len(p.seeds)), float64(len(p.seeds)-limit)
	chance := float64(holders) / cells / seeds
	if s.long || p.length < s.census.Key {
		chance = 1 - math.Exp(-chance) // a seed may occur twice in one cell
	}
	// Chernoff's bound on the tail of a Poisson distribution.
	if mean := chance * seeds; mean < needed {
		cells *= math.Exp(needed - mean + needed*math.Log(mean/needed))
	}
	return cells * s.laneCost(window)
}
