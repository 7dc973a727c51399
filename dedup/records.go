package dedup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/fuzzy/fuzzy/dedup/internal/rowmatch"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/setsieve"
	"github.com/fuzzy/fuzzy/search"
)

// Fields say how to compare the rows of a table. The zero value is the right
// default.
type Fields struct {
	// Header names the columns. It may be nil, but names such as "first_name",
	// "address" and "size" tell which differences make another thing.
	Header []string
	// Columns are those to compare, from 0. Nil means all but those that only
	// number or date the rows, such as "customer_id" and "created_at".
	Columns []int
	// Exact are columns in which two rows must agree, but for letter case.
	Exact []int
	// Threshold is the least score of a match, at most 1. 0 takes it from the data.
	Threshold float64
	// Loose goes by the score alone, even where two rows contradict each other.
	Loose bool
	// Exhaustive scores every pair of rows, in quadratic time. Otherwise a row
	// is scored only against those that share its rarest words.
	Exhaustive bool
}

// A Column is what was learned of one compared column.
type Column struct {
	Weight float64 // its share of a score
	Parted int     // about how many similar pairs of rows it keeps apart
}

// RecordOptions configure [Records]. The zero value is the right default.
type RecordOptions struct {
	Options
	Fields
}

// Records compares the rows of a table, which all have as many cells. It needs
// no labels: it learns from the rows what each column is worth, and how alike
// two of them come to be by chance.
//
// A score is a weighted mean of the columns' similarities, in four decimals. It
// is 1 only for rows with the same words, and 0 for rows that differ in an
// exact column or contradict each other, as two people of one household or two
// sizes of one product do. A row whose compared cells are all empty matches
// nothing.
func Records(ctx context.Context, rows [][]string, o RecordOptions) (*Finder, error) {
	result, err := matchRows(ctx, rows, o, rowmatch.Options{})
	if err != nil {
		return nil, err
	}
	graph := rowGraph{rowmatch.NewGraph(result.Rows, result.Edges)}
	copies := make([]int32, result.Rows)
	for _, distinct := range result.Distinct {
		if distinct >= 0 {
			copies[distinct]++
		}
	}
	var scoring sync.Mutex
	s := &indexed[int32]{Options: o.Options, method: graph, limit: -result.Threshold, equal: -1, score: func(a, b int32) float64 {
		scoring.Lock()
		defer scoring.Unlock()
		return result.Score(a, b)
	}}
	for row, distinct := range result.Distinct {
		if distinct >= 0 && (copies[distinct] > 1 || len(graph.Of(int(distinct))) > 0) {
			s.items, s.positions = append(s.items, distinct), append(s.positions, row)
		}
	}
	return &Finder{s, result.Threshold, columnsOf(result)}, nil
}

// matchRows fills in the rest of how from o.
func matchRows(ctx context.Context, rows [][]string, o RecordOptions, how rowmatch.Options) (*rowmatch.Result, error) {
	how.SkipLabels = o.Columns == nil
	if err := cmp.Or(checkCount(len(rows)), o.validate(len(rows)), setsieve.CheckThreshold(cmp.Or(o.Threshold, 1)), o.Fields.settle(rows)); err != nil {
		return nil, err
	}
	how.Header, how.Compared, how.Exact, how.Split = o.Header, o.Columns, o.Exact, o.Reference
	how.Threshold, how.Loose, how.Exhaustive = o.Threshold, o.Loose, o.Exhaustive
	how.Threads, how.Progress = parallel.Threads(o.Threads), o.Progress
	return rowmatch.Match(ctx, rows, how)
}

func columnsOf(r *rowmatch.Result) (columns []Column) {
	for _, c := range r.Columns {
		columns = append(columns, Column(c))
	}
	return columns
}

// settle fills in the columns, and checks them against the rows.
func (f *Fields) settle(rows [][]string) error {
	if len(rows) == 0 {
		return nil
	}
	width := len(rows[0])
	if at := slices.IndexFunc(rows, func(row []string) bool { return len(row) != width }); at >= 0 {
		return fmt.Errorf("row %d has %d cells, but row 0 has %d", at, len(rows[at]), width)
	}
	if f.Columns == nil {
		for column := range width {
			f.Columns = append(f.Columns, column)
		}
	}
	for _, column := range slices.Concat(f.Columns, f.Exact) {
		if column < 0 || column >= width {
			return fmt.Errorf("there is no column %d in rows of %d cells", column, width)
		}
	}
	if len(f.Columns) == 0 {
		return errors.New("there is no column to compare")
	}
	return nil
}

// A rowGraph is a search.Method over distinct rows, so that grouping them is the
// same code as for any item.
type rowGraph struct{ *rowmatch.Graph }

func (g rowGraph) Build(_ context.Context, rows []int32, _ int) (search.Engine[int32], error) {
	e := &rowEngine{g, make(map[int32][]int32, len(rows))}
	for slot, row := range rows {
		e.slots[row] = append(e.slots[row], int32(slot))
	}
	return e, nil
}

type rowEngine struct {
	graph rowGraph
	slots map[int32][]int32 // of each distinct row
}

func (e *rowEngine) Sections(s *search.Sections)     { s.Opaque() }
func (e *rowEngine) NewWalker() search.Walker[int32] { return e }

func (e *rowEngine) Walk(row int32, c *search.Collector) error {
	for _, slot := range e.slots[row] {
		c.Offer(slot, -1)
	}
	for _, match := range e.graph.Of(int(row)) {
		for _, slot := range e.slots[match.Row] {
			c.Offer(slot, -match.Score)
		}
	}
	return nil
}
