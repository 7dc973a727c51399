// The vector kernels read whole vectors, and so a little way outside a
// sequence. What they find there never changes an answer, and the read cannot
// fault as long as it stays in the sequence's own pages.

package edit

import "unsafe"

// pageHolds reports whether so many codes before and after s, which is not empty,
// lie in the pages of its first and last.
func pageHolds[C Code](s []C, before, after int) bool {
	const page = 4096
	first := uintptr(unsafe.Pointer(unsafe.SliceData(s)))
	last := first + uintptr(len(s)*sizeOf[C]()-1)
	return int(first%page) >= before*sizeOf[C]() && int(last%page)+after*sizeOf[C]() < page
}

// readable returns s, or a copy in spare, with so many readable codes before it,
// and as many after it as bands and waves need.
func readable[C Code](s []C, before int, spare *[]C) []C {
	after := wordSize + 160/sizeOf[C]()
	if pageHolds(s, before, after) {
		return s
	}
	*spare = resize(*spare, wordSize+len(s)+after)
	return (*spare)[wordSize : wordSize+copy((*spare)[wordSize:], s)]
}

func isWide[C Code]() bool { return sizeOf[C]() > 1 }

func sizeOf[C Code]() int {
	var c C
	return int(unsafe.Sizeof(c))
}

// same names the type of s, which the caller knows to be []To.
func same[To, From Code](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

// bytesOf returns the memory of s, for reading only.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// rawBytes returns the memory of s, for use while s does not change.
func rawBytes[C Code](s []C) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*sizeOf[C]())
}

func address[C Code](s []C) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(s))) }
