package repeats_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/repeats"
)

func ExampleFilter() {
	hashes := []uint64{0x9e3779b97f4a7c15, 0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15}
	filter := make(repeats.Filter, 64)
	filter.Count(hashes)
	kept := make([]uint64, len(hashes))
	fmt.Printf("%x\n", kept[:filter.Keep(kept, hashes)])
	// Output: [9e3779b97f4a7c15 9e3779b97f4a7c15]
}
