package corpora

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/fuzzy/fuzzy/kernels/textscan"
)

func (r *documentReader) readWholeFiles(first, end int) error {
	texts, faults := make([]string, end-first), make([]error, end-first)
	r.buffers = append(r.buffers, make([][]byte, max(0, len(texts)-len(r.buffers)))...)
	err := firstFault(r.ctx, len(texts), r.Threads, func(i int) error {
		f := r.files[first+i]
		var plain bool
		if texts[i], plain = f.readPlain(&r.buffers[i], &r.DocumentOptions); plain {
			return nil
		}
		in, err := r.open(f)
		if err == nil {
			defer in.Close()
			texts[i], err = in.document(f.byDefault && in.compression != "")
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

// mostReusedBytes is the largest buffer that is kept for the next file.
const mostReusedBytes = 1 << 20

// readPlain is the short way to read a file of plain UTF-8 for the first time.
// Most files of a folder are small, so it counts system calls and allocations.
// It leaves any other file, and any fault, to the general way.
func (f *DocumentFile) readPlain(buffer *[]byte, o *DocumentOptions) (text string, ok bool) {
	if !f.InFolder || f.first.known || o.Encoding != "" {
		return "", false
	}
	file, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // spares setting that mode and clearing it
	if err != nil {
		return "", false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() > mostReusedBytes {
		return "", false
	}
	*buffer = slices.Grow((*buffer)[:0], int(info.Size())+1)
	n, _ := file.Read((*buffer)[:cap(*buffer)]) // a fault shows in the count
	text = frozen((*buffer)[:n])
	if int64(n) != info.Size() || strings.HasPrefix(text, "\ufeff") || strings.HasPrefix(text, "BZh") ||
		textscan.Survey(text)&(textscan.Zero|textscan.CR|textscan.Invalid) != 0 {
		return "", false
	}
	if o.Admit != nil && o.Admit(f.Path, info) != nil {
		return "", false
	}
	f.first = versionOf(info)
	return text, true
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

// A compressed file in a folder is mostly a dump or an archive if it unpacks to
// more than this, and a small one can unpack to any size.
const mostUnpackedBytes = 4 << 20

var errArchive = errors.New("unpacks to more than 4 MiB, so it is a document only if it is named, or under --files")

// isBinaryControl reports a character that text has in no encoding.
func isBinaryControl(r rune) bool { return r < '\a' || 0x10 <= r && r < 0x1A }

func (in *Input) looksBinary() bool {
	return in.Encoding() == nil && bytes.IndexByte(in.Peek(in.bytes.Size()), 0) >= 0
}

// document returns the rest of the input as one text, with every line end as
// "\n". With ErrEncoding, it returns the bytes as they are too.
func (in *Input) document(mayBeArchive bool) (string, error) {
	if in.looksBinary() {
		return "", &Error{Name: in.Name, Err: ErrBinary}
	}
	limit, tooLarge := MaxDocumentBytes, errHugeDocument
	if mayBeArchive {
		limit, tooLarge = mostUnpackedBytes, errArchive
	}
	data, ok, err := in.readAll(limit)
	if !ok {
		return "", cmp.Or(err, error(&Error{Name: in.Name, Err: tooLarge}))
	}
	text := frozen(data)
	if in.Encoding() != nil {
		text, _, err = in.charset.clean(text)
		if text = toLF(text); err != nil {
			return frozen(data), &Error{in.Name, 1 + strings.Count(text, "\n"), err}
		}
		return text, nil
	}
	facts := textscan.Survey(text)
	if facts&textscan.Zero != 0 || facts&textscan.Invalid != 0 && strings.ContainsFunc(text, isBinaryControl) {
		return "", &Error{Name: in.Name, Err: ErrBinary}
	}
	if text = toLF(text); facts&textscan.Invalid != 0 {
		bad := firstInvalid(text)
		return text, &Error{in.Name, 1 + strings.Count(text[:bad], "\n"), errNotUTF8(text[bad])}
	}
	return text, nil
}
