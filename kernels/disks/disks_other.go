//go:build !amd64

package disks

func withinAVX2(*float64, int, float64, float64, float64) uint64 {
	panic("disks: AVX2 on another processor")
}
