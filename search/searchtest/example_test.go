package searchtest_test

import (
	"context"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
	"github.com/fuzzy/fuzzy/vptree"
)

// A squared distance is no metric, so a tree loses matches under it.
func ExampleVerify() {
	var items, queries []float64
	for i := range 300 {
		items, queries = append(items, float64(i)), append(queries, float64(i)+0.3)
	}
	for _, power := range []float64{1, 2} {
		measure := search.Func(func(a, b float64) float64 { return math.Pow(math.Abs(a-b), power) })
		index, err := search.Build(context.Background(), items, search.Using(measure, vptree.VP{}), search.Options{})
		if err != nil {
			panic(err)
		}
		fmt.Println("exact:", searchtest.Verify(index, measure, items, queries[:20]) == nil)
	}
	// Output:
	// exact: true
	// exact: false
}
