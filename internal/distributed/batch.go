// A stream is batches of messages, ended by an empty batch. A batch is laid out
// as Arrow's columns are, so that a driver never handles a single message. In
// little-endian order, it holds:
//
//	int32        n, the number of messages
//	int32[n]     their parts
//	int64[n]     their keys
//	int32[n+1]   where each body starts, from 0, and where the last one ends
//	bytes        the bodies

package distributed

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
)

// A message's body stays valid for as long as it is kept.
type message struct {
	part int32
	key  int64
	body []byte
}

const (
	mostInBatch = 1 << 20
	batchBytes  = 1 << 20
)

var (
	errCutShort = errors.New("the stream of messages is cut short")
	errDamaged  = errors.New("the stream of messages is damaged")
)

// messages yields those of a stream. An error comes last.
func messages(r io.Reader) iter.Seq2[message, error] {
	return func(yield func(message, error) bool) {
		for {
			batch, err := readBatch(r)
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				err = errCutShort
			}
			if err != nil {
				yield(message{}, err)
			}
			for _, m := range batch {
				if !yield(m, nil) {
					return
				}
			}
			if len(batch) == 0 {
				return
			}
		}
	}
}

func readBatch(r io.Reader) ([]message, error) {
	var n uint32
	if err := binary.Read(r, binary.LittleEndian, &n); err != nil || n == 0 {
		return nil, err
	}
	if n > mostInBatch {
		return nil, errDamaged
	}
	parts, keys, starts := make([]int32, n), make([]int64, n), make([]int32, n+1)
	err := errors.Join(binary.Read(r, binary.LittleEndian, parts), binary.Read(r, binary.LittleEndian, keys), binary.Read(r, binary.LittleEndian, starts))
	if err != nil {
		return nil, err
	}
	if starts[0] != 0 || !slices.IsSorted(starts) {
		return nil, errDamaged
	}
	// The buffer grows past a usual batch's size only as the bytes arrive.
	bodies := bytes.NewBuffer(pages.Make[byte](int(min(starts[n], 32*batchBytes)) + bytes.MinRead)[:0])
	if _, err := io.CopyN(bodies, r, int64(starts[n])); err != nil {
		return nil, err
	}
	batch := make([]message, n)
	for i := range batch {
		batch[i] = message{parts[i], keys[i], bodies.Bytes()[starts[i]:starts[i+1]]}
	}
	return batch, nil
}

// A batchWriter writes a stream. Its errors stick, and close reports them.
type batchWriter struct {
	w             *bufio.Writer
	parts, starts []int32
	keys          []int64
	bodies        []byte
}

// post copies a message whose body is in several pieces.
func (b *batchWriter) post(part int32, key int64, body ...[]byte) {
	b.parts, b.keys, b.starts = append(b.parts, part), append(b.keys, key), append(b.starts, int32(len(b.bodies)))
	for _, piece := range body {
		b.bodies = append(b.bodies, piece...)
	}
	if len(b.bodies)+16*len(b.keys) >= batchBytes {
		b.flush()
	}
}

func (b *batchWriter) flush() {
	if len(b.keys) == 0 {
		return
	}
	_ = binary.Write(b.w, binary.LittleEndian, int32(len(b.keys)))
	_ = binary.Write(b.w, binary.LittleEndian, b.parts)
	_ = binary.Write(b.w, binary.LittleEndian, b.keys)
	_ = binary.Write(b.w, binary.LittleEndian, append(b.starts, int32(len(b.bodies))))
	_, _ = b.w.Write(b.bodies)
	b.parts, b.keys, b.starts, b.bodies = b.parts[:0], b.keys[:0], b.starts[:0], b.bodies[:0]
}

func (b *batchWriter) close() error {
	b.flush()
	_ = binary.Write(b.w, binary.LittleEndian, int32(0))
	return b.w.Flush()
}
