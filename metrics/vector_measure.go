package metrics

import (
	"math"

	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// Vectors returns metric as a measure for any index. The indexes under package
// euclid give the same answers, and use the coordinates to give them sooner.
func Vectors[F Float](metric VectorMetric) search.Measure[[]F] {
	return vectorMeasure[F]{space.Metric(metric)}
}

type vectorMeasure[F Float] struct{ metric space.Metric }

func (vectorMeasure[F]) Traits() search.Traits { return search.Traits{Metric: true} }

func (m vectorMeasure[F]) Pack(items [][]F) search.Store[[]F] {
	if m.metric.OnSphere() {
		return packVectors(m.metric, items, func(dst []float64, point []F) []float64 { return space.Embed(m.metric, dst, point) })
	}
	return packVectors(m.metric, items, func(dst, point []F) []F { return append(dst, point...) })
}

// A vectorStore holds vectors of F as the coordinates, of type E, that the
// metric measures. One that it cannot measure is stored as infinities.
type vectorStore[F, E Float] struct {
	metric space.Metric
	lay    func(dst []E, point []F) []E
	coords []E
	dims   int64
	starts []int64 // of each slot and of the end; empty if all have dims coordinates
}

func packVectors[F, E Float](m space.Metric, items [][]F, lay func([]E, []F) []E) *vectorStore[F, E] {
	s := &vectorStore[F, E]{metric: m, lay: lay, starts: make([]int64, 1, len(items)+1)}
	total := 0
	for _, item := range items {
		total += len(item)
	}
	s.coords = make([]E, 0, total)
	even := true
	for slot, item := range items {
		if space.Validate(m, item) == nil {
			s.coords = lay(s.coords, item)
		} else {
			for range max(1, len(item)) {
				s.coords = append(s.coords, E(math.Inf(1)))
			}
		}
		s.starts = append(s.starts, int64(len(s.coords)))
		s.dims = s.starts[1]
		even = even && s.starts[slot+1]-s.starts[slot] == s.dims
	}
	if even {
		s.starts = nil
	}
	return s
}

func (s *vectorStore[F, E]) Sections(sections *search.Sections) {
	sections.Label(VectorMetric(s.metric).String())
	search.Section(sections, &s.coords)
	search.Value(sections, &s.dims)
	search.Section(sections, &s.starts)
}

func (s *vectorStore[F, E]) row(slot int32) []E {
	if len(s.starts) > 0 {
		return s.coords[s.starts[slot]:s.starts[slot+1]]
	}
	return s.coords[int64(slot)*s.dims:][:s.dims]
}

func (s *vectorStore[F, E]) NewProbe() search.Probe[[]F] { return &vectorProbe[F, E]{vectorStore: s} }

type vectorProbe[F, E Float] struct {
	*vectorStore[F, E]
	query []E
	valid bool
	keys  [32]float64
}

func (p *vectorProbe[F, E]) Reset(query []F) {
	if p.valid = space.Validate(p.metric, query) == nil; p.valid {
		p.query = p.lay(p.query[:0], query)
	}
}

func (p *vectorProbe[F, E]) Distance(slot int32, limit float64) float64 {
	row := p.row(slot)
	if !p.valid || len(row) != len(p.query) {
		return math.Inf(1)
	}
	return space.Distance(p.metric, p.query, row, limit)
}

func (p *vectorProbe[F, E]) Verify(spans []search.Span, c *search.Collector) {
	if !p.valid || len(p.starts) > 0 || int64(len(p.query)) != p.dims {
		search.VerifyEach(p, spans, c)
		return
	}
	bound := p.metric.Bound(c.Limit())
	for _, span := range spans {
		c.Spend(span.Len())
		for start := int(span.Start); start < int(span.End); start += len(p.keys) {
			keys := p.keys[:min(len(p.keys), int(span.End)-start)]
			vector.Keys(p.metric.Norm(), p.query, p.coords[int64(start)*p.dims:], bound, keys)
			// The keys are exact up to this bound, which only shrinks.
			for i, key := range keys {
				if key <= bound {
					slot := int32(start + i)
					c.Offer(slot, space.Finish(p.metric, key, p.query, p.row(slot)))
					bound = p.metric.Bound(c.Limit())
				}
			}
		}
	}
}
