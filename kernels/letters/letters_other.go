//go:build !amd64

package letters

const noVectors = "letters: an x86 tier on another processor"

func betweenAVX2(string, byte, byte, byte) bool { panic(noVectors) }
func upperAVX2(*byte, string, byte)             { panic(noVectors) }
