package wordstore

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// Unlimited is a number of edits that no two strings exceed.
const Unlimited = math.MaxInt32

// A Probe measures a query against [Words], in any [Layout] of them. It
// belongs to one goroutine.
type Probe struct {
	// Work adds up what measuring has cost, in rows of a block.
	Work int

	words  *Words
	metric lanes.Metric

	// The query is prepared for the lanes and for single words on first need.
	query       string
	codes       []byte
	lanes       *lanes.Query
	single      search.Query[string]
	lanesReady  bool
	singleReady bool
	exact       bool // no code of the query is shared

	// Results go to the collector or, if that is nil, to out.
	layout    *Layout
	collector *search.Collector
	ceiling   int
	out       []float64
	outStart  int32

	batch  lanes.Batch
	shape  shape // of the batch
	queued int   // blocks in it
	rows   [lanes.MaxBlocks]uint32
	tasks  [lanes.MaxBlocks]task
	hits   []hit
	firsts []block // of some spans
	mixed  []task  // blocks of unequal words, waiting to be sorted into batches
}

// A task is some lanes of one block.
type task struct {
	block int32
	lanes uint32
}

// A hit is a slot within the limit, not yet offered.
type hit struct{ slot, distance int32 }

// NewProbe returns a probe with the empty query.
func (w *Words) NewProbe(m Metric) *Probe {
	return &Probe{words: w, metric: m.Lanes, single: m.NewQuery(), lanes: lanes.NewQuery(kernels.Active())}
}

// Reset implements [search.Probe].
func (p *Probe) Reset(query string) {
	p.query = query
	p.codes, p.exact = p.words.alphabet.appendCodes(p.codes[:0], query)
	p.lanesReady, p.singleReady = false, false
}

// Distance implements [search.Probe], for a word by its number.
func (p *Probe) Distance(word int32, limit float64) float64 {
	if !p.singleReady {
		p.single.Reset(p.query)
		p.singleReady = true
	}
	return p.single.Distance(p.words.Text(word), limit)
}

// Begin directs the calls that follow: they measure slots of the layout, and
// offer c the numbers of the words that are at most ceiling edits away.
func (p *Probe) Begin(l *Layout, c *search.Collector, ceiling int) {
	p.layout, p.batch.Data, p.collector, p.ceiling = l, l.data, c, ceiling
	p.queued, p.mixed, p.hits = 0, p.mixed[:0], p.hits[:0] // damage to a saved index may have cut the last query short
}

// Limit returns the most edits that still matter, or -1 if none do.
func (p *Probe) Limit() int {
	if p.collector == nil {
		return p.ceiling
	}
	switch limit := p.collector.Limit(); {
	case limit < 0:
		return -1
	case limit < float64(p.ceiling):
		return int(limit)
	}
	return p.ceiling
}
