package rowmatch

import (
	"cmp"
	"slices"
)

// A Graph lists the matches of each distinct row.
type Graph struct {
	starts    []int
	neighbors []Neighbor
}

// A Neighbor is a row that matches another.
type Neighbor struct {
	Row   int32
	Score float64
}

// NewGraph takes the edges among so many rows, by A and then B.
func NewGraph(rows int, edges []Edge) *Graph {
	g := &Graph{make([]int, rows+1), make([]Neighbor, 2*len(edges))}
	for _, e := range edges {
		g.starts[e.A]++
		g.starts[e.B]++
	}
	for row := range rows {
		g.starts[row+1] += g.starts[row]
	}
	for _, e := range slices.Backward(edges) {
		g.starts[e.A]--
		g.starts[e.B]--
		g.neighbors[g.starts[e.A]], g.neighbors[g.starts[e.B]] = Neighbor{e.B, e.Score}, Neighbor{e.A, e.Score}
	}
	return g
}

// Of returns the matches of a row, in order.
func (g *Graph) Of(row int) []Neighbor { return g.neighbors[g.starts[row]:g.starts[row+1]] }

func (g *Graph) has(a, b int32) bool {
	_, found := slices.BinarySearchFunc(g.Of(int(a)), b, func(n Neighbor, row int32) int { return cmp.Compare(n.Row, row) })
	return found
}
