package sieve

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/bitcount"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
	"github.com/fuzzy/fuzzy/search"
)

// Costs, in units of one table entry sifted.
const (
	bitBucketCost   = 40 // to find a bucket and fetch it
	bitScanWordCost = 1
)

const (
	bitBucketsAtOnce = 64 // fetched together
	bitFewBuckets    = 8  // whose entries are worth fetching before any has passed
)

type bitWalker struct {
	*bitEngine
	query      []uint64
	beyond     int // the query's bits past the width of the codes
	probes     []bitProbe
	mostTokens int // that can cost less than a scan

	pending []bitcount.Bucket
	passed  []uint32
	seen    []uint64 // a bit for each code in met
	met     []uint32
	places  []uint32
}

// A bitProbe is a query's plan for one table.
type bitProbe struct {
	key, check uint32
	tokens     int // keys that differ in fewer bits than this are visited
	crowd      int // entries under the query's own key, which others near it may share
	bucketCost int
	nextKeys   int // how many more keys one more token would visit
}

func (p *bitProbe) nextCost() int { return p.crowd + p.nextKeys*p.bucketCost }

func (e *bitEngine) bucketCost(t *bitTable) int { return bitBucketCost + int(e.distinct)>>t.keyWidth }

func (e *bitEngine) scanCost() int { return len(e.codes) * bitScanWordCost }

// affordableTokens deals tokens evenly until they cost as much as a scan. No
// query does much better, so a wider search needs no plan to know that it scans.
func (e *bitEngine) affordableTokens() (tokens int) {
	budget, keys := e.scanCost(), slices.Repeat([]int{1}, len(e.tables))
	for flips := 0; len(e.tables) > 0; flips++ {
		for i := range e.tables {
			t := &e.tables[i]
			if budget -= keys[i] * e.bucketCost(t); budget < 0 || keys[i] == 0 {
				return tokens
			}
			keys[i], tokens = keys[i]*(int(t.keyWidth)-flips)/(flips+1), tokens+1
		}
	}
	return 0
}

func (e *bitEngine) NewWalker() search.Walker[[]uint64] {
	return &bitWalker{
		bitEngine:  e,
		mostTokens: e.affordableTokens(),
		query:      make([]uint64, e.words),
		probes:     make([]bitProbe, len(e.tables)),
		seen:       make([]uint64, (e.len()+63)/64),
	}
}

func (w *bitWalker) Walk(query []uint64, c *search.Collector) error {
	n := copy(w.query, query)
	clear(w.query[n:])
	w.beyond = bitcount.Distance(nil, query[n:])
	// The nearest few are sought within a radius that widens until they are in it.
	for radius := -1; radius < w.limit(c.Reach()); {
		if radius += len(w.tables); c.Count() == 0 || radius+len(w.tables) >= w.limit(c.Reach()) {
			radius = w.limit(c.Reach())
		}
		if !w.plan(radius) {
			w.scan(c)
			break
		}
		w.visit(c)
	}
	for _, code := range w.met {
		w.seen[code&^bitHasCopies/64] = 0
	}
	w.met = w.met[:0]
	return nil
}

// limit returns the greatest distance between stored bits that distance allows.
func (w *bitWalker) limit(distance float64) int {
	if distance < 0 {
		return -1
	}
	return int(min(distance, math.MaxInt32)) - w.beyond
}

// plan deals out radius+1 tokens, each to the table where it costs least. It
// reports false if a scan would cost less.
func (w *bitWalker) plan(radius int) bool {
	if len(w.tables) == 0 || radius >= w.mostTokens {
		return false
	}
	for i := range w.tables {
		t := &w.tables[i]
		key, check := w.split(w.query, t)
		w.probes[i] = bitProbe{key: key, check: check, bucketCost: w.bucketCost(t), nextKeys: 1}
	}
	for i := range w.probes {
		own := w.buckets[w.tables[i].firstBucket+int64(w.probes[i].key):]
		w.probes[i].crowd = int(own[1] - own[0])
	}
	budget := w.scanCost()
	for range radius + 1 {
		cheapest, cost := 0, math.MaxInt
		for i := range w.probes {
			if next := w.probes[i].nextCost(); next < cost {
				cheapest, cost = i, next
			}
		}
		p := &w.probes[cheapest]
		if budget -= cost; budget < 0 || p.nextKeys == 0 {
			return false
		}
		p.nextKeys = p.nextKeys * (int(w.tables[cheapest].keyWidth) - p.tokens) / (p.tokens + 1)
		p.tokens++
	}
	return true
}

