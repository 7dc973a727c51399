package search

import (
	"fmt"
	"strings"
	"unsafe"
)

// Flat is a structure made of slices without pointers. It lists them once, and
// that one list serves to measure it, to save it and to map it back.
//
// A structure is loaded by building it over no items and then replacing each
// field that it lists. So it must list all that depends on the items, and never
// write to a listed slice once it is built, nor reach beyond its length.
type Flat interface {
	// Sections calls [Section] or [Value] on each field that holds state, in a
	// fixed order, and Sections on each Flat that it contains.
	Sections(s *Sections)
}

// Sections is one pass over the fields of a [Flat]. With neither a list to add
// to nor a file to load from, it only measures.
type Sections struct {
	size   int
	saving *[]section
	file   *File
	next   int // the file's next section
	err    error
}

// A section is the bytes of a slice whose elements are width bytes each.
type section struct {
	data  []byte
	width int
}

// Loading reports whether this pass replaces the fields, after which a
// structure may derive others from them. If [Sections.Err] is not nil, they
// are empty.
func (s *Sections) Loading() bool { return s.file != nil }

// Err returns the first error of the pass.
func (s *Sections) Err() error { return s.err }

// Fail ends the pass with an error, unless err is nil or there already is one.
func (s *Sections) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Section lists a slice whose elements hold no pointers and have the same
// layout on every 64-bit little-endian processor. Loading checks all of it; see
// [LazySection] for one that grows with the items.
func Section[E any](s *Sections, field *[]E) {
	var guard Guard
	LazySection(s, field, &guard)
	if err := Check(guard, *field); err != nil {
		*field = nil
		s.Fail(err)
	}
}

// LazySection is [Section] for a slice that loading does not read. Loading sets
// guard, which any number of fields may share, and the structure then owes a
// call of [Touch] or [Check] on each part of the slice before it reads that part.
func LazySection[E any](s *Sections, field *[]E, guard *Guard) {
	width := int(unsafe.Sizeof(*new(E)))
	switch {
	case s.file != nil:
		data := s.take(width)
		*field, *guard = nil, Guard{s.file}
		if len(data) > 0 {
			*field = unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/width)
		}
	case s.saving != nil:
		s.Fail(Check(*guard, *field)) // damage must not get a fresh checksum
		*s.saving = append(*s.saving, section{bytesOf(*field), width})
	default:
		s.size += len(*field) * width
	}
}

func bytesOf[E any](slice []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(slice))), len(slice)*int(unsafe.Sizeof(*new(E))))
}

// take returns the file's next section, unchecked.
func (s *Sections) take(width int) []byte {
	if s.err != nil {
		return nil
	}
	if s.next == len(s.file.sections) || s.file.sections[s.next].width != width {
		s.Fail(s.file.errorf("%w", ErrMismatch))
		return nil
	}
	s.next++
	return s.file.sections[s.next-1].data
}

// Value lists a single number, array or struct, as [Section] lists a slice.
func Value[E any](s *Sections, field *E) {
	one := unsafe.Slice(field, 1)
	Section(s, &one)
	switch {
	case !s.Loading() || unsafe.Sizeof(*field) == 0:
	case len(one) == 1:
		*field = one[0]
	default:
		s.Fail(s.file.errorf("%w", ErrMismatch))
	}
}

// Label lists something that the structure is given rather than loads, such as
// the name of its metric or of its layout. Loading fails unless the saved label
// is the same.
func (s *Sections) Label(label string) {
	if s.saving == nil && s.file == nil {
		return
	}
	saved := []byte(label)
	if Section(s, &saved); s.err == nil && string(saved) != label {
		s.Fail(s.file.errorf("%w: it holds %.60q, not %q", ErrMismatch, saved, label))
	}
}

// Opaque notes state that cannot be listed, such as a user's own graph, so that
// the structure is never saved without it. An [Index] saves only the items of
// such an engine, and builds it again when it is loaded.
func (s *Sections) Opaque() { s.Fail(ErrOpaque) }

// Size returns the bytes in the sections of f.
func Size(f Flat) int {
	var s Sections
	f.Sections(&s)
	return s.size
}

// labelOf names a measure or a structure by its String method, or else by its
// type without parameters.
func labelOf[V any](v V) string {
	if named, ok := any(v).(fmt.Stringer); ok {
		return named.String()
	}
	name, _, _ := strings.Cut(fmt.Sprintf("%T", v), "[")
	return strings.TrimPrefix(name, "*")
}
