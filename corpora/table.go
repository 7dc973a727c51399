package corpora

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// TableOptions say what is known of a table. The zero value reads a table of
// text with a header.
type TableOptions struct {
	// Columns are names that the caller will ask for. They settle which line
	// is the header when the content leaves that in doubt.
	Columns []string
	// Numbers says that rows hold numbers: the header may be missing, spaces
	// may separate cells, and lines that start with # are comments.
	Numbers bool
	// NoHeader says that the first line is already a row.
	NoHeader bool

	keyed *keyedFormat
}

func (o *TableOptions) hasComments() bool { return o.Numbers || o.keyed != nil }

// A Table reads rows of cells. Its separator and header are found from its
// content. Cells are trimmed and in NFC. A title above the header, a row of
// units below it, empty rows and a last row of totals are skipped and not counted.
type Table struct {
	// Header holds the columns' names. It is nil if the table has none.
	Header []string
	// Width is the number of cells in every row; shorter rows are padded.
	Width int
	// Separator is ',', ';', '\t' or '|'; ' ' for runs of white space; or '\n'
	// if there is one column.
	Separator byte
	// RawHeader is every byte up to the end of the header: the byte-order
	// mark, any title, and the header and its units with their line ends.
	RawHeader string

	ahead        lookahead
	comments     bool
	decimalComma bool
	sample       sample
	total        total
	cells        []string
	raw          string
	row, line    int
	err          error
}

// Table reads the input as a table. An empty input has no columns and no rows.
func (in *Input) Table(o TableOptions) (*Table, error) {
	t := &Table{ahead: lookahead{lines: in.Lines(), oneLine: o.keyed != nil}, comments: o.hasComments()}
	if first, _ := t.ahead.peek(0); !o.NoHeader && startsJSON(Trim(first)) {
		return nil, in.Errorf(0, "is JSON, not a table; save it as CSV")
	}
	s, err := t.ahead.findShape(o)
	if err != nil {
		return nil, err
	}
	t.Header, t.Width, t.Separator = s.header, s.width, s.separator
	t.decimalComma, t.sample, t.total = s.decimalComma, s.sample, newTotal(&s, &o)
	t.ahead.settled = true
	t.RawHeader = in.Mark() + t.ahead.consume(s.skip)
	return t, nil
}

// Column returns the position of the column with the given name, in any letter
// case. The error for a missing one lists those there are.
func (t *Table) Column(name string) (int, error) {
	in := t.ahead.lines.in
	found := findColumns(t.Header, name)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, in.Errorf(0, "columns %d and %d are both named %q", found[0]+1, found[1]+1, name)
	case t.Width == 0:
		return 0, in.Errorf(0, "no column %q: the file is empty", name)
	case t.Header == nil:
		return 0, in.Errorf(0, "no column %q: the table has no header", name)
	}
	return 0, in.Errorf(0, "no column %q; the columns are %s", name, excerpt(strings.Join(t.Header, ", "), 400))
}

// findColumns prefers names in the same letter case.
func findColumns(header []string, name string) []int {
	name = Normalize(Trim(name))
	exact := slices.Contains(header, name)
	var found []int
	for at, column := range header {
		if column == name || !exact && strings.EqualFold(column, name) {
			found = append(found, at)
		}
	}
	return found
}

// excerpt shortens s to about n bytes for a message.
func excerpt(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "…"
}

// Next moves to the next row. It returns false at the end and at an error,
// which [Table.Err] tells apart.
func (t *Table) Next() bool {
	for t.err == nil {
		text, ok := t.ahead.peek(0)
		if !ok {
			t.err = t.ahead.lines.Err()
			return false
		}
		if t.comments && isComment(text) && !t.fitsHeader(text) {
			t.ahead.consume(1)
			continue
		}
		var next int
		t.line = t.ahead.queue[0].number
		t.cells, next, t.err = t.ahead.split(t.cells[:0], 0, t.Separator)
		t.raw = t.ahead.consume(next)
		n := used(t.cells)
		if t.err != nil || n == 0 {
			continue
		}
		if n > t.Width {
			t.err = t.ahead.lines.in.Errorf(t.line, "the row has %d cells, but the table has %d columns; a cell that holds the separator needs quotes", n, t.Width)
			return false
		}
		for t.cells = t.cells[:n]; len(t.cells) < t.Width; {
			t.cells = append(t.cells, "")
		}
		if t.total.isTotal(t.cells) && t.row > 1 && t.atEnd() {
			continue
		}
		t.row++
		return true
	}
	return false
}

// isComment tells a comment from a spreadsheet's error, such as #N/A or #DIV/0!.
func isComment(line string) bool {
	if line != "" && '#' < line[0] && line[0] < utf8.RuneSelf {
		return false
	}
	rest, marked := strings.CutPrefix(Trim(line), "#")
	if !marked {
		return false
	}
	after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0")
	isError := after != rest && (strings.HasPrefix(after, "!") || strings.HasPrefix(after, "?"))
	return !isError && !strings.HasPrefix(rest, "N/A")
}

// fitsHeader reports whether a line such as "#7,1.5,2" is rather a row with a label.
func (t *Table) fitsHeader(line string) bool {
	return t.Header != nil && t.Width > 1 && t.Separator != blanks && !strings.HasPrefix(Trim(line), "# ") &&
		strings.Count(line, string(t.Separator)) >= t.Width-1
}

// Cells returns the row's cells. The slice is reused; the strings stay valid.
func (t *Table) Cells() []string { return t.cells }

// Row returns the row's number, from 1. The header is not a row.
func (t *Table) Row() int { return t.row }

// Line returns the number of the line that the row starts on.
func (t *Table) Line() int { return t.line }

// Raw returns the row byte for byte, with its line end if it has one.
func (t *Table) Raw() string { return t.raw }

// Ready reports whether a line of the next row has already arrived.
func (t *Table) Ready() bool { return len(t.ahead.queue) > 0 || t.ahead.lines.Ready() }

// Err returns the error that stopped Next, or nil at the end of the table.
func (t *Table) Err() error { return t.err }
