package wordstore

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// A Metric is an edit distance in its two forms. It is never less than the
// difference in length, and taking two letters for one never raises it.
type Metric struct {
	Lanes lanes.Metric
	// NewQuery measures one word at a time, for those that lanes cannot settle.
	NewQuery func() search.Query[string]
}

// MetricOf returns the Metric of a measure that packs its items in a [Store].
func MetricOf(measure search.Measure[string]) (Metric, bool) {
	if store, ok := measure.Pack(nil).(*Store); ok {
		return store.metric, true
	}
	return Metric{}, false
}

// A Store is a [search.Store] of strings under an edit distance.
type Store struct {
	metric    Metric
	words     *Words
	layout    Layout
	ascending bool // the words are in order of length
}

// Pack puts items[i] in slot i.
func (m Metric) Pack(items []string) *Store {
	s := &Store{metric: m, words: NewWords(items)}
	s.layout = s.words.lay(false)
	s.ascending = slices.IsSortedFunc(s.layout.blocks, func(next, b block) int {
		return int(next.shortest) - int(b.longest)
	})
	return s
}

// Sections implements [search.Flat].
func (s *Store) Sections(sections *search.Sections) {
	s.words.Sections(sections)
	s.layout.Sections(sections)
	search.Value(sections, &s.ascending)
}

// NewProbe implements [search.Store].
func (s *Store) NewProbe() search.Probe[string] { return storeProbe{s.words.NewProbe(s.metric), s} }

type storeProbe struct {
	*Probe
	store *Store
}

func (p storeProbe) Verify(spans []search.Span, c *search.Collector) {
	p.Begin(&p.store.layout, c, Unlimited)
	if p.store.ascending && len(spans) == 1 {
		p.Scan(spans[0])
		return
	}
	for _, span := range spans {
		p.queue(span)
	}
	p.finish()
}

func (p storeProbe) Distances(span search.Span, out []float64) {
	p.Begin(&p.store.layout, nil, Unlimited)
	if p.metric == lanes.Hamming {
		for i := range out[:span.Len()] {
			out[i] = math.Inf(1) // the lanes report only words of the query's length
		}
	}
	p.out, p.outStart = out, span.Start
	p.queue(span)
	p.finish()
}

// HasLanes implements [search.PartlyLaned]: words too long for the lanes are
// measured one by one.
func (s *Store) HasLanes() bool {
	const samples = 32
	blocks, long := s.layout.blocks, 0
	for i := 0; i < samples && len(blocks) > 0; i++ {
		if !blocks[i*len(blocks)/samples].fitsLanes() {
			long++
		}
	}
	return long <= samples/2
}
