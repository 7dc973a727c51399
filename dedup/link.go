package dedup

import (
	"cmp"
	"context"
	"slices"

	"github.com/fuzzy/fuzzy/dedup/internal/rowmatch"
	"github.com/fuzzy/fuzzy/internal/setsieve"
)

// LinkOptions configure [Link]. The zero value is the right default.
type LinkOptions struct {
	Fields
	// Many lets several rows of the first table share a row of the second.
	Many bool
	// Threads and Progress are as in [Options].
	Threads  int
	Progress func(done, total int)
}

// Links are the rows of two tables that stand for one thing.
type Links struct {
	Pairs     []Pair   // a row of the first table and its partner in the second, by A
	Threshold float64  // the least score of a link
	Columns   []Column // those compared
}

// Link pairs the rows of two tables with the same columns. Rows are scored as
// by [Records], and two are linked if they reach the threshold and neither has
// a better partner. On a tie, earlier rows are linked first.
func Link(ctx context.Context, a, b [][]string, o LinkOptions) (*Links, error) {
	if len(a) == 0 || len(b) == 0 {
		return &Links{Threshold: cmp.Or(o.Threshold, 1)}, setsieve.CheckThreshold(cmp.Or(o.Threshold, 1))
	}
	shared := Options{Reference: len(b), Threads: o.Threads, Progress: o.Progress}
	result, err := matchRows(ctx, slices.Concat(b, a), RecordOptions{shared, o.Fields}, rowmatch.Options{Linking: true, Exclusive: !o.Many})
	if err != nil {
		return nil, err
	}
	best := make([]float64, result.Rows)
	for _, e := range result.Edges {
		best[e.A], best[e.B] = max(best[e.A], e.Score), max(best[e.B], e.Score)
	}
	free := make([][]int, result.Rows) // the rows of b that each distinct one stands for
	for row, distinct := range result.Distinct[:len(b)] {
		if distinct >= 0 {
			free[distinct] = append(free[distinct], row)
		}
	}
	graph := rowmatch.NewGraph(result.Rows, result.Edges)
	links := &Links{Threshold: result.Threshold, Columns: columnsOf(result)}
	for row, distinct := range result.Distinct[len(b):] {
		if distinct < 0 {
			continue
		}
		var partners *[]int
		for _, m := range graph.Of(int(distinct)) {
			suits := m.Score == best[distinct] && (o.Many || m.Score == best[m.Row]) && len(free[m.Row]) > 0
			if suits && (partners == nil || free[m.Row][0] < (*partners)[0]) {
				partners = &free[m.Row]
			}
		}
		if partners == nil {
			continue
		}
		links.Pairs = append(links.Pairs, Pair{row, (*partners)[0], best[distinct]})
		if !o.Many {
			*partners = (*partners)[1:]
		}
	}
	return links, nil
}
