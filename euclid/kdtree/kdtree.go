// Package kdtree is the k-d tree: the fastest index for points in up to about
// a dozen dimensions, and for tight clusters in any number.
//
// Each node cuts the longest side of the least box around its points. A search
// enters the nearest box first, and skips those beyond its limit. Equal points
// share a leaf, however many there are.
//
// Friedman, Bentley and Finkel, "An algorithm for finding best matches in
// logarithmic expected time", 1977; Maneewongvatana and Mount, "It's okay to be
// skinny, if your friends are fat", 1999.
package kdtree

import (
	"cmp"
	"context"
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/boxtree"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/euclid/internal/method"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A Split says where a node cuts its longest side.
type Split uint8

const (
	// Automatic is SlidingMidpoint in up to four dimensions, and Median in more.
	Automatic Split = iota
	// SlidingMidpoint cuts in the middle, or as near it as leaves points on
	// both sides. It is the quickest to build, and keeps boxes fat on clustered data.
	SlidingMidpoint
	// Median cuts as near to equal halves as fills the leaves and keeps equal
	// coordinates together.
	Median
)

// Options configure a tree. The zero value is the right default.
type Options struct {
	Split Split
	// LeafSize is the most distinct points in a leaf, up to 32. 0 means 32.
	LeafSize int
}

// Method returns the method that indexes points in a k-d tree. Building fails with
// a [*euclid.RowError] on a point that the metric cannot measure. So does a
// search with such a query.
func Method[F euclid.Float](metric metrics.VectorMetric, options Options) search.Method[[]F] {
	return method.New(metric, builder[F](options), builder[float64](options))
}

func builder[F euclid.Float](options Options) method.Builder[F] {
	return func(ctx context.Context, in method.Input[F]) (search.Engine[[]F], error) {
		return build(ctx, in, options)
	}
}

func build[F euclid.Float](ctx context.Context, in method.Input[F], o Options) (*boxtree.Tree[F], error) {
	divide := func(c *columns.Cutter[F], whole part, box euclid.Box[F], parts []part) []part {
		low, high, _ := cut(o, c, whole, box)
		return append(parts, low, high)
	}
	return boxtree.Build(ctx, columns.FromPoints(in.Points), boxtree.Plan[F, patience]{
		Metric: in.Metric, Divide: divide, Root: fullPatience, LeafSize: o.LeafSize, Threads: in.Threads,
	})
}

// patience is how many more lopsided cuts may lie on the way to a leaf. After
// those, cuts are exact halves, so that the tree stays shallow on any points.
type patience int32

const fullPatience patience = 24

type part = boxtree.Part[patience]

func cut[F euclid.Float](o Options, c *columns.Cutter[F], whole part, box euclid.Box[F]) (low, high part, value F) {
	left := whole.State
	switch {
	case left == 0:
		low.Span, high.Span, value = c.CutAt(whole.Span, box, whole.Len()/2)
		return low, high, value
	case o.Split == Median || o.Split == Automatic && c.Dims > 4:
		low.Span, high.Span, value = c.CutNear(whole.Span, box, columns.HalfOfRuns(whole.Len(), cmp.Or(o.LeafSize, vector.LeafSize), vector.Fanout))
	default:
		dim := box.Longest()
		value = box.Middle(dim)
		low.Span, high.Span = c.Cut(whole.Span, dim, value)
	}
	if 8*min(low.Len(), high.Len()) < whole.Len() {
		left--
	}
	low.State, high.State = left, left
	return low, high, value
}

// Regions returns the cells into which a tree with these options divides the
// least box around the points.
func Regions[F euclid.Float](points euclid.Points[F], options Options) ([]euclid.Region, error) {
	type cell struct {
		patience
		box euclid.Box[F]
	}
	type cellPart = boxtree.Part[cell]
	divideCell := func(c *columns.Cutter[F], whole cellPart, box euclid.Box[F], parts []cellPart) []cellPart {
		low, high, value := cut(options, c, part{Span: whole.Span, State: whole.State.patience}, box)
		lowBox, highBox := slices.Clone(whole.State.box), slices.Clone(whole.State.box)
		lowBox.Max()[box.Longest()], highBox.Min()[box.Longest()] = value, value
		return append(parts, cellPart{Span: low.Span, State: cell{low.State, lowBox}}, cellPart{Span: high.Span, State: cell{high.State, highBox}})
	}
	root := func(box euclid.Box[F]) cell { return cell{fullPatience, box} }
	return boxtree.Regions(points, options.LeafSize, divideCell, root, func(c cell) euclid.Box[F] { return c.box })
}
