//go:build !amd64

package edit

// vectors is never set here, so none of these functions is called.
var vectors = false

func runVectors(Metric, *lanes, *laneWords, *column, int, []recordedStep) int { panic("unreachable") }

func spreadVectors(Metric, bool, *waveState) bool { panic("unreachable") }

func runWindow(Metric, bool, *byte, *byte, int, int, int, int, int, int) (left, unspent int) {
	panic("unreachable")
}

func asciiMasks(*uint64, *byte, *uint64) { panic("unreachable") }

func advanceChain(_, _ *uint64, _ *byte, _, _ int) { panic("unreachable") }

func greatest([]int32) int32 { panic("unreachable") }

func decodePairs([]rune, string) (read, written int) { panic("unreachable") }

func missPieces(a, b *byte, last, stride, drift, blocks, limit int) bool { panic("unreachable") }

func firstPiece(piece, text *byte, places int) int { panic("unreachable") }
