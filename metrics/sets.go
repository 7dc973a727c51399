package metrics

import (
	"math"

	"github.com/fuzzy/fuzzy/search"
)

// A SetScore rates the likeness of two sets from 0 to 1. A set is a []uint64 in
// ascending order with no repeats. As a [search.Measure], its distance is minus
// the score, and it is [search.Bounded] by one minus the score, a true metric.
type SetScore uint8

// Jaccard is the number of members that two sets share, over the number in
// either. Two empty sets score 1.
const Jaccard SetScore = 0

// String returns the score's name.
func (SetScore) String() string { return "jaccard" }

// Similarity returns the score of a and b.
func (s SetScore) Similarity(a, b []uint64) float64 {
	return s.FromCounts(sharedMembers(a, b, 0), len(a), len(b))
}

// FromCounts returns the score of two sets of the given sizes that share so
// many members. It is one division, so 4 of 5 equals 0.8.
func (SetScore) FromCounts(shared, sizeA, sizeB int) float64 {
	return share(shared, sizeA+sizeB-shared).value()
}

// Traits says that a score is no metric.
func (SetScore) Traits() search.Traits { return search.Traits{} }

// Pack copies sets end to end.
func (SetScore) Pack(sets [][]uint64) search.Store[[]uint64] { return packSets(sets, false) }

// Bound returns the Jaccard distance, and the radius in it that covers a score.
func (SetScore) Bound() (metric search.Measure[[]uint64], radius func(distance float64) float64) {
	return jaccardDistance{}, func(minusScore float64) float64 { return 1 + minusScore + setRounding }
}

// setRounding is far more than a division loses, and far less than one member.
const setRounding = 1e-12

type jaccardDistance struct{}

func (jaccardDistance) Traits() search.Traits                       { return search.Traits{Metric: true} }
func (jaccardDistance) Pack(sets [][]uint64) search.Store[[]uint64] { return packSets(sets, true) }

// sharedMembers counts the members of both sets. Once they cannot reach needed,
// it returns some lower number.
func sharedMembers(a, b []uint64, needed int) int {
	shared, i, j := 0, 0, 0
	for {
		left := min(len(a)-i, len(b)-j)
		if left == 0 || shared+left < needed {
			return shared
		}
		for range min(left, 32) {
			// Which side moves is unpredictable, so it is computed, not branched on.
			x, y := a[i], b[j]
			stepA, stepB := oneIf(x <= y), oneIf(y <= x)
			i, j, shared = i+stepA, j+stepB, shared+stepA&stepB
		}
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

type setStore struct {
	starts   []int64
	members  []uint64
	asMetric bool
}

func packSets(sets [][]uint64, asMetric bool) *setStore {
	s := &setStore{starts: make([]int64, len(sets)+1), asMetric: asMetric}
	for i, set := range sets {
		s.starts[i+1] = s.starts[i] + int64(len(set))
	}
	s.members = make([]uint64, 0, s.starts[len(sets)])
	for _, set := range sets {
		s.members = append(s.members, set...)
	}
	return s
}

func (s *setStore) Sections(sections *search.Sections) {
	search.Section(sections, &s.starts)
	search.Section(sections, &s.members)
}

func (s *setStore) NewProbe() search.Probe[[]uint64] { return &setProbe{setStore: s} }

type setProbe struct {
	*setStore
	query []uint64
}

func (p *setProbe) Reset(query []uint64) { p.query = query }

func (p *setProbe) Distance(slot int32, limit float64) float64 {
	set := p.members[p.starts[slot]:p.starts[slot+1]]
	least := -limit
	if p.asMetric {
		least = 1 - limit
	}
	least = min(max(least-setRounding, 0), 1)
	total := len(set) + len(p.query)
	needed := int(least / (1 + least) * float64(total))
	shared := sharedMembers(p.query, set, needed)
	switch {
	case shared < needed:
		return math.Inf(1)
	case p.asMetric:
		return float64(total-2*shared) / float64(max(total-shared, 1))
	}
	return 0 - Jaccard.FromCounts(shared, len(p.query), len(set))
}

func (p *setProbe) Verify(spans []search.Span, c *search.Collector) { search.VerifyEach(p, spans, c) }
