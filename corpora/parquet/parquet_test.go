package parquet_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"log"
	"reflect"
	"slices"
	"strings"
	"testing"

	format "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/corpora/parquet"
)

type row struct {
	ID   int64    `parquet:"id"`
	Text *string  `parquet:"text,optional,zstd"`
	Tags []string `parquet:"tags,list"`
	Meta struct {
		URL string `parquet:"url,dict"`
	} `parquet:"meta"`
}

func sample(n int) (rows []row, file []byte) {
	rows = make([]row, n)
	for i := range rows {
		rows[i].ID, rows[i].Tags, rows[i].Meta.URL = int64(i)<<40, slices.Repeat([]string{"t"}, 1+i%3), fmt.Sprint("u", i%5)
		if i%7 != 3 {
			rows[i].Text = new(fmt.Sprint("text ", i))
		}
	}
	var data bytes.Buffer
	if err := format.Write(&data, rows, format.MaxRowsPerRowGroup(200), format.PageBufferSize(300)); err != nil {
		log.Fatal(err)
	}
	return rows, data.Bytes()
}

func input(data []byte) *corpora.Input {
	in, err := corpora.NewInput("f", bytes.NewReader(data), corpora.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return in
}

func ExampleDocuments() {
	_, file := sample(2)
	for d, err := range parquet.Documents(input(file), "text", "meta.url") {
		fmt.Println(d.Row, d.ID, d.Text, err)
	}
	// Output:
	// 1 u0 text 0 <nil>
	// 2 u1 text 1 <nil>
}

func TestEveryRowIsReadAndKeptRowsStayWhole(t *testing.T) {
	rows, file := sample(500)
	read := 0
	for d, err := range parquet.Documents(input(file), "TEXT", "id") {
		want := corpora.Document{Row: read + 1, ID: fmt.Sprint(rows[read].ID), Text: *cmp.Or(rows[read].Text, new(""))}
		if read++; err != nil || d != want {
			t.Fatalf("got %v and error %v, want %v", d, err, want)
		}
	}
	var out bytes.Buffer
	copier := parquet.NewCopier(&out)
	if err := cmp.Or(copier.Copy(input(file), func(row int) bool { return row > 150 }), copier.Copy(input(file), func(row int) bool { return row <= 9 }), copier.Close()); err != nil {
		t.Fatal(err)
	}
	got, err := format.Read[row](bytes.NewReader(out.Bytes()), int64(out.Len()))
	if read != len(rows) || err != nil || !reflect.DeepEqual(got, slices.Concat(rows[150:], rows[:9])) {
		t.Errorf("read %d rows, and copied %d with error %v", read, len(got), err)
	}
}

// Arrow lists the encoding of a column's nulls before that of its values, and
// without a dictionary the decoder takes the first for the column's own.
func TestRowsAreCopiedWhenTheEncodingOfNullsIsListedFirst(t *testing.T) {
	type plainRow struct {
		ID   *int64  `parquet:"id,optional,plain"`
		Text *string `parquet:"text,optional,plain"`
		Meta struct {
			URL *string `parquet:"url,optional,plain"`
		} `parquet:"meta"`
	}
	rows := []plainRow{{ID: new(int64(1)), Text: new("dropped")}, {ID: new(int64(1) << 40)}, {Text: new("kept")}}
	rows[2].Meta.URL = new("u")
	var data, out bytes.Buffer
	if err := format.Write(&data, rows); err != nil {
		t.Fatal(err)
	}
	copier := parquet.NewCopier(&out)
	if err := cmp.Or(copier.Copy(input(reverseEncodings(t, data.Bytes())), func(row int) bool { return row > 1 }), copier.Close()); err != nil {
		t.Fatal(err)
	}
	got, err := format.Read[plainRow](bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil || !reflect.DeepEqual(got, rows[1:]) {
		t.Errorf("got %v and error %v, want %v", got, err, rows[1:])
	}
}

// reverseEncodings returns a file whose footer lists each column's encodings backwards.
func reverseEncodings(t *testing.T, data []byte) []byte {
	t.Helper()
	file, err := format.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, column := range file.Metadata().RowGroups[0].Columns {
		slices.Reverse(column.MetaData.Encoding)
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), file.Metadata())
	if err != nil {
		t.Fatal(err)
	}
	end := len(data) - 8 // the footer's length and the magic number follow
	start := end - int(binary.LittleEndian.Uint32(data[end:]))
	return slices.Concat(data[:start], binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), data[end+4:])
}

func TestFaultsAreNamed(t *testing.T) {
	_, file := sample(50)
	for _, c := range []struct {
		data        []byte
		field, want string
	}{
		{file, "body", `f: no column "body"; the columns are id, text,`},
		{file, "tags.list.element", "holds lists"},
		{file[:len(file)-9], "text", "f: is not a whole Parquet file"},
		{slices.Concat(file[:4], make([]byte, 200), file[204:]), "id", "f: is not a whole Parquet file"},
	} {
		var last error
		for _, err := range parquet.Documents(input(c.data), c.field, "") {
			last = err
		}
		if !strings.Contains(fmt.Sprint(last), c.want) {
			t.Errorf("got %v, want %s", last, c.want)
		}
	}
}
