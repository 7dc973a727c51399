package wordstore

// The kernels can let a word lose any of its first letters for free. With both
// strings backwards, that is the distance to the word's closest prefix. No prefix
// more than limit letters longer than the query matters, so a search reads only
// the last few rows of each block.

import (
	"slices"

	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// headLength is how many letters of a word are laid out. The lanes take half as
// many of a query, and only rule words out for a longer one.
const headLength = 128

// A PrefixStore is a [search.Store] of strings under the distance to their
// closest prefix. Its slots must be in the order of their ids.
type PrefixStore struct {
	metric Metric
	words  *Words
	layout Layout
}

// PackPrefixes puts items[i] in slot i. The metric's NewQuery measures to prefixes.
func (m Metric) PackPrefixes(items []string) *PrefixStore {
	words := NewWords(items)
	return &PrefixStore{m, words, words.lay(true)}
}

// Sections implements [search.Flat].
func (s *PrefixStore) Sections(sections *search.Sections) {
	s.words.Sections(sections)
	s.layout.Sections(sections)
}

// NewProbe implements [search.Store].
func (s *PrefixStore) NewProbe() search.Probe[string] {
	p := &prefixProbe{Probe: s.words.NewProbe(s.metric), store: s}
	if p.batch.Suffixes = true; p.metric == lanes.Indel || p.metric == lanes.Hamming {
		p.metric = lanes.Levenshtein // which is never greater
	}
	return p
}

type prefixProbe struct {
	*Probe
	store  *PrefixStore
	length int // of the whole query, which no finite distance exceeds
}

func (p *prefixProbe) Reset(query string) {
	p.Probe.Reset(query)
	p.length, p.codes = len(p.codes), p.codes[:min(len(p.codes), headLength/2)]
	p.exact = p.exact && p.length == len(p.codes) && p.metric == p.store.metric.Lanes
	slices.Reverse(p.codes)
}

func (p *prefixProbe) Verify(spans []search.Span, c *search.Collector) {
	p.Begin(&p.store.layout, c, p.length)
	for _, span := range spans {
		p.measure(c.Trim(span), c)
	}
	p.offer()
}

func (p *prefixProbe) measure(span search.Span, c *search.Collector) {
	blocks := p.layout.blocks
	b, end := blocksOf(span)
	search.Touch(p.layout.guard, blocks[b:end])
	// The first batches are small, as their words bring the limit down for the rest.
	for size := 2; b < end; size = min(2*size, lanes.MaxBlocks) {
		// Once this slot would lose a tie, so would all after it.
		if p.ceiling = wholeEdits(c.LimitFor(max(span.Start, b*lanes.Width)), p.length); p.ceiling < 0 {
			return
		}
		most := uint16(len(p.codes) + min(p.ceiling, len(p.codes)))
		columns := min(blocks[b].longest, most)
		for ; b < end && p.queued < size && min(blocks[b].longest, most) == columns; b++ {
			t := taskIn(span, b)
			p.tasks[p.queued], p.rows[p.queued] = t, blocks[b].row+uint32(blocks[b].longest-columns)
			p.queued++
			c.Spend(t.count())
		}
		p.shape = shape{0, columns}
		p.flush()
	}
}
