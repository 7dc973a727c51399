package vptree_test

import (
	"context"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/vptree"
)

func Example() {
	type town struct{ x, y float64 }
	towns := []town{{0, 0}, {3, 4}, {9, 9}}
	apart := search.Func(func(a, b town) float64 { return math.Hypot(a.x-b.x, a.y-b.y) })
	index, err := search.Build(context.Background(), towns, search.Using(apart, vptree.VP{}), search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(index.Search(nil, town{3, 2}, search.Nearest(1)))
	// Output: [{1 2}] <nil>
}