// visit offers every code in the planned buckets that passes its check.
func (w *bitWalker) visit(c *search.Collector) {
	for i := range w.tables {
		t, p := &w.tables[i], &w.probes[i]
		tokens := 0
		for j := i; j < i+int(t.reach); j++ {
			if j < len(w.probes) {
				tokens += w.probes[j].tokens
			} else {
				tokens += w.probes[j-len(w.probes)].tokens
			}
		}
		buckets := w.buckets[t.firstBucket:]
		for flips := range p.tokens {
			for mask := uint32(1)<<flips - 1; mask>>t.keyWidth == 0; mask = nextWithSameCount(mask) {
				key := p.key ^ mask
				w.pending = append(w.pending, bitcount.Bucket{Start: buckets[key], End: buckets[key+1], Check: p.check, Limit: int32(tokens - 1 - flips)})
				if len(w.pending) == bitBucketsAtOnce {
					w.verify(c)
				}
				if mask == 0 {
					break
				}
			}
		}
	}
	w.verify(c)
}

// nextWithSameCount returns the next greater number with as many bits set.
func nextWithSameCount(mask uint32) uint32 {
	carried := mask + mask&-mask
	return carried | (mask^carried)>>2>>(bits.TrailingZeros32(mask)&31)
}

// verify empties the pending buckets. Each step first asks for all that it will
// read, so that its cache misses overlap.
func (w *bitWalker) verify(c *search.Collector) {
	if len(w.pending) <= bitFewBuckets {
		w.places = w.places[:0]
		for _, bucket := range w.pending {
			w.places = append(w.places, bucket.Start, bucket.End)
		}
		prefetch.Each(w.entries, 1, w.places)
	}
	passed := bitcount.Sift(w.passed[:0], w.checks, w.pending)
	w.passed, w.pending = passed, w.pending[:0]
	prefetch.Each(w.entries, 1, passed)
	first, entries, seen := len(w.met), w.entries, w.seen
	w.met = slices.Grow(w.met, len(passed))
	fresh, count := w.met[first:first+len(passed)], 0
	for _, at := range passed {
		entry := entries[at]
		code := entry &^ bitHasCopies
		word := seen[code/64]
		seen[code/64] = word | 1<<(code%64)
		fresh[count], passed[count] = entry, code
		count += int(^word >> (code % 64) & 1)
	}
	w.met = w.met[:first+count]
	c.Spend(count)
	prefetch.Each(w.codes, int(w.words), passed[:count])
	for i, code := range passed[:count] {
		distance := float64(w.beyond + bitcount.Distance(w.query, w.code(int(code))))
		if c.Offer(int32(code), distance); fresh[i] >= bitHasCopies && distance <= c.Limit() {
			w.offerCopies(code, distance, c)
		}
	}
}

// offerCopies proposes the later copies of a code, but no more than can be wanted.
func (w *bitWalker) offerCopies(code uint32, distance float64, c *search.Collector) {
	wanted := c.Count()
	for _, item := range w.copies[w.laterCopies[code]:] {
		if item < 0 {
			return
		}
		c.Offer(item, distance)
		if wanted > 0 && c.Admits(item) {
			if wanted--; wanted == 0 {
				return
			}
		}
	}
}

func (w *bitWalker) scan(c *search.Collector) {
	n := w.len()
	c.Spend(n)
	for code := 0; code < n; code++ {
		var distance int
		if code, distance = bitcount.Next(w.codes, w.query, code, w.limit(c.Limit())); code < n {
			c.Offer(int32(code), float64(w.beyond+distance))
		}
	}
}
