//go:build !amd64

package pieces

const noVectors = "pieces: an x86 tier on another processor"

func markAVX2([]byte, string, int, byte)        { panic(noVectors) }
func matchAVX2([]byte, *uint64, *byte, []int32) { panic(noVectors) }
