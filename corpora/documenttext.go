package corpora

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"
)

func (r *documentReader) readWholeFiles(first, end int) error {
	texts, faults := make([]string, end-first), make([]error, end-first)
	err := firstFault(r.ctx, len(texts), r.Threads, func(i int) error {
		in, err := r.files[first+i].Open(r.Options)
		if err == nil {
			defer in.Close()
			texts[i], err = in.document()
		}
		faults[i] = err
		return nil
	})
	for i := 0; i < len(texts) && err == nil; i++ {
		if err = r.excuse(r.files[first+i], faults[i]); r.files[first+i].Format != NotADocument {
			r.batch = append(r.batch, Document{File: first + i, Text: texts[i]})
		}
	}
	if err != nil {
		r.batch = r.batch[:0]
	}
	return err
}

// excuse forgives what is to be expected among the files of a folder. One that
// cannot be opened is never forgiven, as the result would not be whole.
func (r *documentReader) excuse(f *DocumentFile, fault error) error {
	if fault == nil || !f.InFolder {
		return fault
	}
	var warning error
	switch {
	case errors.Is(fault, ErrEncoding):
		warning = fmt.Errorf("%w; it is compared as it is", fault)
	case errors.Is(fault, ErrBinary), errors.Is(fault, ErrWorkbook):
		f.Format = NotADocument
	case isDamagedStream(fault):
		f.Format, warning = NotADocument, fmt.Errorf("%w; it is skipped", fault)
	default:
		return fault
	}
	if warning != nil && r.Warn != nil {
		r.Warn(warning)
	}
	return nil
}

// isDamagedStream reports a fault in the content, which the system did deliver.
func isDamagedStream(err error) bool {
	_, inInput := errors.AsType[*Error](err)
	_, fromSystem := errors.AsType[syscall.Errno](err)
	return inInput && !fromSystem && !errors.Is(err, errChanged) && !errors.Is(err, errHugeDocument)
}

var errHugeDocument = errors.New("is larger than the limit of 1 GiB for one document; to compare its lines, say --lines")

func (in *Input) looksBinary() bool {
	return in.Encoding() == nil && bytes.IndexByte(in.Peek(in.bytes.Size()), 0) >= 0
}

// document returns the rest of the input as one text, with every line end as
// "\n". With ErrEncoding, it returns the text too.
func (in *Input) document() (string, error) {
	if in.looksBinary() {
		return "", &Error{Name: in.Name, Err: ErrBinary}
	}
	if in.Encoding() != nil {
		return in.ReadText()
	}
	size, _ := in.Size()
	var data []byte
	for {
		if size > MaxDocumentBytes || len(data) > MaxDocumentBytes {
			return "", &Error{Name: in.Name, Err: errHugeDocument}
		}
		if len(data) == cap(data) {
			data = slices.Grow(data, max(int(size)+1, len(data), 512))
		}
		n, err := in.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
	}
	text := frozen(data)
	if strings.IndexByte(text, 0) >= 0 {
		return "", &Error{Name: in.Name, Err: ErrBinary}
	}
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if !utf8.ValidString(text) {
		bad := firstInvalid(text)
		return text, in.Errorf(1+strings.Count(text[:bad], "\n"), "byte 0x%02X is not valid UTF-8 text; %w", text[bad], ErrEncoding)
	}
	return text, nil
}
