package bounds_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/bounds"
)

// Three items lie 1, 5 and 9 from a pivot, and the query lies 4 from it.
func ExampleSift() {
	const rows, limit = 3, 2
	cells := make([]uint8, rows+bounds.Block)
	copy(cells, []uint8{1, 5, 9})
	least, alive := make([]uint8, rows+bounds.Block), make([]uint32, bounds.Blocks(rows))
	bounds.Sift(&bounds.Table[uint8]{Low: cells, High: cells, Rows: rows}, []bounds.Window[uint8]{{Low: 4, High: 4}}, limit, least, alive)
	fmt.Printf("%03b: the second is at least %d away\n", alive[0], least[1])
	// Output: 010: the second is at least 1 away
}
