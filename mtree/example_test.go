package mtree_test

import (
	"context"
	"fmt"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/mtree"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	tree, err := search.NewMutable(context.Background(), []string{"maple", "apple"}, metrics.Levenshtein, mtree.M{}, search.Options{})
	if err != nil {
		panic(err)
	}
	id, _ := tree.Add("ample")
	tree.Remove(1)
	found, _ := tree.Search(nil, "apple", search.Nearest(1))
	fmt.Println(id, found)
	// Output: 2 [{2 1}]
}
