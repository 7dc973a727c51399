// Package pages puts large arrays on large pages of memory. Faulting in small
// pages, and translating addresses all over them, can cost as much as the work.
package pages

import "unsafe"

// Make is make([]E, n), on large pages where the system has them.
func Make[E any](n int) []E {
	fresh := make([]E, n)
	PreferHuge(fresh)
	return fresh
}

// PreferHuge asks for large pages behind memory that is about to be filled.
func PreferHuge[E any](fresh []E) {
	const hugePage = 2 << 20
	var element E
	if size := len(fresh) * int(unsafe.Sizeof(element)); size >= 2*hugePage {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&fresh[0])), size))
	}
}
