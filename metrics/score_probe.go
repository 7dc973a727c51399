package metrics

// A score is worked out for a batch of one length at a time, from what bit
// planes count. The composite scores are the best of several parts, so each
// part only improves the distances that are there, which start at 0.

import (
	"math"
	"slices"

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
	jaro                    memo[jaroCounts]
	shared                  sharedTokens
	partial                 partialBatch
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
		best := jaroCount{a: query, b: length, pairs: min(query, length)}
		if p.store.score == JaroWinkler {
			best.prefix = min(best.pairs, winklerPrefix)
		}
		return 0 - best.score()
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
	clear(out)
	switch least := 0 - limit; p.store.score {
	case Ratio, TokenSort:
		p.ratios(&p.plain, span, everything, out)
	case Partial:
		p.partials(&p.plain, span, everything, least, out)
	case TokenSet:
		p.tokenSets(span, everything, least, out)
	case Weighted:
		p.weighted(span, length, least, out)
	case Jaro, JaroWinkler:
		p.jaros(span, length, out)
	}
}

// improve keeps the lower of two distances that are minus scores. Their bits
// grow as they fall, and comparing those takes no branch.
func improve(distance *float64, other float64) {
	*distance = math.Float64frombits(max(math.Float64bits(*distance), math.Float64bits(other)))
}

// commons returns the longest common subsequences in a form.
func (p *scoreProbe) commons(f *form, span search.Span) []byte {
	counts := f.common.of(span.Start, func(counts *lanes.Counts) { p.sweeper.Common(counts, f.planes(span.Start), f.letters) })
	return inBlock(counts[:], span)
}

func (p *scoreProbe) ratios(f *form, span search.Span, weight fraction, out []float64) {
	f.runs.each(span, out, func(run search.Span, length int, out []float64) {
		query, commons := len(f.letters), p.commons(f, run)[:len(out)]
		distance := func(common int) float64 { return 0 - share(2*common, query+length).times(weight).value() }
		if len(out) < min(query, length) {
			for i, common := range commons {
				improve(&out[i], distance(int(common)))
			}
			return
		}
		table := &p.partial.table
		for common := range min(query, length) + 1 {
			table[common] = distance(common)
		}
		for i, common := range commons {
			improve(&out[i], table[common])
		}
	})
}

func (p *scoreProbe) weighted(span search.Span, length int, least float64, out []float64) {
	p.ratios(&p.plain, span, everything, out)
	partial, token, alike := weights(len(p.plain.letters), length)
	if !alike {
		p.partials(&p.plain, span, partial, least, out)
	}
	switch {
	case token.value() < least:
	case alike:
		if !p.sorted.same(&p.plain) {
			p.ratios(&p.sorted, span, token, out)
		}
		p.tokenSets(span, token, least, out)
	default:
		for i, shared := range p.shared.in(span) {
			if shared > 0 {
				improve(&out[i], -token.value())
			}
		}
		if !p.sorted.same(&p.plain) {
			p.partials(&p.sorted, span, token, least, out)
		}
		p.partialsWithoutRepeats(span, token, least, out)
	}
}

func (p *scoreProbe) partialsWithoutRepeats(span search.Span, weight fraction, least float64, out []float64) {
	p.distinct.runs.each(span, out, func(run search.Span, _ int, out []float64) {
		sorted, distinct := p.sorted.texts[run.Start:run.End], p.distinct.texts[run.Start:run.End]
		if p.single.tokens.repeats || p.sorted.sheet != p.distinct.sheet && !slices.Equal(sorted, distinct) {
			p.partials(&p.distinct, run, weight, least, out)
		}
	})
}

// tokenSets is the ratio of the distinct tokens, except for the items that share
// one with the query. Those are scored singly, if a bound leaves them a chance.
func (p *scoreProbe) tokenSets(span search.Span, weight fraction, least float64, out []float64) {
	f := &p.distinct
	query := len(f.letters)
	if query == 0 {
		return
	}
	shared, held := p.shared.in(span), p.shared.held[:0]
	for _, i := range p.shared.sharing {
		held = append(held, out[i])
	}
	p.ratios(f, span, weight, out)
	commons := p.commons(f, span)
	for k, i := range p.shared.sharing {
		out[i] = held[k]
		text, both := f.texts[span.Start+i], int(shared[i])
		length := countLetters(text)
		rest := min(query, length) - both
		score := sharedAlone(both, rest)
		ceiling := share(2*(both+min(rest, int(commons[i]))), query+length)
		improve(&out[i], 0-score.times(weight).value())
		if needed := max(least, -out[i]); rest >= 0 && ceiling.times(weight).value() >= needed {
			p.single.other.reset(text)
			improve(&out[i], 0-p.single.tokenSet(needed/weight.value()).times(weight).value())
		}
	}
}

