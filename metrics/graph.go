package metrics

import (
	"fmt"
	"math"
	"sync"

	"github.com/fuzzy/fuzzy/search"
)

// An Edge joins two nodes of a [Graph], both ways.
type Edge struct {
	A, B   int
	Weight float64
}

// A Graph measures the shortest paths in an undirected weighted graph. It is a
// true metric, and a [search.Measure] whose items are node numbers. Nodes that
// no path joins, or that the graph lacks, are +Inf apart. Goroutines may share it.
//
// A query explores the graph outwards once, only as far as it is asked about.
// So [search.Scan] is usually the fastest index here: a tree's pivots lie far out.
type Graph struct {
	first   []int32 // node v's arcs are first[v] up to first[v+1]
	heads   []int32
	weights []float64
	whole   bool
	spare   sync.Pool
}

// NewGraph returns the graph with nodes numbered from 0 up to nodes. Weights
// must be finite and not negative. Loops and parallel edges are allowed.
func NewGraph(nodes int, edges []Edge) (*Graph, error) {
	if nodes < 0 || nodes >= math.MaxInt32 || len(edges) > math.MaxInt32/2 {
		return nil, fmt.Errorf("a graph cannot have %d nodes and %d edges", nodes, len(edges))
	}
	g := &Graph{first: make([]int32, nodes+1), heads: make([]int32, 2*len(edges)), weights: make([]float64, 2*len(edges)), whole: true}
	total := 0.0
	for i, e := range edges {
		if !g.has(e.A) || !g.has(e.B) {
			return nil, fmt.Errorf("edge %d joins nodes %d and %d, but the graph has %d nodes, numbered from 0", i, e.A, e.B, nodes)
		}
		if !(e.Weight >= 0) || math.IsInf(e.Weight, 1) {
			return nil, fmt.Errorf("edge %d has weight %v; weights must be finite and not negative", i, e.Weight)
		}
		g.first[e.A]++
		g.first[e.B]++
		total += e.Weight
		g.whole = g.whole && e.Weight == math.Trunc(e.Weight) && total < 1<<53
	}
	for v := range nodes {
		g.first[v+1] += g.first[v]
	}
	for _, e := range edges {
		g.addArc(e.A, e.B, e.Weight)
		g.addArc(e.B, e.A, e.Weight)
	}
	return g, nil
}

// addArc fills a node's arcs from the end, which leaves first at their start.
func (g *Graph) addArc(from, to int, weight float64) {
	g.first[from]--
	g.heads[g.first[from]], g.weights[g.first[from]] = int32(to), weight
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.first) - 1 }

func (g *Graph) has(node int) bool { return node >= 0 && node < g.Nodes() }

// Distance returns the length of the shortest path from a to b.
func (g *Graph) Distance(a, b int) float64 {
	distance, _ := g.Within(a, b, math.Inf(1))
	return distance
}

// Within returns the length of the shortest path from a to b if that is at most
// limit. Otherwise it returns +Inf and false, having explored no farther.
func (g *Graph) Within(a, b int, limit float64) (distance float64, ok bool) {
	e, ok := g.spare.Get().(*exploration)
	if !ok {
		e = g.newExploration()
	}
	defer g.spare.Put(e)
	e.Reset(a)
	if distance = e.distanceTo(b, limit); distance > limit {
		return math.Inf(1), false
	}
	return distance, !math.IsInf(distance, 1)
}

// Traits implements [search.Measure].
func (g *Graph) Traits() search.Traits { return search.Traits{Metric: true, Whole: g.whole} }

// Pack implements [search.Measure].
func (g *Graph) Pack(nodes []int) search.Store[int] {
	s := &graphStore{graph: g, nodes: nodes}
	s.byNode = sync.OnceValue(s.chain)
	return s
}

type graphStore struct {
	graph  *Graph
	nodes  []int
	byNode func() slotChains
}

// slotChains list the slots at each node. Slots count from 1, and 0 ends a chain.
type slotChains struct{ first, next []int32 }

func (s *graphStore) chain() slotChains {
	c := slotChains{make([]int32, s.graph.Nodes()), make([]int32, len(s.nodes))}
	for slot, node := range s.nodes {
		if s.graph.has(node) {
			c.next[slot], c.first[node] = c.first[node], int32(slot+1)
		}
	}
	return c
}

func (s *graphStore) Sections(sections *search.Sections) { sections.Opaque() }

func (s *graphStore) NewProbe() search.Probe[int] { return &graphProbe{s.graph.newExploration(), s} }

type graphProbe struct {
	*exploration
	store *graphStore
}

func (p *graphProbe) Distance(slot int32, limit float64) float64 {
	return p.distanceTo(p.store.nodes[slot], limit)
}

// Verify turns a scan around: it meets the items as it explores, nearest first.
func (p *graphProbe) Verify(spans []search.Span, c *search.Collector) {
	if len(spans) != 1 || spans[0].Len() < len(p.store.nodes) {
		search.VerifyEach(p, spans, c)
		return
	}
	chains, met := p.store.byNode(), 0
	for i := 0; met < len(p.store.nodes) && (i < len(p.settled) || p.settleNext(c.Reach())); i++ {
		node := p.settled[i]
		for link := chains.first[node]; link != 0; link = chains.next[link-1] {
			c.Offer(link-1, p.distances[node])
			met++
		}
	}
	c.Spend(met)
}
