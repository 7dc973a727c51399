package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
)

// recordFlags say how the rows of one or two tables are compared. Wherever a
// column is named, "A=B" gives it a name in each table.
type recordFlags struct {
	columns, exact []string
	id             string
	threshold      float64
	exhaustive     bool
}

func (o *recordFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.columns, "columns", nil, "compare only these `COLUMNS` (default all but the id)")
	flags.StringVar(&o.id, "id", "", "take each row's id from `COLUMN` (default the row's number)")
	flags.StringSliceVar(&o.exact, "exact", nil, "match only rows that agree in these `COLUMNS`")
	flags.Float64Var(&o.threshold, "threshold", 0, "the least score `S` of a match, above 0 and at most 1 (default from the data)")
	flags.BoolVar(&o.exhaustive, "exhaustive", false, "score every pair of rows, which takes quadratic time")
}

// A recordTable is a table in memory.
type recordTable struct {
	*corpora.Table
	path     string
	rows     [][]string
	raws     []string
	idColumn int // or -1
}

func (t *recordTable) id(row int) itemID {
	if t.idColumn < 0 {
		return itemID{number: row + 1}
	}
	return itemID{text: t.rows[row][t.idColumn]}
}

// nameIn returns a column's name in the first or second of so many tables.
func nameIn(name string, side, tables int) string {
	first, second, paired := strings.Cut(name, "=")
	switch {
	case !paired || tables == 1:
		return name
	case side == 0:
		return first
	}
	return second
}

func (o *recordFlags) readTable(j *job, path string, side, tables int) (*recordTable, error) {
	in, err := j.open(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, name := range slices.Concat(o.columns, o.exact, []string{o.id}) {
		if name != "" {
			names = append(names, nameIn(name, side, tables))
		}
	}
	t := &recordTable{path: in.Name, idColumn: -1}
	if t.Table, err = in.Table(corpora.TableOptions{Columns: names}); err != nil {
		return nil, err
	}
	if o.id != "" && t.Width > 0 {
		if t.idColumn, err = t.Column(nameIn(o.id, side, tables)); err != nil {
			return nil, err
		}
	}
	for t.Next() {
		t.rows, t.raws = append(t.rows, slices.Clone(t.Cells())), append(t.raws, t.Raw())
	}
	return t, t.Err()
}

// holdsIDs reports whether a column is called id and has no value twice.
func (t *recordTable) holdsIDs(column int) bool {
	if column == t.idColumn {
		return true
	}
	if !strings.EqualFold(t.Header[column], "id") || t.Width == 1 {
		return false
	}
	seen := make(map[string]bool, len(t.rows))
	for _, row := range t.rows {
		seen[row[column]] = true
	}
	return len(seen) == len(t.rows)
}

// A lineUp is tables with their columns lined up.
type lineUp struct {
	tables    []*recordTable
	fields    dedup.Fields
	positions [][]int // in each table, of each column of fields
}

// compare reads one or two tables, and lines up their columns.
func (o *recordFlags) compare(j *job, paths ...string) (*lineUp, error) {
	if err := checkThresholdFlag(j, o.threshold); err != nil {
		return nil, err
	}
	c := &lineUp{fields: dedup.Fields{Threshold: o.threshold, Exhaustive: o.exhaustive}, positions: make([][]int, len(paths))}
	for side, path := range paths {
		t, err := o.readTable(j, path, side, len(paths))
		if err != nil {
			return nil, err
		}
		c.tables = append(c.tables, t)
	}
	if slices.ContainsFunc(c.tables, func(t *recordTable) bool { return t.Width == 0 }) {
		return c, nil
	}
	var err error
	if c.fields.Columns, err = c.addNamed(o.columns); err != nil {
		return nil, err
	}
	if len(o.columns) == 0 {
		c.addCommon()
	}
	if len(c.fields.Columns) == 0 {
		return nil, c.errNoColumns()
	}
	c.fields.Exact, err = c.addNamed(o.exact)
	return c, err
}

func (c *lineUp) addColumn(positions ...int) int {
	for side := range c.tables {
		c.positions[side] = append(c.positions[side], positions[side])
	}
	c.fields.Header = append(c.fields.Header, c.tables[0].Header[positions[0]])
	return len(c.fields.Header) - 1
}

func (c *lineUp) addNamed(names []string) (columns []int, err error) {
	for _, name := range names {
		positions := make([]int, len(c.tables))
		for side, t := range c.tables {
			if positions[side], err = t.Column(nameIn(name, side, len(c.tables))); err != nil {
				return nil, err
			}
		}
		columns = append(columns, c.addColumn(positions...))
	}
	return columns, nil
}

// addCommon adds the columns that all tables have, but for their ids.
func (c *lineUp) addCommon() {
	first, last := c.tables[0], c.tables[len(c.tables)-1]
	for column, name := range first.Header {
		other, err := last.Column(name)
		if first == last {
			other, err = column, nil
		}
		if err == nil && !first.holdsIDs(column) && !last.holdsIDs(other) {
			c.fields.Columns = append(c.fields.Columns, c.addColumn(column, other))
		}
	}
}

func (c *lineUp) errNoColumns() error {
	a, b := c.tables[0], c.tables[len(c.tables)-1]
	if a == b {
		return fmt.Errorf("%s: there is no column to compare but the id", a.path)
	}
	return fmt.Errorf("%s (%s) and %s (%s) have no column in common to compare; pair some, as in --columns %q",
		a.path, strings.Join(a.Header, ", "), b.path, strings.Join(b.Header, ", "), a.Header[a.Width-1]+"="+b.Header[b.Width-1])
}

// row returns the lined-up cells of a row.
func (c *lineUp) row(side, row int) []string {
	cells := make([]string, len(c.positions[side]))
	for i, position := range c.positions[side] {
		cells[i] = c.tables[side].rows[row][position]
	}
	return cells
}

func (c *lineUp) rows(side int) [][]string {
	rows := make([][]string, len(c.tables[side].rows))
	for row := range rows {
		rows[row] = c.row(side, row)
	}
	return rows
}

// shownHeader and shown give the compared columns, for a report.
func (c *lineUp) shownHeader() []string { return c.fields.Header[:len(c.fields.Columns)] }

func (c *lineUp) shown(side, row int) []string { return c.row(side, row)[:len(c.fields.Columns)] }

// explain reports what was learned.
func (c *lineUp) explain(j *job, threshold float64, weights []float64) {
	if c.fields.Threshold == 0 && weights != nil {
		j.note("threshold %.2f, chosen from the data; --threshold sets another", threshold)
	}
	for i, weight := range weights {
		j.stat("weight of "+c.fields.Header[i], fmt.Sprintf("%.2f", weight))
	}
}
