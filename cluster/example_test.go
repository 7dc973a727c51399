package cluster_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/search"
)

// 12 is close to 11 but not to 10, and 11 is no leader, so 12 leads a group.
func ExampleGreedy() {
	points := []float64{10, 11, 12}
	distance := search.Func(func(a, b float64) float64 { return math.Abs(a - b) })
	joined, err := cluster.Greedy(context.Background(), points, search.Scan(distance), cluster.Options{Distance: 1})
	if err != nil {
		log.Fatal(err)
	}
	for i, leader := range joined {
		fmt.Println(points[i], "joins", points[leader.ID])
	}
	// Output:
	// 10 joins 10
	// 11 joins 10
	// 12 joins 12
}

func ExampleComponents() {
	groups := cluster.NewComponents(4)
	groups.Link(3, 2)
	groups.Link(2, 0)
	fmt.Println(groups.Leaders())
	// Output: [0 1 0 0]
}
