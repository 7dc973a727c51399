package metrics

import (
	"encoding/binary"
	"math"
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
	sweep(s *lanes.Sweeper, out *tallies, p *lanes.Planes, query []rune, limit int)
	// distances reads the tallies of a span of words of length b, for a query of length a.
	distances(t *tallies, span search.Span, a, b int, out []float64)
}

// tallies are what a sweep leaves for each word of a block, in one or the other.
type tallies struct {
	counts lanes.Counts
	gains  [batch]uint16
}

func (e Edit) sweep(s *lanes.Sweeper, out *tallies, p *lanes.Planes, query []rune, limit int) {
	switch e {
	case Indel:
		s.Common(&out.counts, p, query, limit)
	case LCS:
		s.Common(&out.counts, p, query, 2*min(limit, lanes.MaxLength))
	default:
		s.Saved(&out.counts, e.inLanes(), p, query, limit)
	}
}

// fromCount says what a sweep's count is worth: the distance is whole less each
// times the count, though modulo 256 where each is 1.
func (e Edit) fromCount(a, b int) (whole, each int) {
	switch e {
	case Indel:
		return a + b, 2
	case LCS:
		return max(a, b), 1
	}
	return a + b, 1
}

func (e Edit) distances(t *tallies, span search.Span, a, b int, out []float64) {
	whole, each := e.fromCount(a, b)
	mask := 256*each - 1
	for i, count := range inBlock(t.counts[:], span)[:len(out)] {
		out[i] = float64((whole - each*int(count)) & mask)
	}
}

const (
	// wideSpan is the fewest slots that are worth a sweep of their block.
	wideSpan = 64
	// Byte lanes beat bit planes up to narrowLimit edits, where they fill only a
	// band, and for queries of up to narrowQuery letters, whose limit soon falls.
	narrowLimit, narrowQuery = lanes.BandLimit, 16
	// lanePasses over all items in byte lanes cost what laying out planes does.
	lanePasses = 1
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

func (p *wideProbe) measureRun(span search.Span, length int, limit float64, out []float64) {
	if length > lanes.MaxLength {
		search.Distances(p.Probe, span, out)
		return
	}
	p.store.metric.distances(p.sweep(span.Start, wholeLimit(limit)), span, len(p.letters), length, out)
}

func (p *wideProbe) sweep(slot int32, limit int) *tallies {
	return p.tallies.of(slot, limit, func(t *tallies) {
		p.store.metric.sweep(p.sweeper, t, p.sheet.planes(slot), p.letters, limit)
	})
}

// ByteDistances spares a matrix of short strings the trip through floats, which
// costs more than measuring them.
func (p *wideProbe) ByteDistances(span search.Span, out []byte) bool {
	e, plain := p.store.metric.(Edit)
	if !plain || !p.prepare(span) {
		return false
	}
	runs, query := &p.sheet.runs, len(p.letters)
	if e.greatest(query, runs.lengthAt(span.End-1)) > lanes.MaxLength {
		return false
	}
	eachBatch(runs, span, out, func(part search.Span, length int, out []byte) {
		counts := inBlock(p.sweep(part.Start, Infinite).counts[:], part)
		whole, each := e.fromCount(query, length)
		subtractBytes(out, whole, each, counts)
	})
	return true
}

// subtractBytes sets out[i] to whole less each times counts[i], modulo 256.
func subtractBytes(out []byte, whole, each int, counts []byte) {
	if counts = counts[:len(out)]; len(out) < 8 || whole > math.MaxUint8 {
		for i, count := range counts {
			out[i] = byte(whole - each*int(count))
		}
		return
	}
	// No byte borrows from the next, so eight can go at once.
	wholes, last := uint64(whole)*0x0101010101010101, len(out)-8
	eight := func(at int) {
		binary.LittleEndian.PutUint64(out[at:at+8], wholes-uint64(each)*binary.LittleEndian.Uint64(counts[at:at+8]))
	}
	for at := 0; at < last; at += 8 {
		eight(at)
	}
	eight(last)
}

// HasLanes implements [search.PartlyLaned]. A tree's buckets are measured by
// the inner store.
func (s *wideStore) HasLanes() bool {
	inner, ok := s.Store.(search.PartlyLaned)
	return ok && inner.HasLanes()
}
