package aesa_test

import (
	"context"
	"fmt"

	"github.com/fuzzy/fuzzy/aesa"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	genes := []string{"GATTACA", "GATTTACA", "CCCGGG", "GACTATA"}
	index, err := search.Build(context.Background(), genes, search.Using(metrics.Levenshtein, aesa.LAESA{}), search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(index.Search(nil, "GATTTAC", search.Nearest(1)))
	// Output: [{1 1}] <nil>
}
