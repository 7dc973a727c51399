package wordstore

import (
	"math"
	"math/bits"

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
	letters   int // if not 0, shares of so many are offered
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

func (t task) count() int { return bits.OnesCount32(t.lanes) }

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
	p.layout, p.batch.Data, p.collector, p.ceiling, p.letters = l, l.data, c, ceiling, 0
	p.queued, p.mixed, p.hits = 0, p.mixed[:0], p.hits[:0] // damage to a saved index may have cut the last query short
}

// BeginShares is Begin for a score: in place of a word's edits, it offers minus
// the share of so many letters that they leave.
func (p *Probe) BeginShares(l *Layout, c *search.Collector, ceiling, letters int) {
	p.Begin(l, c, ceiling)
	p.letters = letters
}

// Limit returns the most edits that still matter, or -1 if none do.
func (p *Probe) Limit() int {
	if p.collector == nil || p.letters > 0 {
		return p.ceiling
	}
	return wholeEdits(p.collector.Limit(), p.ceiling)
}

// Reach returns the most edits that a search must still cover, or -1.
func Reach(c *search.Collector) int { return wholeEdits(c.Reach(), Unlimited) }

func wholeEdits(distance float64, most int) int {
	switch {
	case distance < 0:
		return -1
	case distance < float64(most):
		return int(distance)
	}
	return most
}

// distanceOf returns what to offer for so many edits.
func (p *Probe) distanceOf(edits int) float64 {
	if p.letters > 0 {
		return 0 - float64(p.letters-edits)/float64(p.letters)
	}
	return float64(edits)
}

// Budget returns a number of edits, out of total, beyond which the share that
// remains is certainly less than least. It errs upwards by rounding alone.
func Budget(total int, least float64) int {
	return int(float64(total)*(1-min(max(least, 0), 1)) + 1e-6)
}
