package covertree_test

import (
	"context"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/covertree"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	apart := search.Func(func(a, b float64) float64 { return math.Abs(a - b) })
	tree, err := search.NewMutable(context.Background(), nil, apart, covertree.Cover{}, search.Options{})
	if err != nil {
		panic(err)
	}
	for _, reading := range []float64{20, 21.5, 37, 22} {
		if earlier, _ := tree.Search(nil, reading, search.Nearest(1)); len(earlier) > 0 && earlier[0].Distance > 10 {
			fmt.Println(reading, "is unlike any before")
		}
		_, _ = tree.Add(reading)
	}
	// Output: 37 is unlike any before
}
