package sieve

import (
	"math"
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels/bitcount"
	"github.com/fuzzy/fuzzy/search"
)

// Costs, in units of one table entry sifted.
const (
	bitBucketCost   = 40 // to find a bucket and fetch it
	bitScanWordCost = 1
)

// bitBucketsAtOnce is how many buckets are fetched together.
const bitBucketsAtOnce = 64

type bitWalker struct {
	*bitEngine
	query  []uint64
	beyond int // the query's bits past the width of the codes
	probes []bitProbe

	pending []bitcount.Bucket
	passed  []uint32
	seen    []uint64 // a bit for each code in met
	met     []int32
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

func (e *bitEngine) NewWalker() search.Walker[[]uint64] {
	return &bitWalker{
		bitEngine: e,
		query:     make([]uint64, e.words),
		probes:    make([]bitProbe, len(e.tables)),
		seen:      make([]uint64, (e.len()+63)/64),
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
		w.seen[code/64] = 0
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
	if len(w.tables) == 0 {
		return false
	}
	n := w.len()
	for i := range w.tables {
		t := &w.tables[i]
		key, check := w.split(w.query, t)
		own := w.buckets[t.firstBucket+int64(key):]
		w.probes[i] = bitProbe{key: key, check: check, crowd: int(own[1] - own[0]), bucketCost: bitBucketCost + n>>t.keyWidth, nextKeys: 1}
	}
	budget := len(w.codes) * bitScanWordCost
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

// verify empties the pending buckets. Each step is a loop without branches, so
// that its cache misses overlap.
func (w *bitWalker) verify(c *search.Collector) {
	w.passed = bitcount.Sift(w.passed[:0], w.checks, w.pending)
	w.pending = w.pending[:0]
	fresh := 0
	for _, at := range w.passed {
		code := uint32(w.entries[at])
		word := w.seen[code/64]
		w.seen[code/64] = word | 1<<(code%64)
		w.passed[fresh] = code
		fresh += int(^word >> (code % 64) & 1)
	}
	c.Spend(fresh)
	first := len(w.met)
	distances := w.passed[:fresh]
	for i, code := range distances {
		w.met = append(w.met, int32(code))
		distances[i] = uint32(bitcount.Distance(w.query, w.code(int(code))))
	}
	for i, code := range w.met[first:] {
		w.offer(code, int(distances[i]), c)
	}
}

func (w *bitWalker) scan(c *search.Collector) {
	n := w.len()
	c.Spend(n)
	for code := 0; code < n; code++ {
		var distance int
		if code, distance = bitcount.Next(w.codes, w.query, code, w.limit(c.Limit())); code < n {
			w.offer(int32(code), distance, c)
		}
	}
}

// offer proposes the copies of a code, but no more than can be wanted.
func (w *bitWalker) offer(code int32, storedDistance int, c *search.Collector) {
	distance := float64(storedDistance + w.beyond)
	if len(w.copies) == 0 {
		c.Offer(code, distance)
		return
	}
	if distance > c.Limit() {
		return
	}
	wanted := c.Count()
	for _, item := range w.copies[w.firstCopy[code]:w.firstCopy[code+1]] {
		c.Offer(item, distance)
		if wanted > 0 && c.Admits(item) {
			if wanted--; wanted == 0 {
				return
			}
		}
	}
}