// sharedTokens finds which items share tokens with the query.
type sharedTokens struct {
	distinct needle // the query's tokens, joined
	joined   phrase
	holders  [][]int32 // the slots that hold each of them
	letters  []int32   // of each of them, and a space

	shared  [batch]int32
	sharing []int32        // where that is not 0, from the start of the span
	held    [batch]float64 // scratch
}

func (s *sharedTokens) reset(h *holders, tokens []string) {
	s.joined, s.holders, s.letters = s.joined[:0], s.holders[:0], s.letters[:0]
	for _, token := range tokens {
		s.joined.add(token)
		s.holders, s.letters = append(s.holders, h.of(token)), append(s.letters, int32(countLetters(token)+1))
	}
	s.distinct.reset(s.joined.text())
}

// in returns for each slot of span the letters of the shared tokens, with a
// space for each, and sets sharing.
func (s *sharedTokens) in(span search.Span) []int32 {
	for _, i := range s.sharing {
		s.shared[i] = 0
	}
	s.sharing = s.sharing[:0]
	for token, slots := range s.holders {
		first, _ := slices.BinarySearch(slots, span.Start)
		for _, slot := range slots[first:] {
			if slot >= span.End {
				break
			}
			i := slot - span.Start
			if s.shared[i] == 0 {
				s.sharing = append(s.sharing, i)
			}
			s.shared[i] += s.letters[token]
		}
	}
	return s.shared[:span.Len()]
}

// partialBatch holds the buffers of partials.
type partialBatch struct {
	common     lanes.Counts
	best       [batch]uint64
	candidates []int32
	table      [256]float64
}

func (p *scoreProbe) partials(f *form, span search.Span, weight fraction, least float64, out []float64) {
	if weight.value() < least {
		return
	}
	f.runs.each(span, out, func(run search.Span, length int, out []float64) {
		// No window has more in common than the whole, or is narrower than that.
		short, candidates := min(len(f.letters), length), p.partial.candidates[:0]
		for i, common := range p.commons(f, run) {
			if len(candidates) >= fewItems && short > 0 {
				p.slideAll(f, run, length, weight, out)
				return
			}
			if share(2*int(common), short+int(common)).times(weight).value() >= max(least, -out[i]) {
				candidates = append(candidates, int32(i))
				p.partial.candidates = candidates
			}
		}
		for _, i := range candidates {
			score := p.single.windows.best(f.query, f.texts[run.Start+i], max(least, -out[i])/weight.value())
			improve(&out[i], 0-score.times(weight).value())
		}
	})
}

// slideAll scores every window of every item in a run. To spare a division for
// each, an item's best is one integer: the score in enough bits to tell any two
// apart, and beneath it the two parts of the fraction.
func (p *scoreProbe) slideAll(f *form, run search.Span, length int, weight fraction, out []float64) {
	const partBits = 9
	short, best := min(len(f.letters), length), p.partial.best[:len(out)]
	commons := inBlock(p.partial.common[:], run)[:len(best)]
	clear(best)
	p.sweeper.Windows(&p.partial.common, f.planes(run.Start), f.letters, length, func(width int) {
		total := uint64(short + width)
		each, base := 1<<32/total<<(2*partBits)+1, total<<partBits
		for i, common := range commons {
			best[i] = max(best[i], uint64(common)*each+base)
		}
	})
	for i, key := range best {
		common, total := key&(1<<partBits-1), key>>partBits&(1<<partBits-1)
		improve(&out[i], 0-share(2*int(common), int(total)).times(weight).value())
	}
}

type jaroCounts struct{ unpaired, inOrder, prefix lanes.Counts }

func (p *scoreProbe) jaros(span search.Span, length int, out []float64) {
	query := p.plain.letters
	counts := p.jaro.of(span.Start, func(c *jaroCounts) {
		planes := p.plain.planes(span.Start)
		p.sweeper.Jaro(&c.unpaired, &c.inOrder, planes, query)
		if p.store.score == JaroWinkler {
			p.sweeper.Prefix(&c.prefix, planes, query[:min(len(query), winklerPrefix)])
		}
	})
	unpaired, inOrder, prefix := inBlock(counts.unpaired[:], span), inBlock(counts.inOrder[:], span), inBlock(counts.prefix[:], span)
	for i := range out {
		pairs := len(query) - int(unpaired[i])
		out[i] = 0 - jaroCount{len(query), length, pairs, pairs - int(inOrder[i]), int(prefix[i])}.score()
	}
}
