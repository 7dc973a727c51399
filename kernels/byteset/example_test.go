package byteset_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/byteset"
)

func Example() {
	var stops byteset.Set
	stops.Add(",;")
	marks, positions := make([]uint64, 1), make([]int, 64+byteset.Spare)
	stops.Mark(marks, "one,two;three")
	fmt.Println(positions[:byteset.Positions(positions, marks, 0)])
	// Output: [3 7]
}
