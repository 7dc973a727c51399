//go:build !amd64

package byteset

func markAVX2([]uint64, string, *[16]byte, uint32) { panic("byteset: AVX2 on another processor") }

func positionsBMI([]int, []uint64, int) int { panic("byteset: BMI on another processor") }

func offsetsAVX2([]int32, []uint64) int { panic("byteset: AVX2 on another processor") }
