// Dijkstra's algorithm settles nodes in the order of their distance from the
// source. An exploration runs it a step at a time, so that the next question
// about the same source picks up where the last one stopped.
//
// Dijkstra, "A note on two problems in connexion with graphs", 1959.

package metrics

import (
	"math"
	"slices"
)

type exploration struct {
	graph     *Graph
	distances []float64 // the shortest path so far to each node
	settled   []int32   // nearest first
	frontier  []reached // a heap; entries that a shorter path has outdated stay in it
}

type reached struct {
	distance float64
	node     int32
}

func (g *Graph) newExploration() *exploration {
	return &exploration{graph: g, distances: slices.Repeat([]float64{math.Inf(1)}, g.Nodes())}
}

// Reset starts from another source, in the time that the last one took.
func (e *exploration) Reset(source int) {
	for _, node := range e.settled {
		e.distances[node] = math.Inf(1)
	}
	for _, r := range e.frontier {
		e.distances[r.node] = math.Inf(1)
	}
	e.settled, e.frontier = e.settled[:0], e.frontier[:0]
	if e.graph.has(source) {
		e.reach(int32(source), 0)
	}
}

// distanceTo is exact if it is at most limit, and otherwise above limit.
func (e *exploration) distanceTo(node int, limit float64) float64 {
	if !e.graph.has(node) {
		return math.Inf(1)
	}
	for len(e.frontier) > 0 && e.frontier[0].distance < e.distances[node] {
		if !e.settleNext(limit) {
			break
		}
	}
	return e.distances[node]
}

// settleNext settles one more node, unless none is left within limit.
func (e *exploration) settleNext(limit float64) bool {
	g := e.graph
	for len(e.frontier) > 0 && e.frontier[0].distance <= limit {
		r := e.pop()
		if r.distance > e.distances[r.node] {
			continue
		}
		e.settled = append(e.settled, r.node)
		for arc := g.first[r.node]; arc < g.first[r.node+1]; arc++ {
			if distance := r.distance + g.weights[arc]; distance < e.distances[g.heads[arc]] {
				e.reach(g.heads[arc], distance)
			}
		}
		return true
	}
	return false
}

func (e *exploration) reach(node int32, distance float64) {
	e.distances[node] = distance
	e.frontier = append(e.frontier, reached{})
	e.rise(len(e.frontier)-1, reached{distance, node})
}

func (e *exploration) rise(at int, r reached) {
	for heap := e.frontier; at > 0 && heap[(at-1)/2].distance > r.distance; at = (at - 1) / 2 {
		heap[at] = heap[(at-1)/2]
	}
	e.frontier[at] = r
}

func (e *exploration) pop() reached {
	heap := e.frontier
	nearest, last, hole := heap[0], len(heap)-1, 0
	for child := 1; child < last; hole, child = child, 2*child+1 {
		var right int
		if heap[child+1].distance < heap[child].distance {
			right = 1
		}
		child += right
		heap[hole] = heap[child]
	}
	e.rise(hole, heap[last])
	e.frontier = heap[:last]
	return nearest
}
