//go:build !amd64

package textscan

func surveyAVX2(string, *[5][16]byte) uint32 { panic("textscan: an x86 tier on another processor") }
