package metrics

import (
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// partialBatch holds the buffers of partials.
type partialBatch struct {
	common     lanes.Counts
	best       [batch]uint64
	candidates []int32
}

func (p *scoreProbe) partials(f *form, span search.Span, weight fraction, least float64, out []float64) {
	if weight.value() < least {
		return
	}
	eachBatch(&f.runs, span, out, func(run search.Span, length int, out []float64) {
		// No window has more in common than the whole, or is narrower than that.
		short, candidates := min(len(f.letters), length), p.partial.candidates[:0]
		for i, common := range p.commons(f, run, Infinite) {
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
