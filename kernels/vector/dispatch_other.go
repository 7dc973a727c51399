//go:build !amd64

package vector

// Without AVX2 none of these is called.

const noAVX2 = "vector: AVX2 on another processor"

func keysAVX2[F Float](Norm, []F, []F, float64, []float64)   { panic(noAVX2) }
func descendAVX2[F Float](Norm, *descent[F], Rank) int       { panic(noAVX2) }
func markAVX2[F Float]([]F, int, F, []byte, *[2]F) int       { panic(noAVX2) }
func siftAVX2[E Float | int32]([]E, []byte, []E)             { panic(noAVX2) }
func extentAVX2[F Float]([]F, int, int, []F)                 { panic(noAVX2) }
func boxKeysAVX2([]float32, *[BoxDims]float32, []float32)    { panic(noAVX2) }
func multiplyAVX2[F Float](*Product[F], []F, []F, int) int   { panic(noAVX2) }
func leastGrowthAVX2[F Float]([]F, []F, F, *[PageSize]F) int { panic(noAVX2) }
func overlapGrowthAVX2[F Float]([]F, []F, int) F             { panic(noAVX2) }

func overlappingAVX2[F Float]([]F, []int32, []int32, []F, []int32) int { panic(noAVX2) }

func gaussianAVX2([]float64, int, int, []float64, float64, float64) float64 { panic(noAVX2) }

func partialAVX2(Norm, []float32, []int32, []float32, float32, *[PanelSize]float32) int {
	panic(noAVX2)
}

func pageExtentAVX2[F Float]([]F, []F) { panic(noAVX2) }

func sortPageAVX2(_, _ *[PageSize + 1]int32) { panic(noAVX2) }

func spreadPlaneAVX2([]float64, int, []float64, []float64, float64) { panic(noAVX2) }
func gatherPlaneAVX2([]float64, int, []float64, []float64) float64  { panic(noAVX2) }

func placeAVX2[E, F Float]([]E, []F, float64, []float64) { panic(noAVX2) }
func accumulateAVX2[F Float]([]float64, []F, float64)    { panic(noAVX2) }
func divideAVX2[F Float]([]float64, []F, float64)        { panic(noAVX2) }

func reflectAVX2(_, _, _, _, _ []float64, _, _, _ float64) float64 { panic(noAVX2) }
