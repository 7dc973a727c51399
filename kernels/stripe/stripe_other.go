//go:build !amd64

package stripe

const noVectors = "stripe: an x86 tier on another processor"

func masksAVX2(*row, []byte, string, *[Lanes]int, int)              { panic(noVectors) }
func extendAVX2([]row)                                              { panic(noVectors) }
func sweepAVX2(*row, []uint8, *row, *[2]row, int32)                 { panic(noVectors) }
func skipDeadAVX2(*row, int, int, int32, int32, *goals) int         { panic(noVectors) }
func lowestAVX2(*row, *[2]row, int32, *goals)                       { panic(noVectors) }
func singleAVX2([]uint8, *row, int32, int32) uint32                 { panic(noVectors) }
func siftTagsAVX2([]uint32, *uint32, int, *uint32, *uint32, uint32) { panic(noVectors) }
func skipUngappedAVX2(string, string, uint8) int                    { panic(noVectors) }
