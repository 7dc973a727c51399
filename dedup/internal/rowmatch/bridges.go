// "K. Lee" matches both Kim and Ken Lee, and a shirt with no size matches every
// size. Were such a row kept, all the others would be dropped for it. So a row
// that is vague where its matches contradict each other keeps only the best.

package rowmatch

import (
	"cmp"
	"context"
	"slices"
)

// mostRivals is how many of a row's best matches each further one must suit.
const mostRivals = 4

func (m *model) isBridge(e Edge) bool {
	_, found := slices.BinarySearchFunc(m.bridges, e, func(x, y Edge) int { return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B)) })
	return found
}

// withoutBridges takes edges by A and then B.
func (m *model) withoutBridges(ctx context.Context, edges []Edge) (_ []Edge, err error) {
	graph := NewGraph(m.rows, edges)
	m.bridges, err = m.eachRow(ctx, nil, func(w *worker, row int, bridges []Edge) []Edge {
		matches := slices.Clone(graph.Of(row))
		slices.SortStableFunc(matches, func(x, y Neighbor) int { return cmp.Compare(y.Score, x.Score) })
		rivals := matches[:0]
		for _, match := range matches {
			if slices.ContainsFunc(rivals, func(rival Neighbor) bool {
				return !graph.has(rival.Row, match.Row) && w.isVaguer(row, rival.Row, match.Row)
			}) {
				bridges = append(bridges, edgeOf(row, int(match.Row), 0))
			} else if len(rivals) < mostRivals {
				rivals = append(rivals, match)
			}
		}
		return bridges
	})
	return slices.DeleteFunc(edges, m.isBridge), err
}

// isVaguer reports whether a row says less than two others, where they differ.
func (w *worker) isVaguer(row int, a, b int32) bool {
	column := w.partingOf(int(a), int(b), w.compare(int(a), int(b)))
	return column >= 0 && w.cell(row, column).letters < min(w.cell(int(a), column).letters, w.cell(int(b), column).letters)
}
