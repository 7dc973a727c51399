package indexes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/search"
)

// Dimensions say how hard some items are to index. The higher each is, the less
// the triangle inequality rules out. The two constants are the greatest seen in
// a sample of balls, so the true ones are at least as great.
type Dimensions struct {
	// Expansion is the most by which doubling the radius multiplies the items in
	// a ball that holds at least log₂ n of them. Its logarithm is the dimension
	// of Karger and Ruhl.
	Expansion float64
	// Doubling is the most balls of half the radius that it took to cover a ball.
	Doubling int
	// Intrinsic is μ²/2σ² of the finite distances between random items. Uniform
	// points in d dimensions have about 1.4 d.
	Intrinsic float64
}

// EstimateDimensions measures a few dozen distances for each item. The measure
// must suit [search.Using]; one that is no metric is judged by its bound.
func EstimateDimensions[T any](ctx context.Context, items []T, measure search.Measure[T], options search.Options) (Dimensions, error) {
	metric, err := search.MetricOf(measure)
	if err != nil {
		return Dimensions{}, err
	}
	const centres = 12
	space, random := search.NewSpace(ctx, metric, items, options.Threads), pivots.NewRand(0)
	d := Dimensions{Expansion: 1, Doubling: 1, Intrinsic: pivots.TakeSurvey(space, random).Dimension()}
	for _, centre := range pivots.Sample(random, len(items), centres) {
		order, distances := nearestFirst(space.Row(centre))
		d.Expansion = max(d.Expansion, expansion(distances))
		// Covering a ball takes up to the square of its size.
		ball := min(len(order), 2*int(math.Sqrt(float64(len(order))))+16)
		if ball > 0 {
			d.Doubling = max(d.Doubling, covering(space, order[:ball], distances[ball-1]/2))
		}
	}
	return d, ctx.Err()
}

// nearestFirst returns the items at a finite distance, and those distances.
func nearestFirst(row []float32) (order []int32, distances []float32) {
	for item, distance := range row {
		if distance < search.Far {
			order = append(order, int32(item))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(row[a], row[b]), cmp.Compare(a, b)) })
	return order, search.Reorder(row, order)
}

func expansion(ascending []float32) (most float64) {
	least, doubled := math.Log2(float64(len(ascending))), 0
	for i, radius := range ascending {
		if inside := i + 1; float64(inside) >= least && (inside == len(ascending) || ascending[inside] > radius) {
			for doubled < len(ascending) && ascending[doubled] <= 2*radius {
				doubled++
			}
			most = max(most, float64(doubled)/float64(inside))
		}
	}
	return most
}

// covering returns how many balls a greedy cover of items takes.
func covering(space *search.Space, items []int32, radius float32) (balls int) {
	for ; len(items) > 0; balls++ {
		row := space.Subset(items, 1).Row(0)
		var uncovered []int32
		for i, item := range items[1:] {
			if row[i+1] > radius {
				uncovered = append(uncovered, item)
			}
		}
		items = uncovered
	}
	return balls
}
