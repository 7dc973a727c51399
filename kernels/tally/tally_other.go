//go:build !amd64

package tally

const noVectors = "tally: an x86 tier on another processor"

func addAVX2(*uint64, int, int, *[Batch][]uint64)                          { panic(noVectors) }
func reachedAVX2(*int32, []uint64, []uint64, *uint64, int, *[32]int64) int { panic(noVectors) }
