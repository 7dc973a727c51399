package gravity_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/gravity"
)

func ExamplePull() {
	bodies, fields := []gravity.Body{{0, 0, 0, 1}, {2, 0, 0, 8}}, make([]gravity.Field, 1)
	gravity.Pull(fields, bodies[:1], bodies, []gravity.Span{{0, 2}}, 0)
	fmt.Printf("acceleration %.1f, potential %.1f\n", fields[0][0], fields[0][3])
	// Output: acceleration 2.0, potential -4.0
}
