// Package bounds rules out items by the triangle inequality, in lanes.
//
// If a query is q from a pivot, and some items are between low and high from
// it, none of them is nearer to the query than max(low-q, q-high). A table
// holds such rings for many pivots and many rows; a row's bound is the greatest.
package bounds

import (
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels"
)

// A Cell is a stored distance: a whole number cut to 255, or any other.
type Cell interface{ uint8 | float32 }

// IsByte reports whether C is the cell for small whole numbers.
func IsByte[C Cell]() bool { return unsafe.Sizeof(C(0)) == 1 }

// A Window is what is known of the query's distance to a pivot.
type Window[C Cell] struct{ Low, High C }

// Block is the number of rows that are bounded together. Tables and outputs
// need room for this many cells past their last row.
const Block = 32

// Blocks returns how many blocks hold so many rows.
func Blocks(rows int) int { return (rows + Block - 1) / Block }

// A Table holds the ring of row i around pivot j at index j*Rows+i. For single
// items, Low and High are the same slice.
type Table[C Cell] struct {
	Low, High []C
	Rows      int
}

// Sift sets bit i%Block of alive[i/Block] if the bound of row i is at most
// limit, and clears it otherwise. It writes the bound of each such row to out.
// There is one window for each pivot.
func Sift[C Cell](t *Table[C], windows []Window[C], limit C, out []C, alive []uint32) {
	sift(kernels.Active(), t, windows, limit, out, alive)
}

func sift[C Cell](tier kernels.Tier, t *Table[C], windows []Window[C], limit C, out []C, alive []uint32) {
	if tier < kernels.AVX2 || t.Rows == 0 {
		siftPortable(t, windows, limit, out, alive)
		return
	}
	blocks := Blocks(t.Rows)
	if len(windows) > 0 {
		last := (len(windows)-1)*t.Rows + blocks*Block - 1
		_, _ = t.Low[last], t.High[last]
	}
	siftAVX2(t, windows, limit, out[:blocks*Block], alive[:blocks])
}

// Gap returns the bound that one ring gives.
func Gap[C Cell](low, high C, w Window[C]) C {
	if low > w.High {
		return low - w.High
	}
	if w.Low > high {
		return w.Low - high
	}
	return 0
}

func siftPortable[C Cell](t *Table[C], windows []Window[C], limit C, out []C, alive []uint32) {
	clear(alive[:Blocks(t.Rows)])
	for row := range t.Rows {
		var bound C
		for j, at := 0, row; j < len(windows) && bound <= limit; j, at = j+1, at+t.Rows {
			if gap := Gap(t.Low[at], t.High[at], windows[j]); gap > bound {
				bound = gap
			}
		}
		if bound <= limit {
			out[row] = bound
			alive[row/Block] |= 1 << (row % Block)
		}
	}
}
