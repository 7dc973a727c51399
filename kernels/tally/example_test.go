package tally_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/tally"
)

// Set i holds the items from 0 to i, so item 2 is in six of the eight.
func ExampleCounts() {
	var sets [tally.Batch][]uint64
	for i := range sets {
		sets[i] = make([]uint64, tally.Words(10))
		sets[i][0] = 2<<i - 1
	}
	var counts tally.Counts
	counts.Reset(10, tally.Batch)
	counts.Add(&sets)
	fmt.Println(counts.Take(nil, 6))
	// Output: [0 1 2]
}
