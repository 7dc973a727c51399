package disks_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/disks"
)

func ExampleWithin() {
	block := slices.Repeat([]disks.Point{{X: math.Inf(1), Y: math.Inf(1)}}, disks.Side*disks.Side)
	block[1], block[2] = disks.Point{X: 1}, disks.Point{X: 3}
	fmt.Printf("%03b\n", disks.Within(block, disks.Side, disks.Point{}, 4))
	// Output: 010
}
