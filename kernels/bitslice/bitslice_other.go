//go:build !amd64

package bitslice

func siftAVX2([]plane, []Column, [][2]uint32, int, int) uint64 {
	panic("bitslice: AVX2 on another processor")
}
