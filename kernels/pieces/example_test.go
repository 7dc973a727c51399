package pieces_test

import (
	"fmt"
	"strings"

	"github.com/fuzzy/fuzzy/kernels/pieces"
)

// One piece: a G, and two letters on an A or a T.
func ExampleBlock() {
	layout := pieces.Layout{Classes: []string{"G", "AT"}, Reach: 3}
	filter := layout.Filter([][]pieces.Letter{{{Offset: 0, Class: 0}, {Offset: 2, Class: 1}}})
	var block pieces.Block
	block.Load(layout, "CCGCTGCC"+strings.Repeat("N", layout.TextLength()))
	fmt.Println(block.Find(nil, filter))
	// Output: [2]
}
