// Text is read in chunks of whole lines. A chunk is decoded, checked and
// normalised at once, and lines are substrings of it, so a line costs one
// search for its end. Chunks are never overwritten: the strings stay valid.

package corpora

import (
	"errors"
	"io"
	"strings"
	"unsafe"
)

const chunkBytes = 256 << 10

// Lines reads text line by line. Lines end in LF, CRLF or CR, or at the end of
// the input. On a stream, each line is given as soon as it has arrived.
type Lines struct {
	in      *Input
	unread  []byte // the start of a line whose end has not arrived
	held    hoard  // what precedes that, if the line is very long
	buffers recycler
	ended   bool
	err     error

	text, line string // the rest of the chunk, and the current line with its end
	number     int

	// The chunk as the input spelled it is split only when Raw asks, and not at
	// all if text is the same.
	raw, rawLine string
	rawNumber    int
	verbatim     bool
}

// Lines reads the input as lines of text.
func (in *Input) Lines() *Lines {
	in.Mark()
	return &Lines{in: in}
}

// Next moves to the next line, blank or not. It returns false at the end and
// at an error, which [Lines.Err] tells apart.
func (l *Lines) Next() bool {
	if l.text == "" && !l.fill() {
		return false
	}
	l.number++
	end := len(l.text)
	if lf := strings.IndexByte(l.text, '\n'); lf >= 0 {
		end = lf + 1
	}
	l.line, l.text = l.text[:end], l.text[end:]
	return true
}

// Text returns the line in NFC, without its end and not trimmed.
func (l *Lines) Text() string {
	n := len(l.line)
	if n > 0 && l.line[n-1] == '\n' {
		if n--; n > 0 && l.line[n-1] == '\r' {
			n--
		}
	}
	return l.line[:n]
}

// Line returns the line's number, from 1.
func (l *Lines) Line() int { return l.number }

// Raw returns the line byte for byte, with its end, in the input's own
// encoding. [Input.Mark] and every line's Raw make up the whole input.
func (l *Lines) Raw() string {
	if l.verbatim {
		return l.line
	}
	for ; l.rawNumber < l.number; l.rawNumber++ {
		end := l.in.charset.firstLine(l.raw)
		l.rawLine, l.raw = l.raw[:end], l.raw[end:]
	}
	return l.rawLine
}

// Ready reports whether Next can return without waiting for more input. When
// it cannot, a program that answers as it reads should flush its output.
func (l *Lines) Ready() bool { return l.text != "" }

// Err returns the error that stopped Next, or nil at the end of the input.
func (l *Lines) Err() error { return l.err }

// fill replaces the chunk, all of whose lines are counted, by the next one.
func (l *Lines) fill() bool {
	l.text = ""
	if l.err != nil {
		return false
	}
	raw, err := l.readChunk()
	if err != nil {
		l.err = err
		return false
	}
	l.text, l.verbatim, err = l.in.charset.clean(raw)
	if err != nil {
		l.text = l.text[:strings.LastIndexByte(l.text, '\n')+1]
		l.err = &Error{l.in.Name, l.number + strings.Count(l.text, "\n") + 1, err}
	}
	l.raw, l.rawNumber = raw, l.number
	return l.text != ""
}

// readChunk returns one or more whole lines, or "" at the end.
func (l *Lines) readChunk() (string, error) {
	c := &l.in.charset
	whole := 0
	for whole == 0 && !l.ended {
		if len(l.unread) == cap(l.unread) {
			if err := l.grow(); err != nil {
				return "", &Error{l.in.Name, l.number + 1, err}
			}
		}
		searched := max(0, len(l.unread)/len(c.lf)-1) * len(c.lf)
		if err := l.read(); err != nil {
			return "", err
		}
		if end := c.wholeLines(frozen(l.unread[searched:])); end > 0 {
			whole = searched + end
		}
	}
	if l.ended {
		whole = len(l.unread)
	}
	chunk := frozen(l.held.join(l.unread[:whole]))
	l.unread = l.unread[whole:]
	return chunk, nil
}

// read waits for a stream only once, but fills the buffer from a file.
func (l *Lines) read() error {
	for {
		n, err := l.in.Read(l.unread[len(l.unread):cap(l.unread)])
		l.unread = l.unread[:len(l.unread)+n]
		if l.ended = errors.Is(err, io.EOF); l.ended {
			return nil
		}
		if err != nil || !l.in.isRegular() || len(l.unread) == cap(l.unread) {
			return err
		}
	}
}

// grow replaces a buffer that is full.
func (l *Lines) grow() error {
	if !l.in.charset.isWide() && strings.IndexByte(frozen(l.unread), 0) >= 0 {
		return ErrBinary
	}
	if len(l.unread) >= longBytes/2 || l.held.size > 0 {
		return l.growLong()
	}
	size := max(chunkBytes, 2*len(l.unread))
	if total, known := l.in.Size(); l.unread == nil { // many inputs are small
		if size = 4096; known {
			size = int(min(chunkBytes, total+1))
		}
	}
	l.unread = append(l.buffers.next(size), l.unread...)
	return nil
}

// frozen views as a string bytes that will never change.
func frozen(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// bytesOf views a string as bytes, which must not be changed.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// wholeLines returns the length of raw up to its last line end. A CR at the
// very end is not yet one, as an LF may follow.
func (c *charset) wholeLines(raw string) int {
	unit := len(c.lf)
	last := len(raw) / unit * unit
	end := last
	// Searching forwards is far faster, so a long line is skipped in blocks.
	for ; unit == 1 && end > 0; end -= min(end, 512) {
		if block := raw[max(0, end-512):end]; strings.IndexByte(block, '\n') >= 0 || strings.IndexByte(block, '\r') >= 0 {
			break
		}
	}
	for ; end > 0; end -= unit {
		if s := raw[end-unit : end]; s == c.lf || s == c.cr && end < last {
			return end
		}
	}
	return 0
}

// firstLine returns the length of the first line of raw, with its end.
func (c *charset) firstLine(raw string) int {
	unit := len(c.lf)
	for end := unit; end <= len(raw); end += unit {
		if raw[end-1] > '\r' {
			continue
		}
		if s := raw[end-unit : end]; s == c.lf || s == c.cr && !strings.HasPrefix(raw[end:], c.lf) {
			return end
		}
	}
	return len(raw)
}
