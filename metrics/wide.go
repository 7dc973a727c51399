package metrics

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// A planeMetric is a distance that bit planes can work out.
type planeMetric interface {
	least(a, b int) int
	sweep(s *lanes.Sweeper, out *tallies, p *lanes.Planes, query []rune)
	// distances reads the tallies of a span of words of length b, for a query of length a.
	distances(t *tallies, span search.Span, a, b int, out []float64)
}

// tallies are what a sweep leaves for each word of a block, in one or the other.
type tallies struct {
	counts lanes.Counts
	gains  [batch]uint16
}

func (e Edit) sweep(s *lanes.Sweeper, out *tallies, p *lanes.Planes, query []rune) {
	if e == Indel || e == LCS {
		s.Common(&out.counts, p, query)
	} else {
		s.Saved(&out.counts, e.inLanes(), p, query)
	}
}

func (e Edit) distances(t *tallies, span search.Span, a, b int, out []float64) {
	counts := inBlock(t.counts[:], span)[:len(out)]
	if e == Indel {
		for i, common := range counts {
			out[i] = float64(a + b - 2*int(common))
		}
		return
	}
	whole := byte(a + b)
	if e == LCS {
		whole = byte(max(a, b))
	}
	for i, saved := range counts {
		out[i] = float64(whole - saved)
	}
}

const (
	// wideSpan is the fewest slots that are worth a sweep of their block.
	wideSpan = 64
	// Byte lanes beat bit planes up to narrowLimit edits, where they fill only a
	// band, and for queries of up to narrowQuery letters, whose limit soon falls.
	narrowLimit, narrowQuery = 6, 16
	// lanePasses over all items in byte lanes cost what laying out planes does.
	lanePasses = 4
)

// A wideStore adds bit planes to a store, for the work that a limit does not
// cut short: long spans, in order of length. They hold nothing to be saved.
type wideStore struct {
	search.Store[string]
	metric planeMetric
	lanes  bool          // the inner store has byte lanes
	sheet  func() *sheet // nil if the items are not in order of length
	unpaid atomic.Int64  // slots to measure without planes before they pay
}

func widen(inner search.Store[string], hasLanes bool, metric planeMetric, items []string) search.Store[string] {
	if len(items) < wideSpan {
		return inner
	}
	s := &wideStore{Store: inner, metric: metric, lanes: hasLanes, sheet: sync.OnceValue(func() *sheet {
		if s := newSheet(items); slices.IsSorted(s.runs.lengths) {
			return s
		}
		return nil
	})}
	if hasLanes {
		s.unpaid.Store(lanePasses * int64(len(items)))
	}
	return s
}

func (s *wideStore) NewProbe() search.Probe[string] {
	return &wideProbe{Probe: s.Store.NewProbe(), store: s}
}

type wideProbe struct {
	search.Probe[string]
	store *wideStore
	query string
	ready bool
	*wideState
}

// wideState is made on first need, which in a tree never comes.
type wideState struct {
	sheet   *sheet
	letters []rune
	sweeper *lanes.Sweeper
	tallies memo[tallies]
	scanner scanner
}

func (p *wideProbe) Reset(query string) {
	p.Probe.Reset(query)
	p.query, p.ready = query, false
}

// prepare reports whether planes should measure span.
func (p *wideProbe) prepare(span search.Span) bool {
	if span.Len() < wideSpan {
		return p.ready && p.tallies.has(span.Start)
	}
	s := p.store
	if s.unpaid.Load() > 0 && s.unpaid.Add(-int64(span.Len())) >= 0 || s.sheet() == nil {
		return false
	}
	if p.wideState == nil {
		p.wideState = &wideState{sheet: s.sheet(), sweeper: lanes.NewSweeper(kernels.Active())}
	}
	if !p.ready {
		p.letters = edit.AppendLetters(p.letters[:0], p.query)
		p.tallies.forget()
		p.ready = len(p.letters) <= lanes.MaxLength
	}
	return p.ready
}

func (p *wideProbe) Distances(span search.Span, out []float64) {
	if p.prepare(span) {
		p.sheet.runs.fill(p, span, out)
	} else {
		search.Distances(p.Probe, span, out)
	}
}

func (p *wideProbe) Verify(spans []search.Span, c *search.Collector) {
	narrow := func() bool { return p.store.lanes && (len(p.query) <= narrowQuery || c.Limit() <= narrowLimit) }
	if len(spans) != 1 || narrow() || !p.prepare(spans[0]) {
		p.Probe.Verify(spans, c)
		return
	}
	p.sheet.runs.outwards(spans[0], len(p.letters), func(run search.Span, length int) {
		for floor := p.floor(length); run.Len() > 0 && floor <= c.Limit(); {
			if narrow() || length > lanes.MaxLength {
				p.scanner.one[0] = run
				p.Probe.Verify(p.scanner.one[:], c)
				return
			}
			run = p.scanner.verifyBatch(p, run, length, c)
		}
	})
}

func (p *wideProbe) floor(length int) float64 {
	return float64(p.store.metric.least(len(p.letters), length))
}

func (p *wideProbe) measureRun(span search.Span, length int, _ float64, out []float64) {
	if length > lanes.MaxLength {
		search.Distances(p.Probe, span, out)
		return
	}
	metric := p.store.metric
	t := p.tallies.of(span.Start, func(t *tallies) { metric.sweep(p.sweeper, t, p.sheet.planes(span.Start), p.letters) })
	metric.distances(t, span, len(p.letters), length, out)
}
