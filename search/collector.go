package search

import (
	"math"
)

// A Collector gathers the answer to one query. It serves point, range,
// k-nearest and approximate queries alike: a walker prunes by Reach and offers
// what it measures, and Reach shrinks as the nearest items turn up.
type Collector struct {
	limit, reach float64
	limits       Limits
	order        []int32 // slot to position in the part; nil if they are equal
	orderGuard   Guard   // of order, where that is saved lazily
	part         *roster
	filtered     bool // some items are not admitted
	found        []Neighbor
	settleAt     int // the length of found at which it is next cut to Count
	lastID       int // that can enter the answer at the limit itself
	evaluations  int64
	sorter       sorter
}

// insertionCount is the greatest Count for which found is kept sorted, so that
// the limit tightens with every offer. Greater counts are settled in batches.
const insertionCount = 64

func (c *Collector) reset(l *Limits) {
	c.limits = *l
	c.found = c.found[:0]
	c.settleAt, c.lastID = l.Count, MaxItems
	c.setLimit(min(l.Distance, math.MaxFloat64))
}

func (c *Collector) enter(part *roster) {
	c.order, c.orderGuard, c.part = nil, Guard{}, part
	c.filtered = part.removed != nil || c.limits.FirstID > 0 || c.limits.Filter != nil
}

func (c *Collector) setLimit(limit float64) {
	c.limit, c.reach = limit, limit
	if c.limits.Epsilon > 0 && limit > 0 && limit < math.MaxFloat64 {
		c.reach = limit / (1 + c.limits.Epsilon)
	}
}

func (c *Collector) mustBeat(last Neighbor) {
	c.lastID = last.ID
	c.setLimit(last.Distance)
}

// Limit returns the greatest distance that can still enter the answer. It is
// finite, at most math.MaxFloat64, and never grows during a query.
func (c *Collector) Limit() float64 { return c.limit }

// LimitFor is Limit for the item in slot, which is a little less if that item
// would lose a tie.
func (c *Collector) LimitFor(slot int32) float64 {
	if c.lastID < MaxItems {
		if c.touch(slot); c.part.id(c.position(slot)) > c.lastID {
			return math.Nextafter(c.limit, math.Inf(-1))
		}
	}
	return c.limit
}

// Reach returns the distance to prune by: Limit, less what Epsilon allows.
// Distances tie, so prune only where a lower bound exceeds it.
func (c *Collector) Reach() float64 { return c.reach }

// Count returns how many neighbours are wanted, or 0 for all within Limit.
func (c *Collector) Count() int { return c.limits.Count }

// Spend records distance evaluations for [Stats].
func (c *Collector) Spend(evaluations int) { c.evaluations += int64(evaluations) }

// Spent returns a running total of what Spend was told, so that an engine can see
// what a walk of another has cost.
func (c *Collector) Spent() int { return int(c.evaluations) }

// SetOrder lets a walker offer slots of its own order for the rest of its
// walk: slot i is the item at position order[i].
func (c *Collector) SetOrder(order []int32) { c.order = order }

// Admits reports whether the item in slot may be in the answer at all. Offer
// checks this too; asking first only spares a costly evaluation.
func (c *Collector) Admits(slot int32) bool {
	return !c.filtered || c.admitsSlot(slot)
}

// Trim returns span without its leading slots that lie before [Limits.FirstID].
// Where those are in order of id, that halves the work of a self-join.
func (c *Collector) Trim(span Span) Span {
	if c.limits.FirstID <= 0 || c.orderGuard.file != nil {
		return span
	}
	for first := c.limits.FirstID; span.Start < span.End && c.part.id(c.position(span.Start)) < first; {
		span.Start++
	}
	return span
}

func (c *Collector) admitsSlot(slot int32) bool {
	c.touch(slot)
	return c.admits(c.position(slot))
}

func (c *Collector) touch(slot int32) {
	if c.orderGuard.file != nil {
		Touch(c.orderGuard, c.order[slot:slot+1])
	}
}

func (c *Collector) position(slot int32) int32 {
	if c.order != nil {
		return c.order[slot]
	}
	return slot
}

func (c *Collector) admits(position int32) bool {
	id := c.part.id(position)
	return id >= c.limits.FirstID && !c.part.isRemoved(position) && (c.limits.Filter == nil || c.limits.Filter(id))
}

// Offer proposes the item in slot, at its exact distance. An item beyond Limit
// or offered before is ignored.
func (c *Collector) Offer(slot int32, distance float64) {
	if distance <= c.limit {
		c.keep(slot, distance)
	}
}

func (c *Collector) keep(slot int32, distance float64) {
	c.touch(slot)
	position := c.position(slot)
	if c.filtered && !c.admits(position) {
		return
	}
	n := Neighbor{c.part.id(position), distance}
	count := c.limits.Count
	if count > 0 && count <= insertionCount {
		c.insert(n)
		return
	}
	c.found = append(c.found, n)
	if len(c.found) == c.settleAt {
		c.settle()
		c.settleAt = max(count, len(c.found)+count/2)
	}
}

func (c *Collector) insert(n Neighbor) {
	found, count := c.found, c.limits.Count
	at := len(found)
	for at > 0 && n.before(found[at-1]) {
		at--
	}
	if at == count || at > 0 && found[at-1].ID == n.ID {
		return
	}
	if len(found) < count {
		c.found = append(c.found, n)
		found = c.found
	}
	for ; at < len(found); at++ {
		found[at], n = n, found[at]
	}
	if len(found) == count {
		c.mustBeat(found[count-1])
	}
}

// settle sorts what was found, and drops repeats and all beyond Count.
func (c *Collector) settle() {
	if count := c.limits.Count; count > 0 && count <= insertionCount {
		return // insert keeps it so
	}
	c.found = c.sorter.sortUnique(c.found)
	c.cut()
}

func (c *Collector) cut() {
	if count := c.limits.Count; count > 0 && len(c.found) >= count {
		c.found = c.found[:count]
		c.mustBeat(c.found[count-1])
	}
}
