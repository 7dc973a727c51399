package metrics

// A score is worked out for a batch of one length at a time, from what bit
// planes count. The composite scores are the best of several parts, so each
// part only improves the distances that are there, which start at 0.

import (
	"math"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

type scoreProbe struct {
	store                   *scoreStore
	single                  *ScoreQuery // for one item at a time
	sweeper                 *lanes.Sweeper
	scanner                 scanner
	plain, sorted, distinct form
	jaro                    jaroBatch
	shared                  sharedTokens
	partial                 partialBatch
	table                   shareTable
	spare                   [batch]float64
}

// A form is the query and the items, both as they are or with their tokens rearranged.
type form struct {
	*sheet
	query   *needle
	letters []rune
	common  memo[lanes.Counts]
}

func (f *form) reset(query *needle) {
	f.query, f.letters = query, edit.AppendLetters(f.letters[:0], query.text)
	f.common.forget()
}

// same reports whether two forms would give the same results.
func (f *form) same(g *form) bool { return f.sheet == g.sheet && f.query.text == g.query.text }

func (p *scoreProbe) Reset(query string) {
	q := p.single
	q.Reset(query)
	p.jaro.forget()
	switch p.store.score {
	case TokenSort:
		p.plain.reset(&q.sorted)
	case TokenSet, Weighted:
		p.shared.reset(&p.store.holders, q.tokens.distinct)
		p.plain.reset(&q.plain)
		p.sorted.reset(&q.sorted)
		p.distinct.reset(&p.shared.distinct)
	default:
		p.plain.reset(&q.plain)
	}
}

func (p *scoreProbe) Distance(slot int32, limit float64) float64 {
	return 0 - p.single.from(p.plain.texts[slot], 0-limit)
}

func (p *scoreProbe) Distances(span search.Span, out []float64) { p.plain.runs.fill(p, span, out) }

func (p *scoreProbe) Verify(spans []search.Span, c *search.Collector) {
	p.scanner.verify(p, &p.plain.runs, len(p.plain.letters), spans, c)
}

func (p *scoreProbe) floor(length int) float64 {
	query := len(p.plain.letters)
	ratio := share(2*min(query, length), query+length)
	switch p.store.score {
	case Ratio, TokenSort:
		return 0 - ratio.value()
	case Jaro, JaroWinkler:
		return 0 - p.bestJaro(length, min(query, length))
	case Weighted:
		partial, token, _ := weights(query, length)
		return 0 - ratio.max(partial).max(token).value()
	}
	return -1
}

// fewItems are scored sooner one by one than by a sweep of their block.
const fewItems = 12

func (p *scoreProbe) measureRun(span search.Span, length int, limit float64, out []float64) {
	query := len(p.plain.letters)
	if min(query, length) == 0 || max(query, length) > lanes.MaxLength || len(p.plain.texts) < fewItems {
		for i := range out {
			out[i] = p.Distance(span.Start+int32(i), limit)
		}
		return
	}
	switch p.store.score {
	case Ratio, TokenSort:
		p.plainRatios(span, length, 0-limit, out)
	case Jaro, JaroWinkler:
		p.jaros(span, length, 0-limit, out)
	default:
		p.composites(span, length, 0-limit, out)
	}
}

func (p *scoreProbe) composites(span search.Span, length int, least float64, out []float64) {
	clear(out)
	switch p.store.score {
	case Partial:
		p.partials(&p.plain, span, everything, least, out)
	case TokenSet:
		p.tokenSets(span, everything, least, out)
	case Weighted:
		p.weighted(span, length, least, out)
	}
}

// improve keeps the lower of two distances that are minus scores. Their bits
// grow as they fall, and comparing those takes no branch.
func improve(distance *float64, other float64) {
	*distance = math.Float64frombits(max(math.Float64bits(*distance), math.Float64bits(other)))
}

// commons returns the longest common subsequences in a form, or less for items
// whose indel distance is beyond limit.
func (p *scoreProbe) commons(f *form, span search.Span, limit int) []byte {
	counts := f.common.of(span.Start, limit, func(counts *lanes.Counts) {
		p.sweeper.Common(counts, f.planes(span.Start), f.letters, limit)
	})
	return inBlock(counts[:], span)
}

func (p *scoreProbe) plainRatios(span search.Span, length int, least float64, out []float64) {
	f := &p.plain
	// One sweep serves the whole block, so it takes the limit of the last item.
	last := min(int(span.Start)/batch*batch+batch, len(f.texts)) - 1
	limit := wordstore.Budget(len(f.letters)+max(length, f.runs.lengthAt(int32(last))), least)
	p.writeRatios(p.commons(f, span, limit), len(f.letters), length, everything, out)
}

func (p *scoreProbe) writeRatios(commons []byte, a, b int, weight fraction, out []float64) {
	if a+b == 0 {
		p.table.write(out, commons, 0, int(weight.num), 0, int(weight.den))
	} else {
		p.table.write(out, commons, min(a, b), 0, 2*int(weight.num), (a+b)*int(weight.den))
	}
}

func (p *scoreProbe) ratios(f *form, span search.Span, weight fraction, out []float64) {
	eachBatch(&f.runs, span, out, func(run search.Span, length int, out []float64) {
		ratios := p.spare[:len(out)]
		p.writeRatios(p.commons(f, run, Infinite), len(f.letters), length, weight, ratios)
		for i, ratio := range ratios {
			improve(&out[i], ratio)
		}
	})
}
