package search

import "math"

// Far is the greatest distance that a [Structure] sees. Greater ones, infinite
// ones among them, are cut to it: that leaves a metric, and no bound is NaN.
const Far = 1 << 100

// capped also takes NaN for infinite, and what has rounded below 0 for 0.
func capped(distance float64) float64 {
	switch {
	case distance <= 0:
		return 0
	case distance < Far:
		return distance
	}
	return Far
}

// Widen returns the least and the greatest value that a measured distance must
// be taken for, since rounding breaks the triangle inequality. With the query's
// distances to pivots widened, and [Ruler.Radius] as the radius, no match is
// lost even if the metric and the tree compute in float32.
func Widen(distance float64) (low, high float64) {
	const relative, underflow = 1.0 / (1 << 13), 1.0 / (1 << 120)
	slack := distance*relative + underflow
	return distance - slack, distance + slack
}

// slotProbe is a [Probe] whose query is set.
type slotProbe interface {
	Distance(slot int32, limit float64) float64
	Verify(spans []Span, c *Collector)
}

// A Ruler is all that a [Tree] sees of a query. It measures to slots, offers
// what it measures to the answer, and counts the evaluations.
type Ruler struct {
	collector     *Collector
	probe, metric slotProbe
	bulk          BulkProbe // of metric, if it has lanes
	toRadius      func(distance float64) float64
	whole, lanes  bool
	reach, radius float64 // radius was worked out for this reach
}

// newRuler measures by probe, and prunes by bounding unless that is nil.
func newRuler[T any](e *treeEngine[T], probe, bounding Probe[T]) Ruler {
	traits := traitsOf(e.measure, e.store)
	r := Ruler{probe: probe, metric: probe, toRadius: e.radius, lanes: traits.Lanes}
	if bounding != nil {
		r.metric, traits = bounding, traitsOf(e.metric, e.bounding)
	}
	if r.whole = traits.Whole; traits.Lanes {
		r.bulk, _ = r.metric.(BulkProbe)
	}
	return r
}

// Radius returns the distance to prune by: skip only what lies beyond it. It
// allows for rounding, and never grows during a query.
func (r *Ruler) Radius() float64 {
	if r.reach != r.collector.reach {
		r.updateRadius()
	}
	return r.radius
}

func (r *Ruler) updateRadius() {
	r.reach = r.collector.reach
	radius := r.reach
	if r.toRadius != nil {
		radius = r.toRadius(radius)
	}
	radius = capped(radius)
	if r.whole {
		radius = math.Floor(radius)
	}
	_, r.radius = Widen(max(radius, 0))
}

// Shrinks reports whether the radius shrinks as items are found, so that the
// order of the search matters.
func (r *Ruler) Shrinks() bool { return r.collector.Count() > 0 }

// Whole reports whether every distance is known to be a whole number.
func (r *Ruler) Whole() bool { return r.whole }

// Spend counts evaluations that a search made by other means than the ruler.
func (r *Ruler) Spend(evaluations int) { r.collector.Spend(evaluations) }

// Lanes reports whether verifying a run of slots costs little more than one.
func (r *Ruler) Lanes() bool { return r.lanes }

// Bulk reports whether [Ruler.VisitAll] costs little more than one Visit.
func (r *Ruler) Bulk() bool { return r.bulk != nil }

// Visit offers the item in slot and returns its distance, which is exact if it
// is at most limit, and otherwise above limit.
func (r *Ruler) Visit(slot int32, limit float64) float64 {
	if limit = max(limit, r.offered()); limit >= Far {
		limit = math.Inf(1)
	}
	distance := r.metric.Distance(slot, limit)
	r.collector.Spend(1)
	r.offer(slot, distance)
	return capped(distance)
}

// VisitAll offers the items in span and writes their exact distances to out.
func (r *Ruler) VisitAll(span Span, out []float64) {
	out = out[:span.Len()]
	if r.bulk == nil {
		for i := range out {
			out[i] = r.Visit(span.Start+int32(i), Far)
		}
		return
	}
	r.bulk.Distances(span, out)
	r.collector.Spend(len(out))
	offered := r.offered()
	for i, distance := range out {
		if distance <= offered || offered >= Far {
			r.offer(span.Start+int32(i), distance)
		}
		out[i] = capped(distance)
	}
}

// offered returns the distance, under the metric, up to which a pivot is offered.
func (r *Ruler) offered() float64 {
	if r.toRadius != nil {
		return r.Radius()
	}
	return r.collector.limit
}

func (r *Ruler) offer(slot int32, distance float64) {
	if r.toRadius == nil {
		r.collector.Offer(slot, distance)
	} else if capped(distance) <= r.Radius() {
		r.VerifyOne(slot)
	}
}

// Verify offers the items in spans, in lanes if the measure has them.
func (r *Ruler) Verify(spans []Span) { r.probe.Verify(spans, r.collector) }

// VerifyOne offers the item in slot. It gives up on a distance sooner than
// [Ruler.Visit] can.
func (r *Ruler) VerifyOne(slot int32) {
	if c := r.collector; c.Admits(slot) {
		c.Spend(1)
		c.Offer(slot, r.probe.Distance(slot, c.limit))
	}
}
