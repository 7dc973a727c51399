package search_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/search"
)

// backwards is a scan that plans its batches from the last query to the first.
type backwards struct{ search.Engine[float64] }

func (backwards) Build(ctx context.Context, items []float64, threads int) (search.Engine[float64], error) {
	engine, err := search.Scan(search.Func(func(a, b float64) float64 { return math.Abs(a - b) })).Build(ctx, items, threads)
	return backwards{engine}, err
}

func (backwards) Plan(queries []float64) []int32 {
	order := make([]int32, len(queries))
	for i := range order {
		order[i] = int32(len(order) - 1 - i)
	}
	return order
}

func TestPlannedBatchEmitsInOrder(t *testing.T) {
	index, _ := search.Build(t.Context(), []float64{0, 1, 2}, backwards{}, search.Options{Threads: 3})
	queries, stop := make([]float64, 5000), errors.New("stop")
	for i := range queries {
		queries[i] = float64(i % 5)
	}
	next := 0
	err := index.Batch(t.Context(), queries, search.Within(0), func(i int, found []search.Neighbor) error {
		if next++; i != next-1 || (len(found) == 1 && found[0].ID == i%5) != (i%5 < 3) {
			return fmt.Errorf("query %d has %v", i, found)
		}
		if i == 4000 {
			return stop
		}
		return nil
	})
	if !errors.Is(err, stop) || next != 4001 {
		t.Errorf("after %d queries: %v", next, err)
	}
}

func TestPlannedBatchStreamsOnceAnswersCrowd(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes millions of neighbours")
	}
	const items, lonely, crowded = 2500, 300, 3500
	index, _ := search.Build(t.Context(), make([]float64, items), backwards{}, search.Options{})
	queries, next := append(slices.Repeat([]float64{9}, lonely), make([]float64, crowded)...), 0
	err := index.Batch(t.Context(), queries, search.Within(0), func(i int, found []search.Neighbor) error {
		if next++; i != next-1 || len(found) != items*min(1, i/lonely) {
			return fmt.Errorf("query %d has %d neighbours", i, len(found))
		}
		return nil
	})
	if err != nil || next != len(queries) {
		t.Errorf("after %d queries: %v", next, err)
	}
}
