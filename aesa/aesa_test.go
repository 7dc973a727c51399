package aesa_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/aesa"
	"github.com/fuzzy/fuzzy/internal/treetest"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func TestAESAConforms(t *testing.T) { treetest.Run(t, aesa.AESA{}) }

func TestLazyAESAConforms(t *testing.T) {
	treetest.Run(t, aesa.AESA{Lazy: true}, aesa.AESA{Lazy: true, MaxBytes: 3000})
}

func TestLAESAConforms(t *testing.T) {
	treetest.Run(t, aesa.LAESA{}, aesa.LAESA{Pivots: 1}, aesa.LAESA{Pivots: 40, Separated: true, Seed: 1})
}

func TestLargeMatrixIsRefusedBeforeAnyWork(t *testing.T) {
	measure := search.Func(func(a, b int) float64 {
		t.Error("a distance was measured")
		return 0
	})
	_, err := search.Build(t.Context(), make([]int, 102_400), search.Using(measure, aesa.AESA{}), search.Options{})
	if !errors.Is(err, aesa.ErrTooLarge) || !strings.Contains(err.Error(), "10000.0 MiB") {
		t.Errorf("got error %v", err)
	}
}

func TestLazyRowsOutliveTheBuildAndKeepToTheirLimit(t *testing.T) {
	const maxBytes = 20_000
	words := treetest.Words(500)
	ctx, cancel := context.WithCancel(t.Context())
	index, err := search.Build(ctx, words, search.Using(metrics.Levenshtein, aesa.AESA{Lazy: true, MaxBytes: maxBytes}), search.Options{})
	if cancel(); err != nil {
		t.Fatal(err)
	}
	empty := index.Bytes()
	for _, word := range words {
		if found, _ := index.Search(nil, word, search.Nearest(1)); len(found) != 1 || found[0].Distance != 0 {
			t.Fatalf("%q: found %v", word, found)
		}
	}
	if grown := index.Bytes() - empty; grown < maxBytes/2 || grown > maxBytes {
		t.Errorf("the rows take %d bytes", grown)
	}
	if err := index.Check(); err != nil {
		t.Error(err)
	}
}
