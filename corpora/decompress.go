package corpora

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func (in *Input) decompress() (err error) {
	var r io.Reader
	switch {
	case in.HasPrefix("\x1f\x8b"):
		in.compression = "gzip"
		r, err = gzip.NewReader(in.bytes)
	case in.HasPrefix("\x28\xb5\x2f\xfd"), in.HasPrefix("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
		in.compression = "zstd"
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(in.bytes, zstd.WithDecoderMaxWindow(1<<31)); err == nil {
			r, in.closers = decoder, append(in.closers, decoder.IOReadCloser())
		}
	case in.HasPrefix("\xfd7zXZ\x00"):
		in.compression = "xz"
		r, err = xz.NewReader(bufio.NewReader(&xzStream{r: in.bytes}))
	case in.isBzip2():
		in.compression = "bzip2"
		r = bzip2.NewReader(in.bytes)
	default:
		return nil
	}
	decompressed := &source{r: r, name: in.Name, compression: in.compression}
	if err != nil {
		return decompressed.explain(err)
	}
	in.bytes = bufio.NewReader(decompressed)
	return nil
}

// An xzStream fails unless it ends in a footer, which only zeros may follow.
// The decoder by itself accepts a stream that is cut between blocks.
type xzStream struct {
	r    io.Reader
	tail []byte
}

func (s *xzStream) Read(p []byte) (int, error) {
	const footerBytes = 12
	n, err := s.r.Read(p)
	s.tail = append(s.tail, p[:n]...)
	end := len(bytes.TrimRight(s.tail, "\x00"))
	footer := s.tail[max(0, end-footerBytes):end]
	if errors.Is(err, io.EOF) && (len(footer) < footerBytes || string(footer[10:]) != "YZ" ||
		binary.LittleEndian.Uint32(footer) != crc32.ChecksumIEEE(footer[4:10])) {
		return n, errCutShort
	}
	s.tail = append(s.tail[:0], s.tail[end-len(footer):min(len(s.tail), end+footerBytes)]...)
	return n, err
}

var errCutShort = errors.New("cut short")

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
