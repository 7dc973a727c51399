package rays_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/rays"
)

func ExampleBox_Cover() {
	// These run from 0 to 1 and from 2 to 3 on every axis.
	box, other := rays.Box{0, 0, 0, 0, -1, -1, -1}, rays.Box{2, 2, 2, 0, -3, -3, -3}
	box.Cover(&other)
	fmt.Println(box.Area())
	// Output: 27
}
