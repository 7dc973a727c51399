package search

import (
	"reflect"
	"unsafe"
)

// Keeper is an [Engine] that holds its items as they were given, so that an
// [Index] need not save them a second time.
type Keeper[T any] interface {
	// Item returns the item at a position among those given to Build.
	Item(position int) T
}

// A savedItems holds items in sections, and gives any one of them in constant
// time without allocating. It can hold strings, values without pointers, and
// slices of such values.
type savedItems[T any] struct {
	data   []byte
	starts []int64 // of each item in data, and the end; none for plain values
	guard  Guard
	kind   reflect.Kind // String, Slice, Struct for any plain value, or Invalid
	width  int          // of a value, or of an element of a slice
}

// newSavedItems copies the n items that item returns.
func newSavedItems[T any](n int, item func(i int) T) *savedItems[T] {
	s := new(savedItems[T])
	switch t := reflect.TypeFor[T](); {
	case t.Kind() == reflect.String:
		s.kind, s.width = reflect.String, 1
	case t.Kind() == reflect.Slice && isPlain(t.Elem()) && t.Elem().Size() > 0:
		s.kind, s.width = reflect.Slice, int(t.Elem().Size())
	case isPlain(t) && t.Size() > 0:
		s.kind, s.width = reflect.Struct, int(t.Size())
	default:
		return s
	}
	var one T
	size := 0
	for i := range n {
		one = item(i)
		size += len(s.bytes(&one))
	}
	s.data = make([]byte, 0, size)
	if s.kind != reflect.Struct {
		s.starts = make([]int64, n+1)
	}
	for i := range n {
		one = item(i)
		if s.data = append(s.data, s.bytes(&one)...); s.starts != nil {
			s.starts[i+1] = int64(len(s.data))
		}
	}
	return s
}

func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !isPlain(t.Field(i).Type) {
				return false
			}
		}
		return true
	default:
		return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Complex128
	}
}

// A stringHeader is how a string, and the start of a slice, lie in memory.
type stringHeader struct {
	data   *byte
	length int
}

type sliceHeader struct {
	stringHeader
	capacity int
}

func (s *savedItems[T]) bytes(item *T) []byte {
	if s.kind == reflect.Struct {
		return bytesOf(unsafe.Slice(item, 1))
	}
	header := (*stringHeader)(unsafe.Pointer(item))
	return unsafe.Slice(header.data, header.length*s.width)
}

// Len returns the number of items.
func (s *savedItems[T]) Len() int {
	if s.kind == reflect.Struct {
		return len(s.data) / s.width
	}
	return max(0, len(s.starts)-1)
}

// Item returns the i-th item, which must not be changed. It calls [Touch].
func (s *savedItems[T]) Item(i int) (item T) {
	if s.kind == reflect.Struct {
		data := s.data[i*s.width:][:s.width]
		Touch(s.guard, data)
		copy(bytesOf(unsafe.Slice(&item, 1)), data)
		return item
	}
	Touch(s.guard, s.starts[i:i+2])
	data := s.data[s.starts[i]:s.starts[i+1]]
	Touch(s.guard, data)
	switch {
	case len(data) == 0:
	case s.kind == reflect.String:
		*(*stringHeader)(unsafe.Pointer(&item)) = stringHeader{&data[0], len(data)}
	default:
		n := len(data) / s.width
		*(*sliceHeader)(unsafe.Pointer(&item)) = sliceHeader{stringHeader{&data[0], n}, n}
	}
	return item
}

// Sections implements [Flat].
func (s *savedItems[T]) Sections(sections *Sections) {
	if s.kind == reflect.Invalid {
		sections.Opaque()
	}
	width := s.width
	if Value(sections, &width); width != s.width {
		sections.Fail(sections.file.errorf("%w: its items have another type", ErrMismatch))
	}
	LazySection(sections, &s.data, &s.guard)
	LazySection(sections, &s.starts, &s.guard)
}

// Items lists a slice of strings, of values without pointers, or of slices of
// such values. Loading it takes time for each item, and measuring leaves it out.
func Items[T any](s *Sections, field *[]T) {
	if s.saving == nil && s.file == nil {
		return
	}
	saved := newSavedItems(len(*field), func(i int) T { return (*field)[i] })
	if saved.Sections(s); !s.Loading() || s.err != nil {
		return
	}
	defer Catch(&s.err)
	*field = make([]T, saved.Len())
	for i := range *field {
		(*field)[i] = saved.Item(i)
	}
}
