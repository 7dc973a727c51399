package output

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// A codec starts a compressed stream.
type codec func(io.Writer) (io.WriteCloser, error)

// codecOf returns the compression that a suffix names, or nil.
func codecOf(suffix string) codec {
	switch strings.ToLower(suffix) {
	case ".gz":
		return func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }
	case ".zst", ".zstd":
		return func(w io.Writer) (io.WriteCloser, error) {
			return zstd.NewWriter(w, zstd.WithZeroFrames(true), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(blockBytes))
		}
	case ".xz":
		return func(w io.Writer) (io.WriteCloser, error) { return xz.WriterConfig{DictCap: blockBytes}.NewWriter(w) }
	case ".bz2":
		return func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) }
	}
	return nil
}

// blockBytes is how much goes into one stream. It does not depend on the number
// of threads, so neither does the output.
const blockBytes = 4 << 20

// mostBlocks bounds the blocks in memory, whatever the number of threads.
const mostBlocks = 32

// A compressor makes a stream of each block, on several goroutines. In all four
// formats, streams end to end read as one.
type compressor struct {
	w       io.Writer
	codec   codec
	threads int
	filling *block
	pending []*block // oldest first
	started bool
}

type block struct {
	plain  []byte
	packed bytes.Buffer
	done   chan error
}

func newCompressor(w io.Writer, c codec, threads int) *compressor {
	return &compressor{w: w, codec: c, threads: min(threads, mostBlocks), filling: new(block)}
}

func (b *block) pack(c codec) {
	w, err := c(&b.packed)
	if err == nil {
		_, err = w.Write(b.plain)
		err = errors.Join(err, w.Close())
	}
	b.done <- err
}

func (c *compressor) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		b := c.filling
		n := min(len(rest), blockBytes-len(b.plain))
		if b.plain, rest = append(b.plain, rest[:n]...), rest[n:]; len(b.plain) < blockBytes {
			break
		}
		if err := c.submit(c.threads - 1); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// submit starts on the block that was filling, and writes the oldest until only
// so many are pending.
func (c *compressor) submit(pending int) error {
	c.filling.done = make(chan error, 1)
	go c.filling.pack(c.codec)
	c.pending, c.filling, c.started = append(c.pending, c.filling), new(block), true
	return c.drain(pending)
}

func (c *compressor) drain(pending int) error {
	for ; len(c.pending) > pending; c.pending = c.pending[1:] {
		b := c.pending[0]
		if err := <-b.done; err != nil {
			return err
		}
		if _, err := b.packed.WriteTo(c.w); err != nil {
			return err
		}
		b.plain, c.filling = b.plain[:0], b
	}
	return nil
}

func (c *compressor) Close() error {
	if len(c.filling.plain) > 0 || !c.started {
		return c.submit(0)
	}
	return c.drain(0)
}

// Suffix returns, in lower case, the suffix of path that tells its format:
// ".csv" for both "a.CSV" and "a.csv.gz".
func Suffix(path string) string {
	if suffix := filepath.Ext(path); codecOf(suffix) != nil {
		path = strings.TrimSuffix(path, suffix)
	}
	return strings.ToLower(filepath.Ext(path))
}
