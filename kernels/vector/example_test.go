package vector_test

import (
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/kernels/vector"
)

func ExampleKey() {
	a, b := []float32{0, 0}, []float32{3, 4}
	fmt.Println(vector.Key(vector.Squares, a, b, math.Inf(1)), vector.Key(vector.Absolutes, a, b, math.Inf(1)))
	// Output: 25 7
}
