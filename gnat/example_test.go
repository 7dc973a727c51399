package gnat_test

import (
	"context"
	"fmt"

	"github.com/fuzzy/fuzzy/gnat"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	hashes := [][]uint64{{0xff00}, {0xff03}, {0x00ff}}
	index, err := search.Build(context.Background(), hashes, search.Using(metrics.BitHamming, gnat.GNAT{}), search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(index.Search(nil, []uint64{0xff01}, search.Within(4)))
	// Output: [{0 1} {1 1}] <nil>
}
