// Package pivots holds what the metric indexes share: how distances to pivots
// are stored, how pivots are chosen, and the queue of a best-first search.
package pivots

import (
	"math"
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// IsByte reports whether C is the cell for small whole numbers.
func IsByte[C bounds.Cell]() bool { return unsafe.Sizeof(C(0)) == 1 }

// Cell returns a distance or a radius as it is stored. Cutting every distance
// to 255 leaves a metric, so bytes lose no match.
func Cell[C bounds.Cell](distance float64) C {
	if IsByte[C]() {
		return C(uint8(min(int64(min(distance, 1<<30)), math.MaxUint8)))
	}
	return C(distance)
}

// Store writes a row of distances to cells.
func Store[C bounds.Cell](cells []C, row []float32) {
	cells = cells[:len(row)]
	for i, distance := range row {
		if IsByte[C]() && distance > math.MaxUint8 {
			distance = math.MaxUint8
		}
		cells[i] = C(distance)
	}
}

// Window returns the window of a query's distance to a pivot.
func Window[C bounds.Cell](distance float64) bounds.Window[C] {
	if IsByte[C]() {
		cell := Cell[C](distance)
		return bounds.Window[C]{Low: cell, High: cell}
	}
	low, high := search.Widen(distance)
	return bounds.Window[C]{Low: C(low), High: C(high)}
}

// Unknown returns the window of a pivot that was not measured.
func Unknown[C bounds.Cell]() bounds.Window[C] {
	return bounds.Window[C]{High: Cell[C](search.Far)}
}

// Holds reports whether a distance, measured again, lies between two cells.
func Holds[C bounds.Cell](low, high C, distance float64) bool {
	return bounds.Gap(low, high, Window[C](distance)) == 0
}
