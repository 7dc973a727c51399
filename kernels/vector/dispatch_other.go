//go:build !amd64

package vector

// Without AVX2 none of these is called.

const noAVX2 = "vector: AVX2 on another processor"

func keysAVX2[F Float](Norm, []F, []F, float64, []float64) { panic(noAVX2) }
