// Something that may pass a limit must not be gathered by doubling: refusing it
// would take three times the limit in memory. A file is measured before it is
// read. A stream is held in pieces, which are joined only if it ends in time.

package corpora

import (
	"errors"
	"fmt"
	"io"

	"github.com/fuzzy/fuzzy/internal/pages"
)

// MaxLineBytes is the longest line that a reader of text takes.
const MaxLineBytes = 1 << 30

// longBytes is the size from which buffers no longer double.
const longBytes = 8 << 20

// A hoard is the start of something long.
type hoard struct {
	pieces [][]byte
	size   int
}

func (h *hoard) add(piece []byte) { h.pieces, h.size = append(h.pieces, piece), h.size+len(piece) }

// join empties the hoard, and returns what it held followed by last.
func (h *hoard) join(last []byte) []byte {
	if h.pieces == nil {
		return last
	}
	whole := pages.Make[byte](h.size + len(last))[:0]
	for _, piece := range h.pieces {
		whole = append(whole, piece...)
	}
	*h = hoard{}
	return append(whole, last...)
}

// growLong makes room for more of a long line.
func (l *Lines) growLong() error {
	unit := len(l.in.charset.lf)
	allowed := l.in.longest + 3*unit - l.held.size - len(l.unread) // CRLF, or CR and one more, may follow
	more := min(longBytes, allowed)
	if _, known := l.in.Size(); known && l.held.size == 0 {
		more = l.in.restOfLine(len(l.unread)%unit+unit, allowed)
	} else {
		done := len(l.unread) - len(l.unread)%unit - unit // the last character may be a CR
		l.held.add(l.unread[:done])
		l.unread = l.unread[done:]
	}
	if more <= 0 {
		return fmt.Errorf("the line is longer than the limit of %d MiB", l.in.longest>>20)
	}
	l.unread = append(pages.Make[byte](len(l.unread) + more)[:0], l.unread...)
	return nil
}

// restOfLine returns how much more of a file reaches past a line's end, or 0 if
// allowed bytes do not. It starts at a character that lies so many bytes back.
func (in *Input) restOfLine(back, allowed int) int {
	const overlap = 4 // a CR is known for an end only with the character after it
	offset, err := in.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return allowed
	}
	offset -= int64(in.bytes.Buffered())
	block := make([]byte, chunkBytes)
	for at := -back; allowed > 0; at += len(block) - overlap {
		n, err := in.file.ReadAt(block[:min(len(block), allowed-at)], offset+int64(at))
		if err != nil || in.charset.wholeLines(frozen(block[:n])) > 0 {
			return max(at+n, 0) + 1 // a fault will show again in reading
		}
		if at+n >= allowed {
			break
		}
	}
	return 0
}

// readAll returns the rest of the input, or nil and false if that is more than limit.
func (in *Input) readAll(limit int) (data []byte, ok bool, err error) {
	size, _ := in.Size()
	if size > int64(limit) {
		return nil, false, nil
	}
	var held hoard
	for data = make([]byte, 0, max(int(size)+1, 512)); held.size+len(data) <= limit; {
		if len(data) == cap(data) {
			held.add(data)
			data = pages.Make[byte](min(held.size, longBytes))[:0]
		}
		n, err := in.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; errors.Is(err, io.EOF) {
			return held.join(data), true, nil
		} else if err != nil {
			return nil, false, err
		}
	}
	return nil, false, nil
}

// extend returns values with room for n more, which doubles as it grows.
func extend[E any](values []E, n int) []E {
	if len(values)+n <= cap(values) {
		return values
	}
	return append(pages.Make[E](max(len(values)+n, 2*cap(values)))[:0], values...)
}
