// Package prefetch starts loading memory that will soon be read, without
// waiting for it. It changes no result, and does nothing where the processor
// has no such instruction.
package prefetch

import "unsafe"

// Slice starts loading all of s.
func Slice[E any](s []E) {
	lines(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// String starts loading the beginning of s.
func String(s string) { lines(unsafe.Pointer(unsafe.StringData(s)), 1) }

// Each starts loading the element at stride times each of the places.
func Each[E any](list []E, stride int, places []uint32) {
	if len(places) > 0 {
		each(unsafe.Pointer(unsafe.SliceData(list)), uintptr(stride)*unsafe.Sizeof(list[0]), places)
	}
}
