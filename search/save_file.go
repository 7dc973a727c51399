package search

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// A File is what [Save] wrote, used where it lies. Opening it takes the same
// time whatever its size: each block is checked when it is first used, and the
// search that meets a damaged one fails with [ErrDamaged], as do all later ones.
//
// The checksums find accidents, not forgeries. Open only files that you would
// trust as you trust a program.
type File struct {
	name       string
	body, sums []byte
	sections   []section
	settings   Settings
	mapping    mmap.MMap

	checked  []atomic.Uint32 // a bit for each block
	complete atomic.Bool     // every block is checked
	touches  atomic.Int64    // as [Guard.Spend] counts them
	damage   atomic.Pointer[error]
}

// OpenFile maps the file at path. To replace a file that is open, rename
// another over it; its content must not change.
func OpenFile(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && (info.Size() == 0 || info.IsDir()) {
		return OpenBytes(path, nil)
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot map the file: %w", path, err)
	}
	f, err := OpenBytes(path, mapping)
	if err != nil {
		_ = mapping.Unmap()
		return nil, err
	}
	f.mapping = mapping
	return f, nil
}

// OpenBytes opens data, which must not change afterwards. Errors call it name.
func OpenBytes(name string, data []byte) (*File, error) {
	f := &File{name: name}
	if err := f.parse(data); err != nil {
		return nil, err
	}
	return f, nil
}

// OpenEmbedded opens a file that is part of the program, by go:embed. It is as
// sound as the code, so no checksum is computed.
func OpenEmbedded(data string) (*File, error) {
	f := &File{name: "the embedded index"}
	f.complete.Store(true)
	if err := f.parse(unsafe.Slice(unsafe.StringData(data), len(data))); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", f.name, fmt.Errorf(format, args...))
}

func (f *File) parse(data []byte) error {
	le := binary.LittleEndian
	switch {
	case !nativeLayout():
		return errProcessor
	case strings.HasPrefix(string(data[:min(len(data), len(Magic))]), "\x89FUZZY\x00\r"):
		return f.errorf("%w: it was copied as text, which changed its line ends", ErrDamaged)
	case len(data) == 0 || !strings.HasPrefix(Magic, string(data[:min(len(data), len(Magic))])):
		return f.errorf("%w", ErrNotSaved)
	case len(data) < headerBytes:
		return f.errorf("%w: it is cut short", ErrDamaged)
	case le.Uint32(data[8:]) > formatVersion:
		return f.errorf("%w: its format is version %d, and this one reads %d", ErrVersion, le.Uint32(data[8:]), formatVersion)
	}
	count, body := uint64(le.Uint32(data[12:])), le.Uint64(data[16:])
	blocks := (body + blockBytes - 1) / blockBytes
	switch whole := body + checksumBytes*blocks; {
	case body > uint64(len(data)) || whole > uint64(len(data)):
		return f.errorf("%w: it is cut short, with %d of its %d bytes", ErrDamaged, len(data), whole)
	case whole < uint64(len(data)):
		return f.errorf("%w: it has %d bytes, not %d", ErrDamaged, len(data), whole)
	case le.Uint32(data[8:]) == 0 || count == 0 || body%alignment != 0 || headerBytes+directoryBytes*count > body:
		return f.errorf("%w: its header is wrong", ErrDamaged)
	}
	f.body, f.sums, f.checked = data[:body], data[body:], make([]atomic.Uint32, (blocks+31)/32)
	return f.parseDirectory(int(count))
}

func (f *File) parseDirectory(count int) error {
	head := f.body[:headerBytes+directoryBytes*count]
	if err := Check(Guard{f}, head); err != nil {
		return err
	}
	f.sections = make([]section, count)
	at := aligned(len(head))
	for i := range f.sections {
		entry := head[headerBytes+directoryBytes*i:]
		length, width := binary.LittleEndian.Uint64(entry), binary.LittleEndian.Uint64(entry[8:])
		if length > uint64(len(f.body)-at) || length > 0 && (width == 0 || length%width != 0) {
			return f.errorf("%w: its directory is wrong", ErrDamaged)
		}
		f.sections[i] = section{f.body[at:][:length:length], int(width)}
		at += aligned(int(length))
	}
	settings := f.sections[0].data
	if err := Check(Guard{f}, settings); err != nil {
		return err
	}
	f.settings = decodeSettings(settings)
	return nil
}

// Name returns the path or the name that the file was opened with.
func (f *File) Name() string { return f.name }

// Settings returns those that were saved.
func (f *File) Settings() Settings { return f.settings }

// Load points the fields of dst, which is built as the saved structure was but
// over no items, at the file's sections. After an error dst is of no use.
func (f *File) Load(dst Flat) (err error) {
	defer func() {
		// Sections that pass their checksums can still contradict each other.
		if fault := recover(); fault != nil {
			if _, ok := fault.(runtime.Error); !ok {
				panic(fault)
			}
			err = f.errorf("%w: its sections do not fit together (%v)", ErrDamaged, fault)
		}
	}()
	defer Catch(&err)
	s := Sections{file: f, next: 1}
	if dst.Sections(&s); s.err == nil && s.next < len(f.sections) {
		return f.errorf("%w", ErrMismatch)
	}
	return s.err
}

// Verify checks every block now, so that no later search can meet damage.
func (f *File) Verify() error {
	err := Check(Guard{f}, f.body)
	if err == nil {
		f.complete.Store(true)
	}
	return err
}

// Err returns the damage found so far, if any.
func (f *File) Err() error {
	if damage := f.damage.Load(); damage != nil {
		return *damage
	}
	return nil
}

// Close unmaps the file. Whatever was loaded from it, and any item got from
// that, must not be used again. A file that lasts as long as the program need
// not be closed.
func (f *File) Close() error {
	if f.mapping == nil {
		return nil
	}
	mapping := f.mapping
	f.mapping = nil
	return mapping.Unmap()
}
