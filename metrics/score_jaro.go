package metrics

import (
	"sort"

	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// jaroBatch holds the buffers of jaros.
type jaroBatch struct {
	memo[jaroCounts]
	paired     *jaroCounts // whose pairs the sweeper still holds
	candidates [batch]uint16
}

type jaroCounts struct {
	unpaired, prefix, inOrder lanes.Counts
	ordered                   bool // inOrder is filled
}

// bestJaro returns the highest score of an item with so many pairs.
func (p *scoreProbe) bestJaro(length, pairs int) float64 {
	best := jaroCount{a: len(p.plain.letters), b: length, pairs: pairs}
	if p.store.score == JaroWinkler {
		best.prefix = min(pairs, winklerPrefix)
	}
	return best.score()
}

// jaros counts the pairs of every item, and their order only for those that
// have enough.
func (p *scoreProbe) jaros(span search.Span, length int, least float64, out []float64) {
	query, planes, j := p.plain.letters, p.plain.planes(span.Start), &p.jaro
	pair := func(c *jaroCounts) {
		p.sweeper.JaroPairs(&c.unpaired, planes, query)
		j.paired = c
	}
	counts := j.of(span.Start, Infinite, func(c *jaroCounts) {
		if c.ordered = false; p.store.score == JaroWinkler {
			p.sweeper.Prefix(&c.prefix, planes, query[:min(len(query), winklerPrefix)])
		}
		pair(c)
	})
	unpaired, inOrder, prefix := inBlock(counts.unpaired[:], span), inBlock(counts.inOrder[:], span), inBlock(counts.prefix[:], span)
	candidates := p.jaroCandidates(unpaired, prefix, length, least)
	if len(candidates) < len(out) {
		clear(out)
	}
	if !counts.ordered {
		if len(candidates) < fewItems/2 {
			for _, i := range candidates {
				out[i] = p.Distance(span.Start+int32(i), -least)
			}
			return
		}
		if j.paired != counts {
			pair(counts)
		}
		p.sweeper.JaroOrder(&counts.inOrder, planes, query)
		counts.ordered = true
	}
	a, b := float64(len(query)), float64(length)
	for _, i := range candidates {
		pairs := len(query) - int(unpaired[i])
		disorder := pairs - int(inOrder[i])
		if prefix[i] > 0 {
			c := jaroCount{len(query), length, pairs, disorder, int(prefix[i])}
			out[i] = 0 - c.score()
		} else {
			out[i] = 0 - jaroFraction(a, b, pairs, disorder).value()
		}
	}
}

// jaroCandidates returns the items that could reach least, were their pairs in order.
func (p *scoreProbe) jaroCandidates(unpaired, prefix []byte, length int, least float64) []uint16 {
	query := len(p.plain.letters)
	var tooMany [8]int // unpaired letters, by the prefix
	for bonus := range winklerPrefix + 1 {
		tooMany[bonus] = query + 1 - sort.Search(min(query, length)+1, func(pairs int) bool {
			c := jaroCount{a: query, b: length, pairs: pairs, prefix: bonus}
			return !c.fallsShortOf(least)
		})
		if p.store.score != JaroWinkler {
			break
		}
	}
	candidates, prefix, n := &p.jaro.candidates, prefix[:len(unpaired)], uint(0)
	for i, count := range unpaired {
		candidates[n%batch] = uint16(i)
		n += uint(uint64(int(count)-tooMany[prefix[i]%8]) >> 63)
	}
	return candidates[:n]
}
