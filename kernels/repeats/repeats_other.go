//go:build !amd64

package repeats

const noBMI2 = "repeats: an x86 tier on another processor"

func countBMI2(_, _ []uint64)       { panic(noBMI2) }
func keepBMI2(_, _, _ []uint64) int { panic(noBMI2) }
