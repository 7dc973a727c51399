//go:build amd64 || arm64

package prefetch

import "unsafe"

//go:noescape
func lines(start unsafe.Pointer, bytes uintptr)

//go:noescape
func each(start unsafe.Pointer, size uintptr, places []uint32)
