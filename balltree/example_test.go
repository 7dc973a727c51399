package balltree_test

import (
	"context"
	"fmt"

	"github.com/fuzzy/fuzzy/balltree"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	points := [][]float64{{0, 0}, {1, 2}, {5, 5}}
	index, err := search.Build(context.Background(), points, search.Using(metrics.Vectors[float64](metrics.Manhattan), balltree.Ball{}), search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(index.Search(nil, []float64{4, 4}, search.Nearest(2)))
	// Output: [{2 2} {1 5}] <nil>
}
