package prefetch_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/prefetch"
)

// Asking for all rows before reading any lets their cache misses overlap.
func ExampleSlice() {
	rows := [][]int{{1, 2}, {3}, {4, 5}}
	for _, row := range rows {
		prefetch.Slice(row)
	}
	for _, row := range rows {
		fmt.Print(row[0])
	}
	// Output: 134
}
