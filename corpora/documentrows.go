package corpora

import (
	"errors"
	"io"
	"slices"
	"strings"
)

// documentRows steps through the rows of a file of lines, of JSON Lines or of a
// table. Reading and copying both use it, so that they number rows alike.
type documentRows struct {
	next func() bool
	raw  func() string
	err  func() error
	// release, if not nil, lets later rows overwrite those so far.
	release func()
	// before is what precedes the first row, and header the names in it.
	before string
	header []string

	number, line int
	text, id     string // of JSON, the whole line
}

func (in *Input) documentRows(format DocumentFormat, o *DocumentOptions) (*documentRows, error) {
	if format == TableRows {
		return in.documentsInTable(o)
	}
	lines := in.Lines()
	r := &documentRows{raw: lines.Raw, err: lines.Err, release: lines.buffers.release, before: in.Mark()}
	r.next = func() bool {
		for lines.Next() {
			if r.text, r.line = Trim(lines.Text()), lines.Line(); r.text == "" {
				continue
			}
			if format == TextLines {
				r.number = r.line
				return true
			}
			if in.Encoding() == nil { // NFC could join an accent to the n of \n
				r.text = Trim(lines.Raw())
			}
			r.number++
			return true
		}
		return false
	}
	return r, nil
}

func (in *Input) documentsInTable(o *DocumentOptions) (*documentRows, error) {
	names := []string{o.field()}
	if o.ID != "" {
		names = append(names, o.ID)
	}
	table, err := in.Table(TableOptions{Columns: names})
	if err != nil {
		return nil, err
	}
	columns := make([]int, len(names))
	for i := 0; i < len(names) && table.Width > 0; i++ {
		if columns[i], err = table.Column(names[i]); err != nil {
			return nil, err
		}
	}
	r := &documentRows{raw: table.Raw, err: table.Err, before: table.RawHeader, header: append(slices.Clone(table.Header), string(table.Separator))}
	r.next = func() bool {
		if !table.Next() {
			return false
		}
		r.number, r.text = table.Row(), table.Cells()[columns[0]]
		if o.ID != "" {
			r.id = table.Cells()[columns[1]]
		}
		return true
	}
	return r, nil
}

// A RowCopier writes some rows of one or more files to one output, byte for
// byte. The files must agree in format, encoding and columns.
type RowCopier struct {
	w       io.Writer
	options DocumentOptions
	first   *DocumentFile
	charset string
	header  []string
	pending string // the line end that the last row lacked
}

// NewRowCopier returns a copier that numbers rows as [ReadDocuments] does.
func NewRowCopier(w io.Writer, o DocumentOptions) *RowCopier { return &RowCopier{w: w, options: o} }

// Copy writes the rows of f that keep accepts. f has been read before, and is
// of the format TextLines, JSONLines or TableRows.
func (c *RowCopier) Copy(f *DocumentFile, keep func(row int) bool) error {
	in, err := f.Open(c.options.Options)
	if err != nil {
		return err
	}
	defer in.Close()
	rows, err := in.documentRows(f.Format, &c.options)
	if err != nil || len(rows.header) == 1 { // an empty file has no header
		return err
	}
	spelling := in.charset.lf + in.charset.name
	if c.first == nil {
		c.first, c.charset, c.header = f, spelling, rows.header
		err = c.write(rows.before, &in.charset, rows.before != in.Mark())
	} else if f.Format != c.first.Format || spelling != c.charset || !slices.Equal(rows.header, c.header) {
		return in.Errorf(0, "%w from %s", ErrMixedRows, c.first.name())
	}
	for err == nil && rows.next() {
		if keep(rows.number) {
			err = c.write(rows.raw(), &in.charset, true)
		}
	}
	if err != nil {
		return err
	}
	return rows.err()
}

// ErrMixedRows is the cause of refusing to copy unlike files to one output.
var ErrMixedRows = errors.New("differs in format, encoding or columns")

func (c *RowCopier) write(raw string, spelling *charset, isLine bool) error {
	if c.pending != "" {
		raw, c.pending = c.pending+raw, ""
	}
	if isLine && !strings.HasSuffix(raw, spelling.lf) && !strings.HasSuffix(raw, spelling.cr) {
		c.pending = spelling.lf
	}
	_, err := io.WriteString(c.w, raw)
	return err
}
