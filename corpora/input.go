// Package corpora reads users' files as people really save them: compressed or
// not, in any line-end convention, with or without a byte-order mark.
//
// [Open] gives an [Input], which is then read in one way: as bytes, as
// [Input.Lines], as a [List] or as a [Table]. Text comes out as UTF-8 in NFC.
// Every error is an [*Error] that names the file and, where it can, the line.
package corpora

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

// Options say how to read an input. The zero value is the right default.
type Options struct {
	// Encoding is the name of the text's encoding, such as "windows-1252" or
	// "shift_jis". A byte-order mark overrides it. The default is UTF-8.
	Encoding string
	// Serial keeps decompression on the goroutine that reads. By default, a
	// large file is decompressed on another, until the input is closed.
	Serial bool
}

// An Error is a fault in an input, or in reading it.
type Error struct {
	Name string // of the input
	Line int    // from 1, or 0 if the fault is in no one line
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Name, e.Err)
	}
	return fmt.Sprintf("%s: line %d: %v", e.Name, e.Line, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// An Input is an open file or stream, read once by one goroutine. Its Read
// method gives the bytes decompressed, but not decoded.
type Input struct {
	// Name is what errors call the input: its path, or "standard input".
	Name string

	bytes       *bufio.Reader
	compression string
	info        fs.FileInfo  // nil unless the input is a file
	file        seekableFile // likewise
	longest     int          // line, in bytes
	closers     []io.Closer
	charset     charset
	mark        string
	markRead    bool
}

type seekableFile interface {
	fs.File
	io.Seeker
	io.ReaderAt
}

// Open opens the file at path, or standard input if path is "-". Content in
// gzip, zstd, xz or bzip2 is decompressed, whatever the file's name.
func Open(path string, o Options) (*Input, error) {
	if path == "-" {
		return NewInput("standard input", os.Stdin, o)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, &Error{Name: path, Err: withoutPath(err)}
	}
	in, err := NewInput(path, file, o)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	in.closers = append(in.closers, file)
	return in, nil
}

// NewInput is [Open] for any reader, which closing the input leaves open.
func NewInput(name string, r io.Reader, o Options) (*Input, error) {
	charset, err := namedCharset(o.Encoding)
	if err != nil {
		return nil, err
	}
	in := &Input{Name: name, charset: charset, longest: MaxLineBytes}
	if file, ok := r.(seekableFile); ok {
		in.file = file
		in.info, _ = file.Stat() // without it, the input is read as a stream
	}
	if in.info != nil && in.info.IsDir() {
		return nil, in.Errorf(0, "is a folder, not a file")
	}
	in.bytes = bufio.NewReader(&source{r: r, name: name})
	if err := in.decompress(o.Serial); err != nil {
		return nil, err
	}
	if in.isWorkbook() {
		_ = in.Close()
		return nil, in.Errorf(0, "%w", ErrWorkbook)
	}
	return in, nil
}

// ErrWorkbook is the cause of refusing a spreadsheet program's own format.
var ErrWorkbook = errors.New("is a spreadsheet workbook; save it as CSV")

func (in *Input) isWorkbook() bool {
	if !in.HasPrefix("PK\x03\x04") && !in.HasPrefix("\xd0\xcf\x11\xe0") {
		return false
	}
	switch strings.ToLower(filepath.Ext(in.Name)) {
	case ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers":
		return true
	}
	head := in.Peek(in.bytes.Size())
	return bytes.Contains(head, []byte("xl/")) || bytes.Contains(head, []byte("opendocument.spreadsheet"))
}

// A source names the input in a reader's first error, and then repeats it, so
// that a peek never swallows one and a terminal needs only one end-of-file.
type source struct {
	r                 io.Reader
	name, compression string
	err               error
}

func (s *source) Read(p []byte) (n int, err error) {
	if s.err != nil {
		return 0, s.err
	}
	n, s.err = s.r.Read(p)
	if s.err != nil && s.err != io.EOF { //nolint:errorlint // only io.EOF itself ends a stream
		s.err = s.explain(s.err)
	}
	if n > 0 { // some decoders take an end that comes with data for the end of the data
		return n, nil
	}
	return 0, s.err
}

// explain wraps neither kind of end-of-file, so that no reader above mistakes a
// stream cut short for a whole one.
func (s *source) explain(err error) error {
	if named, ok := errors.AsType[*Error](err); ok {
		return named
	}
	switch {
	case s.compression == "":
		err = withoutPath(err)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, xz.ErrBuf):
		err = fmt.Errorf("the %s stream is cut short (truncated file)", s.compression)
	case errors.Is(err, xz.ErrMemlimit), errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		err = fmt.Errorf("the %s stream is damaged, or its window is larger than the limit of %d MiB", s.compression, maxWindowBytes>>20)
	default:
		err = fmt.Errorf("the %s stream is damaged: %w", s.compression, err)
	}
	return &Error{Name: s.name, Err: err}
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Read reads decompressed bytes. A stream cut short is an error, never io.EOF.
func (in *Input) Read(p []byte) (int, error) { return in.bytes.Read(p) }

// Peek returns the next n bytes, at most 4096, without consuming them. It
// returns fewer at the end, or at an error that the next Read will report.
func (in *Input) Peek(n int) []byte {
	head, _ := in.bytes.Peek(n)
	return head
}

// HasPrefix reports whether the next bytes are prefix. It waits for no more of
// a stream than it needs to tell.
func (in *Input) HasPrefix(prefix string) bool {
	for i := range len(prefix) {
		if head := in.Peek(i + 1); len(head) <= i || head[i] != prefix[i] {
			return false
		}
	}
	return true
}

// Size returns the number of bytes in the input, if it is a regular file and
// not compressed. Such a file can also be mapped or read again by its path.
func (in *Input) Size() (size int64, known bool) {
	if !in.isRegular() || in.compression != "" {
		return 0, false
	}
	return in.info.Size(), true
}

func (in *Input) isRegular() bool { return in.info != nil && in.info.Mode().IsRegular() }

// RandomAccess returns the input's bytes for reading in any order, as a format
// with its index at the end needs. A stream is read into memory. Nothing may
// have been read before.
func (in *Input) RandomAccess() (r io.ReaderAt, size int64, err error) {
	if size, known := in.Size(); known {
		return in.file, size, nil
	}
	data, _, err := in.readAll(math.MaxInt)
	return bytes.NewReader(data), int64(len(data)), err
}

// Compression returns "gzip", "zstd", "xz", "bzip2" or "".
func (in *Input) Compression() string { return in.compression }

// Errorf returns an [*Error] at a line of the input, or at none if line is 0.
func (in *Input) Errorf(line int, format string, args ...any) error {
	return &Error{Name: in.Name, Line: line, Err: fmt.Errorf(format, args...)}
}

// Close releases the input. Strings read from it stay valid.
func (in *Input) Close() error {
	var err error
	for _, closer := range in.closers {
		err = errors.Join(err, closer.Close())
	}
	in.closers = nil
	return err
}
