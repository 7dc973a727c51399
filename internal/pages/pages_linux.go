package pages

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHuge(memory []byte) {
	page := os.Getpagesize()
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%uintptr(page):]
	_ = unix.Madvise(memory[:len(memory)/page*page], unix.MADV_HUGEPAGE) // a refusal only loses time
}
