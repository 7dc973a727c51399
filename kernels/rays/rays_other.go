//go:build !amd64

package rays

const noAVX2 = "rays: AVX2 on another processor"

func nearestAVX2(_, _ *float32, _ *float64)         { panic(noAVX2) }
func anyAVX2(_, _ *float32, _ *float64)             { panic(noAVX2) }
func extentAVX2(_ *int32, _ int, _, _, _ *int32)    { panic(noAVX2) }
func binAVX2(*int32, int, *int32, *int32, *float32) { panic(noAVX2) }
