package search_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/search"
)

// backwardsGaps measures whole numbers on a line, and packs them last first.
type backwardsGaps struct{ search.Measure[float64] }

func (backwardsGaps) Traits() search.Traits { return search.Traits{Metric: true, Whole: true} }

func (backwardsGaps) Arrange(items []float64) []int32 {
	order := make([]int32, len(items))
	for i := range order {
		order[i] = int32(len(items) - 1 - i)
	}
	return order
}

func matrixGaps() search.Measure[float64] {
	return search.Func(func(a, b float64) float64 { return math.Abs(a - b) })
}

func TestMatrixKeepsTheOrderOfRowsAndColumns(t *testing.T) {
	rows, columns := []float64{0, 10}, []float64{1, 300, math.Inf(1)}
	for _, measure := range []search.Measure[float64]{matrixGaps(), backwardsGaps{matrixGaps()}} {
		got, err := search.Matrix[float64](t.Context(), nil, rows, columns, measure, search.Options{Threads: 2})
		if want := []float64{1, 300, math.Inf(1), 9, 290, math.Inf(1)}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	room := make([]uint8, 0, 6)
	got, err := search.Matrix(t.Context(), room, rows, columns, backwardsGaps{matrixGaps()}, search.Options{})
	if want := []uint8{1, 255, 255, 9, 255, 255}; err != nil || !slices.Equal(got, want) || &got[0] != &room[:1][0] {
		t.Errorf("got %v, %v; want %v in the given slice", got, err, want)
	}
}

func TestMatrixOfEveryWidth(t *testing.T) {
	var columns []float64
	for width := range 20 {
		columns = append(columns, float64(width*width))
		got, err := search.Matrix[float64](t.Context(), nil, []float64{0}, columns, backwardsGaps{matrixGaps()}, search.Options{})
		if err != nil || !slices.Equal(got, columns) {
			t.Errorf("got %v, %v; want %v", got, err, columns)
		}
	}
}

func TestScoreMatrixHoldsScores(t *testing.T) {
	score := search.Func(func(a, b float64) float64 { return -min(a, b) / max(a, b) })
	got, err := search.ScoreMatrix[float32](t.Context(), nil, []float64{4}, []float64{0, 4, 5}, score, search.Options{})
	if want := []float32{0, 1, 0.8}; err != nil || !slices.Equal(got, want) || math.Signbit(float64(got[0])) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestMatrixRefusals(t *testing.T) {
	few, many := make([]float64, 3), make([]float64, 200_000)
	if _, err := search.Matrix[uint8](t.Context(), nil, few, few, matrixGaps(), search.Options{}); err == nil {
		t.Error("integer cells took fractions")
	}
	if _, err := search.Matrix[float32](t.Context(), nil, many, many, matrixGaps(), search.Options{}); err == nil || !strings.Contains(err.Error(), "160 GB") {
		t.Errorf("got %v; want the size", err)
	}
	if got, err := search.Matrix[float32](t.Context(), nil, few, nil, matrixGaps(), search.Options{}); len(got) != 0 || err != nil {
		t.Errorf("no columns gave %v, %v", got, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := search.Matrix[float32](ctx, nil, few, few, matrixGaps(), search.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}
