//go:build linux || darwin

package edit

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"testing"
	"unsafe"

	"github.com/fuzzy/fuzzy/internal/reference"
)

// fencedPage returns a page between two that cannot be read.
func fencedPage(t *testing.T) []byte {
	size := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	if err := syscall.Mprotect(memory[size:2*size], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return memory[size : 2*size]
}

// nearEdge copies s to near one end of a page full of letters like its own.
func nearEdge[C Code](rng *rand.Rand, page []byte, s []C) []C {
	codes := unsafe.Slice((*C)(unsafe.Pointer(&page[0])), len(page)/sizeOf[C]())
	for at := 0; at < len(codes) && len(s) > 0; {
		at += copy(codes[at:], s)
	}
	at := rng.IntN(1 + 250>>rng.IntN(6))
	if rng.IntN(2) == 0 {
		at = len(codes) - len(s) - at
	}
	return slices.Clip(codes[at:][:copy(codes[at:], s)])
}

func measureNearEdges[C Code](t *testing.T, rng *rand.Rand, alphabet []C) {
	first, second := fencedPage(t), fencedPage(t)
	var al Aligner[C]
	for range rounds(1500) {
		a := reference.Random(rng, alphabet, 1+rng.IntN(300>>rng.IntN(4)))
		b := related(rng, alphabet, a)
		b = b[:min(len(b), 700)]
		x, y := nearEdge(rng, first, a), nearEdge(rng, second, b)
		o, limit := randomOptions(rng, len(a), len(b)), []int{2, 7, 30, math.MaxInt}[rng.IntN(4)]
		al.only = engine(rng.IntN(2))
		if got, want := al.Distance(x, y, limit, o), al.Distance(a, b, math.MaxInt, o); !agrees(got, want, limit) {
			t.Fatalf("%v, %v, %+v: got %d, want %d", a, b, o, got, want)
		}
		if found, ok := al.Align(x, y, limit, o); ok && found.Distance != al.Distance(a, b, limit, o) {
			t.Fatalf("%v, %v, %+v: aligned at %d", a, b, o, found.Distance)
		}
		if got, want := ofCodes(o.Metric, x, y, limit), ofCodes(o.Metric, a, b, math.MaxInt); !agrees(got, want, limit) {
			t.Fatalf("%v, %v: got %d, want %d", a, b, got, want)
		}
		if got, want := ofStrings(o.Metric, rawBytes(x), rawBytes(y), limit), ofStrings(o.Metric, rawBytes(a), rawBytes(b), math.MaxInt); !agrees(got, want, limit) {
			t.Fatalf("%v, %v as text: got %d, want %d", a, b, got, want)
		}
	}
}

func TestKernelsStayInTheirPages(t *testing.T) {
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		measureNearEdges(t, rng, []byte("ab"))
		measureNearEdges(t, rng, []byte("a\xd0\xb0"))
		measureNearEdges(t, rng, []rune("аб"))
	})
}
