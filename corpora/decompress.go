package corpora

import (
	"bufio"
	"io"
	"io/fs"
	"strings"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

// maxWindowBytes is the most history that a zstd or xz stream may ask for.
const maxWindowBytes = 1 << 31

func (in *Input) decompress(serial bool) (err error) {
	var r io.Reader
	switch {
	case in.HasPrefix("\x1f\x8b"):
		in.compression = "gzip"
		r, err = gzip.NewReader(in.widened())
	case in.HasPrefix("\x28\xb5\x2f\xfd"), in.HasPrefix("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
		in.compression = "zstd"
		// With one goroutine it starts none, and so needs no closing.
		r, err = zstd.NewReader(in.widened(), zstd.WithDecoderMaxWindow(maxWindowBytes), zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(!in.isLarge()))
	case in.HasPrefix("\xfd7zXZ\x00"):
		in.compression = "xz"
		r, err = xz.NewReader(in.widened(), maxWindowBytes)
	case in.isBzip2():
		in.compression = "bzip2"
		r, err = bzip2.NewReader(in.widened(), nil)
	default:
		return nil
	}
	decompressed := &source{r: r, name: in.Name, compression: in.compression}
	if err != nil {
		return decompressed.explain(err)
	}
	if r = decompressed; in.isLarge() && !serial {
		ahead := newReadAhead(r)
		r, in.closers = ahead, append(in.closers, ahead)
	}
	in.bytes = bufio.NewReader(r)
	return nil
}

func (in *Input) isLarge() bool { return in.isRegular() && in.info.Size() >= chunkBytes }

// widened returns the input's bytes through a buffer that suits its size.
func (in *Input) widened() *bufio.Reader {
	if in.isLarge() {
		return bufio.NewReaderSize(in.bytes, 64<<10)
	}
	return in.bytes
}

// A readAhead reads on a goroutine of its own, so that decompressing a file
// overlaps with using it.
type readAhead struct {
	full, free   chan []byte
	closed       chan struct{}
	err          error // valid once full is closed
	lent, unread []byte
}

func newReadAhead(r io.Reader) *readAhead {
	const buffers = 4
	a := &readAhead{full: make(chan []byte, buffers), free: make(chan []byte, buffers), closed: make(chan struct{})}
	for range buffers {
		a.free <- make([]byte, chunkBytes)
	}
	go func() {
		defer close(a.full)
		for a.err == nil {
			select {
			case <-a.closed:
				a.err = fs.ErrClosed
			case buffer := <-a.free:
				n := 0
				for more := 0; n < len(buffer) && a.err == nil; n += more {
					more, a.err = r.Read(buffer[n:])
				}
				a.full <- buffer[:n]
			}
		}
	}()
	return a
}

func (a *readAhead) Read(p []byte) (int, error) {
	for len(a.unread) == 0 {
		if a.lent != nil {
			a.free <- a.lent
		}
		if a.lent = <-a.full; a.lent == nil {
			return 0, a.err
		}
		a.unread = a.lent
	}
	n := copy(p, a.unread)
	a.unread = a.unread[n:]
	return n, nil
}

// Close waits for the goroutine to end.
func (a *readAhead) Close() error {
	close(a.closed)
	for range a.full { //nolint:revive // it is only drained
	}
	return nil
}

// isBzip2 looks past the signature, which a word list could start with, to the
// number that opens a block or ends the stream.
func (in *Input) isBzip2() bool {
	if !in.HasPrefix("BZh") {
		return false
	}
	head := in.Peek(10)
	rest := string(head[min(4, len(head)):])
	return len(head) > 3 && '1' <= head[3] && head[3] <= '9' &&
		(strings.HasPrefix("1AY&SY", rest) || strings.HasPrefix("\x17\x72\x45\x38\x50\x90", rest))
}
