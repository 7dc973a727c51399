package euclid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/fuzzy/fuzzy/euclid"
)

func Example() {
	box := euclid.Box[float64]{0, 0, 1, 1}
	fmt.Println(box.Meets(euclid.Box[float64]{1, 1, 2, 2}), box.Distance([]float64{4, 5}))
	fmt.Println(euclid.Points[float64]{Dims: 2, Coords: []float64{1, 2, 3, math.NaN()}}.Validate())
	// Output:
	// true 5
	// row 2: a coordinate is not a finite number
}

func TestMiddleLeavesBothSides(t *testing.T) {
	for _, box := range []euclid.Box[float64]{
		{0, 1}, {1, math.Nextafter(1, 2)}, {math.Nextafter(1, 0), 1}, {-math.MaxFloat64, math.MaxFloat64}, {math.MaxFloat64 / 2, math.MaxFloat64}, {5e-324, 1e-323},
	} {
		if middle := box.Middle(0); !(box[0] <= middle && middle < box[1]) {
			t.Errorf("the middle of %v is %v", box, middle)
		}
	}
}
