//go:build !amd64

package bitcount

const noLanes = "bitcount: an x86 tier on another processor"

func skipFar(_, _ []uint64, _ int) int                       { panic(noLanes) }
func siftInLanes(_, _ []uint32, _ []Bucket) []uint32         { panic(noLanes) }
func commonAVX2(_ []uint64, _ []uint32, _ []uint64, _ []Run) { panic(noLanes) }
