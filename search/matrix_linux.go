package search

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for large pages behind fresh memory that is about to be
// filled. Faulting in small ones costs as much as the fastest distances do.
func preferHugePages(memory []byte) {
	const hugePage = 2 << 20
	if len(memory) < 2*hugePage {
		return
	}
	page := os.Getpagesize()
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%uintptr(page):]
	_ = unix.Madvise(memory[:len(memory)/page*page], unix.MADV_HUGEPAGE) // a refusal only loses time
}
