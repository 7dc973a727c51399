//go:build !amd64

package edit

// vectors is never set here, so none of these functions is called.
var vectors = false

func runVectors(Metric, *lanes, *laneWords, *column, int, []recordedStep) int { panic("unreachable") }

func advanceBytes(**int32) { panic("unreachable") }

func advanceRunes(**int32) { panic("unreachable") }

func greatest([]int32) int32 { panic("unreachable") }

func decodePairs([]rune, string) (read, written int) { panic("unreachable") }
