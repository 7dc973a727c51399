package metrics

import (
	"slices"

	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
)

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
	eachBatch(&p.distinct.runs, span, out, func(run search.Span, _ int, out []float64) {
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
	commons := p.commons(f, span, Infinite)
	for k, i := range p.shared.sharing {
		out[i] = held[k]
		text, both := f.texts[span.Start+i], int(shared[i])
		length := f.runs.lengthAt(span.Start + i)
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
		s.holders, s.letters = append(s.holders, h.of(token)), append(s.letters, int32(edit.CountLetters(token)+1))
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
