package metrics

import (
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// costPlanes works out costs on bit planes: as that of deleting one string and
// inserting the other, less what the best alignment gains by pairing letters.
type costPlanes struct {
	prices
	gains lanes.Gains
}

// newCostPlanes takes prices whose insertion and deletion together fit a byte.
func newCostPlanes(p prices, into map[rune]map[rune]int) *costPlanes {
	both := p.insert + p.remove
	c := &costPlanes{p, lanes.Gains{Equal: byte(both), Other: byte(both - p.substitute), Except: map[rune][]lanes.Exception{}}}
	for to, costs := range into {
		for from, cost := range costs {
			c.gains.Except[from] = append(c.gains.Except[from], lanes.Exception{Letter: to, Gain: byte(both - cost)})
		}
	}
	return c
}

func (c *costPlanes) sweep(s *lanes.Sweeper, out *tallies, p *lanes.Planes, query []rune, _ int) {
	if e, ok := c.asEdit(); ok {
		e.sweep(s, out, p, query, Infinite)
	} else {
		s.Gain(&out.gains, p, query, &c.gains)
	}
}

func (c *costPlanes) distances(t *tallies, span search.Span, a, b int, out []float64) {
	if e, ok := c.asEdit(); ok {
		e.distances(t, span, a, b, out)
		for i, edits := range out {
			out[i] = float64(c.fromEdits(e, int(edits), a, b))
		}
		return
	}
	for i, gain := range inBlock(t.gains[:], span) {
		out[i] = float64(a*c.remove + b*c.insert - int(gain))
	}
}
