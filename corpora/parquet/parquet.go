// Package parquet reads documents from Parquet files, and copies their rows. It
// is apart from package corpora so that only programs that need it link it.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/fuzzy/fuzzy/corpora"
)

// rowsAtOnce is how many values or rows are read in one call.
const rowsAtOnce = 64

func damaged(in *corpora.Input, cause error) error {
	return in.Errorf(0, "is not a whole Parquet file: %v", cause)
}

// guard turns the panics that the decoder raises on damaged files into errors.
func guard(in *corpora.Input, read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(in, fmt.Errorf("%v", cause))
		}
	}()
	if err := read(); err != nil {
		return damaged(in, err)
	}
	return nil
}

func open(in *corpora.Input) (file *parquet.File, err error) {
	r, size, err := in.RandomAccess()
	if err != nil {
		return nil, err
	}
	err = guard(in, func() (err error) {
		file, err = parquet.OpenFile(r, size, parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
		return err
	})
	return file, err
}

// findColumn prefers a name in the same letter case.
func findColumn(in *corpora.Input, schema *parquet.Schema, name string) (parquet.LeafColumn, error) {
	var names []string
	for _, path := range schema.Columns() {
		names = append(names, strings.Join(path, "."))
	}
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if at < 0 {
		return parquet.LeafColumn{}, in.Errorf(0, "no column %q; the columns are %s", name, strings.Join(names, ", "))
	}
	leaf, _ := schema.Lookup(schema.Columns()[at]...)
	if leaf.MaxRepetitionLevel > 0 {
		return leaf, in.Errorf(0, "the column %q holds lists, not text", name)
	}
	return leaf, nil
}

// A column reads one column of one group of rows.
type column struct {
	reader parquet.ColumnChunkValueReader
	buffer [rowsAtOnce]parquet.Value
	unread []parquet.Value
}

func (c *column) next() (string, error) {
	for len(c.unread) == 0 {
		n, err := c.reader.ReadValues(c.buffer[:])
		if c.unread = c.buffer[:n]; err != nil && (n == 0 || !errors.Is(err, io.EOF)) {
			return "", err
		}
	}
	value := c.unread[0]
	if c.unread = c.unread[1:]; value.IsNull() {
		return "", nil
	}
	if text := value.String(); value.Kind() != parquet.FixedLenByteArray || utf8.ValidString(text) {
		return text, nil
	}
	return fmt.Sprintf("%x", value.ByteArray()), nil // such as a UUID
}

// Documents yields the column field of each row as a document, with the column
// id, unless that is "". A null is the empty text. An error comes last. It is
// the value for [corpora.DocumentOptions.Parquet].
func Documents(in *corpora.Input, field, id string) iter.Seq2[corpora.Document, error] {
	return func(yield func(corpora.Document, error) bool) {
		names := slices.DeleteFunc([]string{field, id}, func(name string) bool { return name == "" })
		if err := readColumns(in, names, func(row int, cells [2]string) bool {
			return yield(corpora.Document{Row: row, Text: cells[0], ID: corpora.Normalize(cells[1])}, nil)
		}); err != nil {
			yield(corpora.Document{}, err)
		}
	}
}

func readColumns(in *corpora.Input, names []string, yield func(row int, cells [2]string) bool) error {
	file, err := open(in)
	if err != nil {
		return err
	}
	leaves := make([]parquet.LeafColumn, len(names))
	for i, name := range names {
		if leaves[i], err = findColumn(in, file.Schema(), name); err != nil {
			return err
		}
	}
	row, columns := 0, make([]column, len(names))
	var cells [2]string
	for _, group := range file.RowGroups() {
		for i, leaf := range leaves {
			columns[i] = column{reader: parquet.NewColumnChunkValueReader(group.ColumnChunks()[leaf.ColumnIndex])}
		}
		more := true
		for left := group.NumRows(); left > 0 && more; left-- {
			err = guard(in, func() (err error) {
				for i := 0; i < len(columns) && err == nil; i++ {
					cells[i], err = columns[i].next()
				}
				return err
			})
			row++
			more = err == nil && yield(row, cells)
		}
		for i := range columns {
			_ = columns[i].reader.Close() // it only frees buffers
		}
		if !more {
			break
		}
	}
	return err
}

// A Copier writes some rows of one or more files, with all their columns, to
// one Parquet file. It takes the schema, metadata and compression of the first.
type Copier struct {
	out    io.Writer
	writer *parquet.GenericWriter[any]
	first  string
}

// NewCopier returns a copier, whose output is whole only after Close.
func NewCopier(w io.Writer) *Copier { return &Copier{out: w} }

// Copy writes the rows of in that keep accepts. Rows count from 1.
func (c *Copier) Copy(in *corpora.Input, keep func(row int) bool) error {
	file, err := open(in)
	if err != nil {
		return err
	}
	if c.writer == nil {
		c.writer, c.first = parquet.NewGenericWriter[any](c.out, optionsLike(file)...), in.Name
	} else if !parquet.EqualNodes(c.writer.Schema(), file.Schema()) {
		return in.Errorf(0, "%w from %s", corpora.ErrMixedRows, c.first)
	}
	row := 0
	for _, group := range file.RowGroups() {
		if err := c.copyGroup(in, group, func() bool { row++; return keep(row) }); err != nil {
			return err
		}
	}
	return nil
}

// A plainNode is a part of a file's schema, to be written with a dictionary or
// plainly. The encoding that the schema names may be only that of its nulls.
type plainNode struct{ parquet.Node }

func (n plainNode) Encoding() encoding.Encoding {
	switch e := n.Node.Encoding(); {
	case !n.Leaf():
		return nil
	case e != nil && (e.Encoding() == parquet.RLEDictionary.Encoding() || e.Encoding() == parquet.PlainDictionary.Encoding()):
		return &parquet.RLEDictionary
	}
	return &parquet.Plain
}

func (n plainNode) Fields() (fields []parquet.Field) {
	for _, field := range n.Node.Fields() {
		fields = append(fields, plainField{field})
	}
	return fields
}

type plainField struct{ parquet.Field }

func (f plainField) Encoding() encoding.Encoding { return plainNode{f.Field}.Encoding() }
func (f plainField) Fields() []parquet.Field     { return plainNode{f.Field}.Fields() }

func optionsLike(file *parquet.File) []parquet.WriterOption {
	options := []parquet.WriterOption{parquet.NewSchema(file.Schema().Name(), plainNode{file.Schema()})}
	metadata := file.Metadata()
	for _, entry := range metadata.KeyValueMetadata {
		options = append(options, parquet.KeyValueMetadata(entry.Key, entry.Value))
	}
	if groups := metadata.RowGroups; len(groups) > 0 && len(groups[0].Columns) > 0 {
		options = append(options, parquet.Compression(parquet.LookupCompressionCodec(groups[0].Columns[0].MetaData.Codec)))
	}
	return options
}

func (c *Copier) copyGroup(in *corpora.Input, group parquet.RowGroup, keepNext func() bool) error {
	rows := group.Rows()
	defer rows.Close()
	buffer := make([]parquet.Row, rowsAtOnce)
	for left := group.NumRows(); left > 0; {
		var n int
		if err := guard(in, func() (err error) {
			if n, err = rows.ReadRows(buffer); n > 0 && errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}); err != nil {
			return err
		}
		left -= int64(n)
		for i := range n {
			if !keepNext() {
				continue
			}
			if _, err := c.writer.WriteRows(buffer[i : i+1]); err != nil {
				return err
			}
		}
	}
	return c.writer.Flush()
}

// Close ends the output.
func (c *Copier) Close() error {
	if c.writer == nil {
		return nil
	}
	return c.writer.Close()
}
