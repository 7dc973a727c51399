package corpora

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"iter"

	"github.com/fuzzy/fuzzy/internal/parallel"
)

// MaxDocumentBytes is the largest file that is read as one document.
const MaxDocumentBytes = 1 << 30

// A Document is one text. It is UTF-8, but need not be in NFC.
type Document struct {
	File int    // its position among the files
	Row  int    // its row or line, from 1; 0 for a whole file
	ID   string // its field [DocumentOptions.ID], if there is one
	Text string
}

// DocumentOptions say how to read documents. The zero value is the right
// default for all but Parquet.
type DocumentOptions struct {
	Options
	// Field names the field or column with the text; the default is "text". In
	// JSON and Parquet, a dot leads into a nested field.
	Field string
	// ID, if not "", names a field that identifies each row.
	ID string
	// Parquet reads that format. Set it to parquet.Documents, from the package
	// beneath this one, which few programs need to link.
	Parquet func(in *Input, field, id string) iter.Seq2[Document, error]
	// Warn, if not nil, is told of each file in a folder that is damaged and
	// skipped, or that is not valid UTF-8 and is read as it is.
	Warn func(error)
	// Admit, if not nil, may refuse a file of a folder as it is opened. Any
	// goroutine may call it.
	Admit func(path string, info fs.FileInfo) error
	// Threads is the most goroutines to use. 0 means one for each processor.
	Threads int
}

func (o *DocumentOptions) field() string { return cmp.Or(o.Field, "text") }

// batchBytes is about how much text a batch has for each thread.
const batchBytes = 256 << 10

// ReadDocuments calls emit with the documents of files, in order and in batches
// of bounded size. The slice and its strings are valid only during the call. A file in a
// folder that holds no text is skipped, and gets the format NotADocument.
func ReadDocuments(ctx context.Context, files []*DocumentFile, o DocumentOptions, emit func([]Document) error) error {
	r := documentReader{ctx: ctx, DocumentOptions: o, files: files, emit: emit}
	r.Threads = parallel.Threads(o.Threads)
	for at := 0; at < len(files); {
		end := at
		for end < len(files) && end-at < 16*(r.Threads-1)+1 && files[end].Format == WholeFile {
			end++
		}
		var err error
		if end > at {
			err = r.readWholeFiles(at, end)
		} else {
			end++
			err = r.readRows(at)
		}
		if err = cmp.Or(err, r.flush(), ctx.Err()); err != nil {
			return err
		}
		at = end
	}
	return nil
}

type documentReader struct {
	DocumentOptions
	ctx   context.Context
	files []*DocumentFile
	emit  func([]Document) error

	batch   []Document
	bytes   int
	buffers [][]byte // for whole files
	// decode, if not nil, finishes a document of the batch, on any goroutine.
	decode func(i int) error
}

func (r *documentReader) open(f *DocumentFile) (*Input, error) {
	in, err := f.Open(r.Options)
	if err == nil && f.InFolder && r.Admit != nil {
		if err := r.Admit(f.Path, in.info); err != nil {
			_ = in.Close()
			return nil, err
		}
	}
	return in, err
}

func (r *documentReader) add(d Document) error {
	r.batch = append(r.batch, d)
	if r.bytes += len(d.Text) + 32; r.bytes < batchBytes*(4*r.Threads-3) {
		return nil
	}
	return r.flush()
}

// addRow reuses the memory of rows that have been emitted.
func (r *documentReader) addRow(file int, rows *documentRows) error {
	err := r.add(Document{file, rows.number, rows.id, rows.text})
	if len(r.batch) == 0 && rows.release != nil {
		rows.release()
	}
	return err
}

func (r *documentReader) flush() error {
	if len(r.batch) == 0 {
		return nil
	}
	var err error
	if r.decode != nil {
		err = firstFault(r.ctx, len(r.batch), r.Threads, r.decode)
	}
	if err == nil {
		err = r.emit(r.batch)
	}
	clear(r.batch)
	r.batch, r.bytes = r.batch[:0], 0
	return cmp.Or(err, r.ctx.Err())
}

// firstFault runs n tasks on all threads, and returns the earliest one's error.
func firstFault(ctx context.Context, n, threads int, task func(int) error) error {
	return parallel.Ordered(ctx, n, threads, func(run *parallel.Run, _ *struct{}) error {
		for i := range run.All {
			if err := task(i); err != nil {
				return err
			}
		}
		return nil
	}, func(*struct{}) error { return nil })
}

// detect tells the format of a file whose name does not.
func (r *documentReader) detect(f *DocumentFile, in *Input) DocumentFormat {
	if in.HasPrefix("PAR1\x15") {
		return ParquetRows
	}
	hasFields := r.Field != "" || r.ID != ""
	in.Mark()
	switch isJSON := bytes.HasPrefix(bytes.TrimLeft(in.Peek(64), " \t\r\n\x00"), []byte("{")); {
	case isJSON && (hasFields || f.stream):
		return JSONLines
	case hasFields:
		return TableRows
	}
	return WholeFile
}

func (r *documentReader) readRows(file int) error {
	f := r.files[file]
	if f.Format == NotADocument {
		return nil
	}
	in, err := r.open(f)
	if err != nil {
		if f.Format == TextLines {
			return r.excuse(f, err)
		}
		return err
	}
	defer in.Close()
	if f.Format == DetectFormat {
		f.Format = r.detect(f, in)
	}
	switch f.Format {
	case WholeFile:
		text, err := in.document(false)
		if err != nil {
			return err
		}
		return r.add(Document{File: file, Text: text})
	case ParquetRows:
		return r.readParquet(file, in)
	case TextLines:
		if f.InFolder && in.looksBinary() {
			return r.excuse(f, ErrBinary)
		}
	case JSONLines:
		return r.readJSON(file, in)
	}
	rows, err := in.documentRows(f.Format, &r.DocumentOptions)
	for err == nil && rows.next() {
		err = r.addRow(file, rows)
	}
	if err != nil {
		return err
	}
	return rows.err()
}

func (r *documentReader) readParquet(file int, in *Input) error {
	if r.Parquet == nil {
		return in.Errorf(0, "is a Parquet file, which this program does not read")
	}
	for d, err := range r.Parquet(in, r.field(), r.ID) {
		if d.File = file; err == nil {
			err = r.add(d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readJSON leaves the decoding of lines to all threads.
func (r *documentReader) readJSON(file int, in *Input) error {
	rows, err := in.documentRows(JSONLines, &r.DocumentOptions)
	var lines []int
	r.decode = func(i int) (err error) {
		d := &r.batch[i]
		if d.Text, d.ID, err = JSONDocument(d.Text, r.field(), r.ID); err != nil {
			return &Error{in.Name, lines[i], err}
		}
		return nil
	}
	defer func() { r.decode = nil }()
	for err == nil && rows.next() {
		lines = append(lines[:len(r.batch)], rows.line)
		err = r.addRow(file, rows)
	}
	if err != nil {
		return err
	}
	return cmp.Or(r.flush(), rows.err())
}
