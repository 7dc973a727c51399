//go:build !amd64

package bounds

const noAVX2 = "bounds: AVX2 on another processor"

func siftAVX2[C Cell](*Table[C], []Window[C], C, []C, []uint32) { panic(noAVX2) }

func (c *Candidates[C]) eliminateAVX2([]C, Window[C], C) int { panic(noAVX2) }
