package metrics

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels/bitcount"
	"github.com/fuzzy/fuzzy/search"
)

// A BitMetric is a distance between bit codes, such as perceptual hashes. A
// code is a []uint64, and a shorter one is taken to go on with zeros. It is a
// [search.Measure] and a true metric.
type BitMetric uint8

// BitHamming counts the bits in which two codes differ.
const BitHamming BitMetric = 0

// String returns the metric's name.
func (BitMetric) String() string { return "hamming" }

// Distance returns the distance between a and b.
func (BitMetric) Distance(a, b []uint64) int { return bitcount.Distance(a, b) }

// Traits says that this is a true metric, of whole numbers.
func (BitMetric) Traits() search.Traits { return search.Traits{Metric: true, Whole: true, Lanes: true} }

// Pack copies codes end to end, each as wide as the widest.
func (BitMetric) Pack(codes [][]uint64) search.Store[[]uint64] {
	width := 1
	for _, code := range codes {
		width = max(width, len(code))
	}
	s := &bitStore{width: int64(width), words: make([]uint64, width*len(codes))}
	for i, code := range codes {
		copy(s.words[i*width:], code)
	}
	return s
}

type bitStore struct {
	width int64 // in words
	words []uint64
}

func (s *bitStore) Sections(sections *search.Sections) {
	search.Value(sections, &s.width)
	search.Section(sections, &s.words)
}

func (s *bitStore) NewProbe() search.Probe[[]uint64] {
	return &bitProbe{words: s.words, query: make([]uint64, s.width)}
}

type bitProbe struct {
	words, query []uint64
	beyond       int // the query's bits past the width of the store
}

func (p *bitProbe) Reset(query []uint64) {
	n := copy(p.query, query)
	clear(p.query[n:])
	p.beyond = bitcount.Distance(nil, query[n:])
}

func (p *bitProbe) Distance(slot int32, _ float64) float64 {
	width := len(p.query)
	return float64(p.beyond + bitcount.Distance(p.query, p.words[int(slot)*width:][:width]))
}

func (p *bitProbe) Verify(spans []search.Span, c *search.Collector) {
	for _, span := range spans {
		c.Spend(span.Len())
		end := int(span.End)
		codes := p.words[:end*len(p.query)]
		for slot := int(span.Start); slot < end && c.Limit() >= 0; slot++ {
			var distance int
			limit := int(min(c.Limit(), math.MaxInt32)) - p.beyond
			if slot, distance = bitcount.Next(codes, p.query, slot, limit); slot < end {
				c.Offer(int32(slot), float64(distance+p.beyond))
			}
		}
	}
}
