package lanes_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/lanes"
)

func Example() {
	const longest = 7
	block := make([]byte, (longest+1)*lanes.Width)
	lanes.Put(block, 0, []byte("sitting"))
	lanes.Put(block, 1, []byte("mitten"))

	query := lanes.NewQuery(kernels.Active())
	query.Reset([]byte("kitten"))
	query.Measure(lanes.Levenshtein, &lanes.Batch{Data: block, Rows: []uint32{0}, Longest: longest}, 5)
	fmt.Println(query.Distance(0, 0), query.Distance(0, 1))
	// Output: 3 1
}
