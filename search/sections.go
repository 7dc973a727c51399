package search

import "unsafe"

// Flat is a structure made of slices without pointers. It lists them once, and
// that one list serves to measure it, to save it and to map it back.
type Flat interface {
	// Sections calls [Section] or [Value] on each field that holds state, in a
	// fixed order, and Sections on each Flat that it contains.
	Sections(s *Sections)
}

// Sections is one pass over the fields of a [Flat].
type Sections struct {
	// visit sees each section's bytes. It returns them, or the bytes that
	// replace them.
	visit func(data []byte) []byte
	// opaque is set once a field turns out to hold pointers.
	opaque bool
}

// Section lists a slice whose elements hold no pointers and have the same
// layout on every 64-bit little-endian processor.
func Section[E any](s *Sections, field *[]E) {
	var element E
	size := int(unsafe.Sizeof(element))
	old := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*field))), len(*field)*size)
	now := s.visit(old)
	if len(now) != len(old) || unsafe.SliceData(now) != unsafe.SliceData(old) {
		*field = unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(now))), len(now)/size)
	}
}

// Value lists a single number, array or struct, as [Section] lists a slice.
func Value[E any](s *Sections, field *E) {
	one := unsafe.Slice(field, 1)
	Section(s, &one)
	if len(one) == 1 && &one[0] != field {
		*field = one[0]
	}
}

// Opaque notes state that cannot be listed, such as a user's own items, so
// that the structure is never saved without it.
func (s *Sections) Opaque() { s.opaque = true }

// Size returns the bytes in the sections of f.
func Size(f Flat) int {
	total := 0
	f.Sections(&Sections{visit: func(data []byte) []byte {
		total += len(data)
		return data
	}})
	return total
}
