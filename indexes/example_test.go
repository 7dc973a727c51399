package indexes_test

import (
	"context"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/indexes"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func ExampleChoose() {
	ctx := context.Background()
	hours := []float64{1, 6.5, 12, 18, 23.5}
	onTheClock := search.Func(func(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 24)) })
	method, err := indexes.Choose(ctx, hours, onTheClock, indexes.Workload{})
	if err != nil {
		panic(err)
	}
	index, err := search.Build(ctx, hours, method, search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(index.Search(nil, 0, search.Nearest(2)))
	// Output: [{4 0.5} {0 1}] <nil>
}

func ExampleCheckMetric() {
	fmt.Println(indexes.CheckMetric(context.Background(), []string{"ca", "ac", "abc"}, metrics.OSA))
	// Output: not a metric: d(item 0, item 2) = 3, which is more than d(item 0, item 1) = 1 plus d(item 1, item 2) = 1
}
