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
