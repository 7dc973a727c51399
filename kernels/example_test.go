package kernels_test

import (
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
)

func Example() {
	tiers := kernels.Supported()
	fmt.Println(tiers[0], slices.Contains(tiers, kernels.Active()))
	// Output: portable true
}
