package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
)

// recordFlags say how the rows of one or two tables are compared. Wherever a
// column is named, "A=B" gives it a name in each table.
type recordFlags struct {
	columns, exact    []string
	id                string
	threshold         float64
	loose, exhaustive bool
}

func (o *recordFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.columns, "columns", nil, "compare only these `COLUMNS` (default all but the id)")
	flags.StringVar(&o.id, "id", "", "take each row's id from `COLUMN` (default the row's number)")
	flags.StringSliceVar(&o.exact, "exact", nil, "match only rows that agree in these `COLUMNS`")
	flags.Float64Var(&o.threshold, "threshold", 0, "the least score `S` of a match, above 0 and at most 1 (default from the data)")
	flags.BoolVar(&o.loose, "loose", false, "go by the score alone, even where rows have other names, sizes or numbers")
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
	var room []string
	for t.Next() {
		cells := t.Cells()
		if len(room) < len(cells) {
			room = make([]string, len(cells)*min(len(t.rows)+1, 1024))
		}
		copy(room, cells)
		t.rows, t.raws, room = append(t.rows, room[:len(cells):len(cells)]), append(t.raws, t.Raw()), room[len(cells):]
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
	c := &lineUp{fields: dedup.Fields{Threshold: o.threshold, Loose: o.loose, Exhaustive: o.exhaustive}, positions: make([][]int, len(paths))}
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
	if len(c.fields.Header) == 0 {
		return nil, c.errNoColumns()
	}
	if len(paths) > 1 && len(o.columns) == 0 && len(c.fields.Header) < min(c.tables[0].Width, c.tables[1].Width)-1 {
		j.note("comparing only %s; --columns NAME=OTHER pairs columns whose names differ", strings.Join(c.fields.Header, ", "))
	}
	c.fields.Exact, err = c.addNamed(o.exact)
	return c, err
}

// addColumn lines up a column, unless it is already, and returns its number.
func (c *lineUp) addColumn(positions ...int) int {
	last := len(c.tables) - 1
	for column, position := range c.positions[0] {
		if position == positions[0] && c.positions[last][column] == positions[last] {
			return column
		}
	}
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

// columnLike returns the one column of that name, but for letter case, spaces
// and punctuation; or -1.
func (t *recordTable) columnLike(name string) int {
	if column, err := t.Column(name); err == nil {
		return column
	}
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("_-.:", r) }), "")
	}
	like := func(other string) bool { return strings.EqualFold(letters(other), letters(name)) }
	column := slices.IndexFunc(t.Header, like)
	if column >= 0 && slices.ContainsFunc(t.Header[column+1:], like) {
		return -1
	}
	return column
}

// addCommon adds the columns that all tables have, but for their ids.
func (c *lineUp) addCommon() {
	first, last := c.tables[0], c.tables[len(c.tables)-1]
	for column, name := range first.Header {
		other := column
		if first != last {
			other = last.columnLike(name)
		}
		if other >= 0 && !first.holdsIDs(column) && !last.holdsIDs(other) {
			c.addColumn(column, other)
		}
	}
}

func (c *lineUp) errNoColumns() error {
	a, b := c.tables[0], c.tables[len(c.tables)-1]
	if a == b {
		return fmt.Errorf("%s: there is no column to compare but the id", a.path)
	}
	return fmt.Errorf("%s (%s) and %s (%s) have no column in common to compare; pair some with --columns NAME=OTHER,NAME=OTHER",
		a.path, strings.Join(a.Header, ", "), b.path, strings.Join(b.Header, ", "))
}

// rows returns the lined-up cells of a table.
func (c *lineUp) rows(side int) [][]string {
	t, positions := c.tables[side], c.positions[side]
	rows, cells := make([][]string, len(t.rows)), make([]string, 0, len(t.rows)*len(positions))
	for i, row := range t.rows {
		for _, position := range positions {
			cells = append(cells, row[position])
		}
		rows[i] = cells[i*len(positions):]
	}
	return rows
}

// shown returns the lined-up cells of one row, for a report.
func (c *lineUp) shown(side, row int) []string {
	cells := make([]string, len(c.positions[side]))
	for i, position := range c.positions[side] {
		cells[i] = c.tables[side].rows[row][position]
	}
	return cells
}

// explain reports what was learned.
func (c *lineUp) explain(j *job, threshold float64, learned []dedup.Column) {
	if c.fields.Threshold == 0 && learned != nil {
		j.note("threshold %.2f, chosen from the data; --threshold sets another", threshold)
	}
	var parting []string
	for i, column := range learned {
		name := c.fields.Header[i]
		if c.fields.Columns != nil {
			name = c.fields.Header[c.fields.Columns[i]]
		}
		if j.stat("weight of "+name, fmt.Sprintf("%.2f", column.Weight)); column.Parted > 0 {
			parting = append(parting, strconv.Quote(name))
		}
	}
	if parting != nil {
		j.note("some similar rows stay apart, as they differ in %s; --loose lets them match", oneOf(parting))
	}
}
