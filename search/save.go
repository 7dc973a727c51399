// A saved file is the sections of a Flat, as they lie in memory:
//
//	header     magic, version, number of sections, length of the body
//	directory  each section's length, and the width of its elements
//	sections   each from a multiple of 64 bytes; the first is the settings
//	checksums  a CRC-32 for each 4096 bytes of all the above, which is the body
//
// docs/index-format.md specifies it.

package search

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Magic starts every saved file. No text starts so, in any encoding.
const Magic = "\x89FUZZY\x00\n"

const (
	formatVersion  = 1
	headerBytes    = 24
	directoryBytes = 16 // for each section
	alignment      = 64
	blockBytes     = 4096
	checksumBytes  = 4
)

// The causes of failing to save or to open.
var (
	ErrOpaque   = errors.New("the index cannot be saved, as its items hold pointers")
	ErrNotSaved = errors.New("not a saved index")
	ErrVersion  = errors.New("the index was saved by a later version of fuzzy")
	ErrDamaged  = errors.New("the saved index is damaged")
	ErrMismatch = errors.New("the index was saved as another kind")

	errProcessor = errors.New("saved indexes need a 64-bit little-endian processor")
)

func nativeLayout() bool {
	return strconv.IntSize == 64 && binary.NativeEndian.Uint16([]byte{1, 0}) == 1
}

// Settings are names and values saved beside the sections, to be read before
// them: what the file holds, and how it was built. They hold no zero byte.
type Settings map[string]string

func (s Settings) encode() ([]byte, error) {
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if strings.Contains(name+s[name], "\x00") {
			return nil, errors.New("a setting holds a zero byte")
		}
		data = append(data, name+"\x00"+s[name]+"\x00"...)
	}
	return data, nil
}

func decodeSettings(data []byte) Settings {
	s := make(Settings)
	for parts := strings.Split(string(data), "\x00"); len(parts) >= 2; parts = parts[2:] {
		s[parts[0]] = parts[1]
	}
	return s
}

func aligned(n int) int { return (n + alignment - 1) &^ (alignment - 1) }

// Save writes f, which may be an [Index] or a structure that holds several, in
// a form that [OpenFile] maps back without parsing it. settings may be nil.
func Save(w io.Writer, f Flat, settings Settings) error {
	if !nativeLayout() {
		return errProcessor
	}
	encoded, err := settings.encode()
	sections := []section{{encoded, 1}}
	s := Sections{saving: &sections, err: err}
	if f.Sections(&s); s.err != nil {
		return s.err
	}
	body := aligned(headerBytes + directoryBytes*len(sections))
	for _, section := range sections {
		body += aligned(len(section.data))
	}
	le := binary.LittleEndian
	head := le.AppendUint32([]byte(Magic), formatVersion)
	head = le.AppendUint64(le.AppendUint32(head, uint32(len(sections))), uint64(body))
	for _, section := range sections {
		head = le.AppendUint64(le.AppendUint64(head, uint64(len(section.data))), uint64(section.width))
	}
	out := summingWriter{w: bufio.NewWriter(w)}
	out.writeAligned(head)
	for _, section := range sections {
		out.writeAligned(section.data)
	}
	_, _ = out.w.Write(bytesOf(out.sums))
	return out.w.Flush() // which reports the first error of any write
}

// A summingWriter keeps the checksums of the blocks that pass through it.
type summingWriter struct {
	w       *bufio.Writer
	written int
	sums    []uint32
}

func (s *summingWriter) writeAligned(data []byte) {
	s.write(data)
	s.write(make([]byte, aligned(s.written)-s.written))
}

func (s *summingWriter) write(data []byte) {
	_, _ = s.w.Write(data)
	for len(data) > 0 {
		block := s.written / blockBytes
		if block == len(s.sums) {
			s.sums = append(s.sums, seed(block))
		}
		n := min(len(data), (block+1)*blockBytes-s.written)
		s.sums[block] = crc32.Update(s.sums[block], crc32.IEEETable, data[:n])
		s.written, data = s.written+n, data[n:]
	}
}

// seed makes a block's checksum depend on its place.
func seed(block int) uint32 { return uint32(block) }
