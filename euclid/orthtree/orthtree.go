// Package orthtree is the quadtree and the octree, as one compressed structure.
//
// A cell is a square or a cube, and its children are its 4 or 8 equal parts that
// hold points. Depth follows the spread of the points and not their number, so a
// cell whose points all fall in one part shrinks to that part first: every node
// has two children or more. Beyond three dimensions, each level halves the next
// three sides in turn.
//
// Finkel and Bentley, "Quad trees", 1974; Clarkson, "Fast algorithms for the all
// nearest neighbors problem", 1983.
package orthtree

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/boxtree"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Options configure a tree. The zero value is the right default.
type Options struct {
	// LeafSize is the most distinct points in a leaf, up to 32. 0 means 32.
	LeafSize int
}

// Method returns the method that indexes points in an orthtree. Building fails
// with a [*euclid.RowError] on a point that the metric cannot measure.
func Method[F euclid.Float](metric metrics.VectorMetric, options Options) search.Method[[]F] {
	return method.New(metric, builder[F](options), builder[float64](options))
}

func builder[F euclid.Float](options Options) method.Builder[F] {
	return func(ctx context.Context, in method.Input[F]) (search.Engine[[]F], error) {
		set := columns.FromPoints(in.Points)
		plan := boxtree.Plan[F, cell[F]]{Metric: in.Metric, Divide: divide[F], LeafSize: options.LeafSize, Threads: in.Threads}
		if in.Len() > 0 {
			plan.Root = cubeAround(set.Box(set.All()))
		}
		return boxtree.Build(ctx, set, plan)
	}
}

// A cell is a box, with the first dimension that its next level halves.
type cell[F euclid.Float] struct {
	box  euclid.Box[F]
	next int
}

func cubeAround[F euclid.Float](box euclid.Box[F]) cell[F] {
	side, largest := box.Side(box.Longest()), math.MaxFloat64
	if vector.IsSingle[F]() {
		largest = math.MaxFloat32
	}
	for dim, low := range box.Min() {
		box.Max()[dim] = max(box.Max()[dim], F(min(float64(low)+side, largest)))
	}
	return cell[F]{box: box}
}

// divide halves the cell level by level until that parts its points. It ends,
// since a side of any length shrinks with every halving.
func divide[F euclid.Float](c *columns.Cutter[F], whole boxtree.Part[cell[F]], points euclid.Box[F], parts []boxtree.Part[cell[F]]) []boxtree.Part[cell[F]] {
	const halvings = 3
	first, dims := len(parts), points.Dims()
	whole.State.box = slices.Clone(whole.State.box)
	parts = append(parts, whole)
	for dim := whole.State.next; len(parts) == first+1; {
		for range min(halvings, dims) {
			parts = halve(c, parts, first, dim, points)
			dim = (dim + 1) % dims
		}
		for i := range parts[first:] {
			parts[first+i].State.next = dim
		}
	}
	slices.SortFunc(parts[first:], func(a, b boxtree.Part[cell[F]]) int { return cmp.Compare(a.Start, b.Start) })
	return parts
}

// halve replaces each part from first on by its halves that hold points.
func halve[F euclid.Float](c *columns.Cutter[F], parts []boxtree.Part[cell[F]], first, dim int, points euclid.Box[F]) []boxtree.Part[cell[F]] {
	middle := parts[first].State.box.Middle(dim)
	for i, end := first, len(parts); i < end; i++ {
		box := parts[i].State.box
		var low, high search.Span
		switch {
		case points.Max()[dim] <= middle:
			low = parts[i].Span
		case points.Min()[dim] <= middle:
			low, high = c.Cut(parts[i].Span, dim, middle)
		}
		if low.Len() == 0 {
			box.Min()[dim] = above(box, dim, middle)
			continue
		}
		if high.Len() > 0 {
			upper := slices.Clone(box)
			upper.Min()[dim] = above(box, dim, middle)
			parts = append(parts, boxtree.Part[cell[F]]{Span: high, State: cell[F]{box: upper}})
		}
		parts[i].Span, box.Max()[dim] = low, middle
	}
	return parts
}

// above returns where the upper half of a side starts. If the middle has
// rounded to the low end, only the high end is left.
func above[F euclid.Float](box euclid.Box[F], dim int, middle F) F {
	if middle == box.Min()[dim] {
		return box.Max()[dim]
	}
	return middle
}

// Regions returns the cells that hold points in a tree with these options.
func Regions[F euclid.Float](points euclid.Points[F], options Options) ([]euclid.Region, error) {
	return boxtree.Regions(points, options.LeafSize, divide[F], cubeAround[F], func(c cell[F]) euclid.Box[F] { return c.box })
}
