// Package gravity holds the inner loops of the fast multipole method: the direct
// sum over near bodies, and the steps that translate many expansions at once.
// The tiers agree to within rounding.
package gravity

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels"
)

// A Body is x, y, z and a mass.
type Body = [4]float64

// A Span is the bodies from its first position up to its second. It is not empty.
type Span = [2]int32

// A Field is the acceleration along x, y and z, and then the potential.
type Field = [4]float64

const probeLanes = 4

// A probe is some targets in lanes, and what pulls on them.
type probe struct {
	at        [3][probeLanes]float64
	softening [probeLanes]float64 // squared
	field     [4][probeLanes]float64
}

// Pull adds to each target's field that of the bodies in the spans, but for any
// at the target's own place. Within the softening length h, a body's potential
// is −m(15 − 10u² + 3u⁴)/8h, where u = r/h.
func Pull(fields []Field, targets, bodies []Body, spans []Span, softening float64) {
	pull(kernels.Active(), fields, targets, bodies, spans, softening)
}

func pull(tier kernels.Tier, fields []Field, targets, bodies []Body, spans []Span, softening float64) {
	if len(spans) == 0 {
		return
	}
	for _, span := range spans {
		_ = bodies[span[0]:span[1]:len(bodies)][0]
	}
	var p probe
	for first := 0; first < len(targets); first += probeLanes {
		some := targets[first:min(first+probeLanes, len(targets))]
		for lane := range probeLanes {
			target := &some[min(lane, len(some)-1)]
			p.at[0][lane], p.at[1][lane], p.at[2][lane] = target[0], target[1], target[2]
			p.softening[lane] = softening * softening
		}
		switch {
		case tier < kernels.AVX2:
			for lane := range some {
				p.pullPortable(lane, bodies, spans)
			}
		case softening > 0:
			pullSoftAVX2(&p.at[0][0], &bodies[0][0], &spans[0][0], len(spans))
		default:
			pullAVX2(&p.at[0][0], &bodies[0][0], &spans[0][0], len(spans))
		}
		for lane := range some {
			for i := range p.field {
				fields[first+lane][i] += p.field[i][lane]
			}
		}
	}
}

func (p *probe) pullPortable(lane int, bodies []Body, spans []Span) {
	x, y, z, softening := p.at[0][lane], p.at[1][lane], p.at[2][lane], p.softening[lane]
	var ax, ay, az, sum float64
	for _, span := range spans {
		run := bodies[span[0]:span[1]]
		for i := range run {
			dx, dy, dz := run[i][0]-x, run[i][1]-y, run[i][2]-z
			square := dx*dx + dy*dy + dz*dz
			var potential, force float64
			if square > softening {
				inverse := 1 / math.Sqrt(square)
				potential = run[i][3] * inverse
				force = potential * (inverse * inverse)
			} else if square > 0 {
				depth, atEdge := 1-square/softening, run[i][3]/math.Sqrt(softening)
				potential = atEdge * (1 + depth*(0.5+0.375*depth))
				force = atEdge / softening * (1 + 1.5*depth)
			}
			ax, ay, az, sum = ax+force*dx, ay+force*dy, az+force*dz, sum-potential
		}
	}
	p.field[0][lane], p.field[1][lane], p.field[2][lane], p.field[3][lane] = ax, ay, az, sum
}
