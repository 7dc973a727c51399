package bktree_test

import (
	"context"
	"fmt"

	"github.com/fuzzy/fuzzy/bktree"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	words := []string{"book", "books", "cake", "boo", "cape"}
	index, err := search.Build(context.Background(), words, search.Using(metrics.Levenshtein, bktree.BK{}), search.Options{})
	if err != nil {
		panic(err)
	}
	found, _ := index.Search(nil, "bool", search.Within(1))
	for _, n := range found {
		fmt.Println(words[n.ID], n.Distance)
	}
	// Output:
	// book 1
	// boo 1
}
