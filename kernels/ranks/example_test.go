package ranks_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/ranks"
)

func ExampleCount() {
	keys, places := [ranks.Most]int32{30, 10, 20}, [ranks.Most]int32{}
	ranks.Count(kernels.Active(), &places, &keys, 3)
	fmt.Println(places[:3])
	// Output: [2 0 1]
}
