// Agglomeration keeps merging the two clusters with the least surface around
// them. A heap holds each cluster's best match, which a k-d tree finds. Merging
// only makes boxes grow, so a stale entry is never too high: it is enough to look
// again when one comes to the top.
//
// Walter, Bala, Kulkarni and Pingali, "Fast agglomerative clustering for
// rendering", 2008.

package bvh

import (
	"cmp"
	"container/heap"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/rays"
)

// A matcher is a k-d tree over clusters, laid out as a binary heap whose second
// half is their slots. A merged cluster takes the slot of one of its parts.
type matcher struct {
	// cores holds at each node the intersection of the boxes beneath it, which may
	// be inside out. Any of them needs at least that much covered.
	cores    []rays.Box
	clusters []int32 // by node; -1 where nothing is left
}

type match struct {
	area          int64
	size          int32 // on a tie, small clusters go first, which keeps the tree shallow
	slot, partner int32
	cluster       int32 // that was in the partner's slot
}

type matches []match

func (m matches) Len() int      { return len(m) }
func (m matches) Swap(i, j int) { m[i], m[j] = m[j], m[i] }
func (m matches) Less(i, j int) bool {
	return m[i].area < m[j].area || m[i].area == m[j].area && m[i].size < m[j].size
}
func (m *matches) Push(x any) { *m = append(*m, x.(match)) }
func (m *matches) Pop() any   { *m = (*m)[:len(*m)-1]; return nil }

// A cluster is one triangle, or two clusters.
type cluster struct {
	area        float32
	size        int32
	left, right int32
}

func agglomerate(ctx context.Context, boxes []rays.Box) *grouping {
	slots := 1 << bits.Len(uint(len(boxes)-1))
	m := matcher{make([]rays.Box, 2*slots), slices.Repeat([]int32{-1}, 2*slots)}
	m.place(1, boxes, 0)
	clusters, queue := make([]cluster, len(boxes), 2*len(boxes)), make(matches, 0, len(boxes))
	for slot := slots; slot < 2*slots && (slot%1024 != 0 || ctx.Err() == nil); slot++ {
		if i := m.clusters[slot]; i >= 0 {
			clusters[i], queue = cluster{area: float32(boxes[i].Area()), size: 1}, append(queue, m.bestMatch(int32(slot), 1))
		}
	}
	heap.Init(&queue)
	for step := 0; len(clusters) < 2*len(boxes)-1; step++ {
		if step%1024 == 0 && ctx.Err() != nil {
			return nil
		}
		top := queue[0]
		own := m.clusters[top.slot]
		if own < 0 {
			heap.Pop(&queue)
			continue
		}
		if m.clusters[top.partner] == top.cluster {
			top.size += clusters[top.cluster].size
			m.merge(top.slot, top.partner, int32(len(clusters)))
			clusters = append(clusters, cluster{float32(top.area), top.size, own, top.cluster})
		}
		queue[0] = m.bestMatch(top.slot, top.size)
		heap.Fix(&queue, 0)
	}
	g := &grouping{groups: make([]group, 1, len(boxes)), boxes: make([]rays.Box, 0, len(boxes))}
	g.adopt(0, clusters, int32(len(clusters)-1), boxes)
	return g
}

// place puts boxes beneath a node, cutting at the median of the longest side.
// Each becomes the cluster whose number is its new position, counted from first.
func (m *matcher) place(node int32, boxes []rays.Box, first int32) {
	if len(boxes) == 0 {
		return
	}
	if int(node) >= len(m.cores)/2 {
		m.cores[node], m.clusters[node] = boxes[0], first
		return
	}
	var e rays.Extent
	e.Measure(boxes)
	axis := 0
	for other := range 3 {
		if e.Greatest[other]-e.Least[other] > e.Greatest[axis]-e.Least[axis] {
			axis = other
		}
	}
	slices.SortFunc(boxes, func(a, b rays.Box) int { return cmp.Compare(a.Centre(axis), b.Centre(axis)) })
	half := len(boxes) / 2
	m.place(2*node, boxes[:half], first)
	m.place(2*node+1, boxes[half:], first+int32(half))
	m.refresh(node)
}

func (m *matcher) refresh(node int32) {
	left, right := 2*node, 2*node+1
	if m.clusters[left] < 0 {
		left = right
	} else if m.clusters[right] < 0 {
		right = left
	}
	m.clusters[node] = min(m.clusters[left], 0)
	for i := range m.cores[node] {
		m.cores[node][i] = max(m.cores[left][i], m.cores[right][i])
	}
}

func (m *matcher) merge(slot, partner, merged int32) {
	m.cores[slot].Cover(&m.cores[partner])
	m.clusters[slot], m.clusters[partner] = merged, -1
	for slot > 1 {
		slot, partner = slot/2, partner/2
		if m.refresh(slot); partner != slot {
			m.refresh(partner)
		}
	}
}

// bestMatch looks outward from the slot, so that ties go to a neighbour, and equal
// boxes do not all choose the same one.
func (m *matcher) bestMatch(slot, size int32) match {
	best := match{area: math.MaxInt64, size: size, slot: slot}
	for node := slot; node > 1; node /= 2 {
		m.search(&best, node^1, m.bound(slot, node^1))
	}
	return best
}

// bound returns no more than the surface around a slot and any cluster beneath a node.
func (m *matcher) bound(slot, node int32) int64 {
	if m.clusters[node] < 0 {
		return math.MaxInt64
	}
	around := m.cores[slot]
	around.Cover(&m.cores[node])
	return around.Area()
}

func (m *matcher) search(best *match, node int32, bound int64) {
	switch {
	case bound >= best.area:
	case int(node) >= len(m.cores)/2:
		best.area, best.partner, best.cluster = bound, node, m.clusters[node]
	default:
		first := 2 * node
		low, high := m.bound(best.slot, first), m.bound(best.slot, first+1)
		if high < low {
			first, low, high = first+1, high, low
		}
		m.search(best, first, low)
		m.search(best, first^1, high)
	}
}

// adopt makes a group of a cluster. One that fits a leaf becomes one.
func (g *grouping) adopt(at int32, clusters []cluster, i int32, boxes []rays.Box) {
	c := clusters[i]
	if c.size > rays.LeafSize {
		first := int32(len(g.groups))
		g.groups = append(g.groups, group{}, group{})
		g.groups[at] = group{area: c.area, first: first}
		g.adopt(first, clusters, c.left, boxes)
		g.adopt(first+1, clusters, c.right, boxes)
		return
	}
	g.groups[at] = group{c.area, int32(len(g.boxes)), c.size}
	for parts := append(make([]int32, 0, rays.LeafSize), i); len(parts) > 0; {
		last := len(parts) - 1
		if part := clusters[parts[last]]; part.size > 1 {
			parts = append(parts[:last], part.left, part.right)
		} else {
			g.boxes, parts = append(g.boxes, boxes[parts[last]]), parts[:last]
		}
	}
}
