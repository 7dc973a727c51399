//go:build !amd64

package ranks

func countAVX2(_, _ *int32, _ int) { panic("ranks: an x86 tier on another processor") }
