//go:build !amd64

package gravity

const noAVX2 = "gravity: AVX2 on another processor"

func pullAVX2(_, _ *float64, _ *int32, _ int)        { panic(noAVX2) }
func pullSoftAVX2(_, _ *float64, _ *int32, _ int)    { panic(noAVX2) }
func applyAVX2(_, _, _ *float64, _, _ *int32, _ int) { panic(noAVX2) }
func twistAVX2(_, _ *float64, _ int)                 { panic(noAVX2) }
func gatherAVX2(*float64, *[4]*float64, int)         { panic(noAVX2) }
func totalAVX2(_, _ *float64, _ int)                 { panic(noAVX2) }
