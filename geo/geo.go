// Package geo does the common jobs on points and boxes: nearest neighbours,
// overlaps, density and fewer dimensions. It picks the structures under package
// euclid for the caller. It also draws those structures, and renders meshes.
package geo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/kdtree"
	"github.com/fuzzy/fuzzy/euclid/orthtree"
	"github.com/fuzzy/fuzzy/euclid/pca"
	"github.com/fuzzy/fuzzy/euclid/rtree"
	"github.com/fuzzy/fuzzy/euclid/scan"
	"github.com/fuzzy/fuzzy/euclid/wspd"
	"github.com/fuzzy/fuzzy/indexes"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Options say how to search points. The zero value is the right default.
type Options struct {
	// Metric is Euclidean by default.
	Metric metrics.VectorMetric
	// Index is "auto", which "" means too, or one of [IndexNames]. Every index
	// but "sampling" gives the same answers.
	Index string
	// Queries is about how many the index will answer, and Limits those of a
	// typical one, which tell "auto" what building is worth. 0 means many, and nil
	// the nearest point. [Near] and [NearEachOther] know both.
	Queries int
	Limits  *search.Limits
	// Chosen, if not nil, is told the name of the index that is used.
	Chosen func(index string)
	// Threads is the most goroutines in use. 0 means one for each processor.
	Threads int
}

// IndexNames returns the names that [Method] knows.
func IndexNames() []string {
	return append([]string{"scan", "kd", "orthtree", "rtree", "wspd", "partial", "pca", "lpca", "sampling"}, indexes.StructureNames()...)
}

// Method returns the index with the given name, in its default settings.
func Method[F euclid.Float](name string, metric metrics.VectorMetric) (search.Method[[]F], error) {
	switch name {
	case "scan":
		return search.Scan(metrics.Vectors[F](metric)), nil
	case "kd":
		return kdtree.Method[F](metric, kdtree.Options{}), nil
	case "orthtree":
		return orthtree.Method[F](metric, orthtree.Options{}), nil
	case "rtree":
		return rtree.Method[F](metric), nil
	case "wspd":
		return wspd.Method[F](metric), nil
	case "partial":
		return scan.Partial[F](metric), nil
	case "pca":
		return pca.Method[F](metric, pca.Options{}), nil
	case "lpca":
		return pca.LocalMethod[F](metric, pca.Options{}), nil
	case "sampling":
		return scan.Sampling[F](metric, scan.SamplingOptions{}), nil
	}
	if structure, ok := indexes.Structure(name); ok {
		return search.Using(metrics.Vectors[F](metric), structure), nil
	}
	return nil, fmt.Errorf("no index of points is called %q; use auto, %s", name, strings.Join(IndexNames(), ", "))
}

// Validate reports the first point that the metric cannot measure, as a
// [*euclid.RowError].
func Validate[F euclid.Float](points euclid.Points[F], metric metrics.VectorMetric) error {
	if err := points.Validate(); err != nil || metric != metrics.Haversine {
		return err
	}
	for i := range points.Len() {
		if err := space.Validate(space.Haversine, points.At(i)); err != nil {
			return &euclid.RowError{Index: i, Err: err}
		}
	}
	return nil
}

// NewIndex indexes points, whose ids are their positions. The caller must not
// change them afterwards. To open a saved copy takes the [Method] of its name.
func NewIndex[F euclid.Float](ctx context.Context, points euclid.Points[F], o Options) (*search.Index[[]F], error) {
	return indexFor(ctx, points, points, o.amongPoints(points.Len()))
}

func indexFor[F euclid.Float](ctx context.Context, points, queries euclid.Points[F], o Options) (*search.Index[[]F], error) {
	if err := Validate(points, o.Metric); err != nil {
		return nil, err
	}
	name, index, err := choose(ctx, points, queries, o)
	if err == nil && index == nil {
		index, err = build(ctx, points, name, o)
	}
	if err == nil && o.Chosen != nil {
		o.Chosen(name)
	}
	return index, err
}

func build[F euclid.Float](ctx context.Context, points euclid.Points[F], name string, o Options) (*search.Index[[]F], error) {
	method, err := Method[F](name, o.Metric)
	if err != nil {
		return nil, err
	}
	return search.Build(ctx, points.Rows(), method, search.Options{Threads: o.Threads})
}

// Emit receives the neighbours of each query in turn, by distance and then by
// position, also if there are none. found is valid only during the call.
type Emit = func(query int, found []search.Neighbor) error

// Near finds the points within the limits of each query.
func Near[F euclid.Float](ctx context.Context, points, queries euclid.Points[F], l search.Limits, o Options, emit Emit) error {
	if err := Validate(queries, o.Metric); err != nil {
		return fmt.Errorf("queries: %w", err)
	}
	if points.Len() > 0 && queries.Len() > 0 && points.Dims != queries.Dims {
		return fmt.Errorf("the queries have %d coordinates, but the points have %d", queries.Dims, points.Dims)
	}
	o.Queries, o.Limits = queries.Len(), &l
	index, err := indexFor(ctx, points, queries, o)
	if err != nil {
		return err
	}
	return index.Batch(ctx, queries.Rows(), l, emit)
}

// NearEachOther finds, for each point, the other points within the limits. An
// equal point at another position counts as another.
func NearEachOther[F euclid.Float](ctx context.Context, points euclid.Points[F], l search.Limits, o Options, emit Emit) error {
	count := l.Count
	if o.Index == "wspd" && o.Metric == metrics.Euclidean && count > 0 && count <= 64 && l.FirstID == 0 && l.Filter == nil {
		return nearByPairs(ctx, points, l, o, emit)
	}
	return Near(ctx, points, points, withSelf(l, points.Len()), o, func(query int, found []search.Neighbor) error {
		found = slices.DeleteFunc(found, func(n search.Neighbor) bool { return n.ID == query })
		if count > 0 {
			found = found[:min(count, len(found))]
		}
		return emit(query, found)
	})
}

// withSelf makes room in the limits for a query that is itself among n points.
func withSelf(l search.Limits, n int) search.Limits {
	if l.Count > 0 {
		l.Count = min(l.Count, n) + 1
	}
	return l
}

func nearByPairs[F euclid.Float](ctx context.Context, points euclid.Points[F], l search.Limits, o Options, emit Emit) error {
	if o.Chosen != nil {
		o.Chosen(o.Index)
	}
	tree, err := wspd.Build(ctx, points, wspd.Options{LeafSize: 8})
	if err != nil {
		return err
	}
	all, err := tree.AllNearest(ctx, l.Count, search.Options{Threads: o.Threads})
	for query := 0; query < len(all) && err == nil; query++ {
		err = emit(query, slices.DeleteFunc(all[query], func(n search.Neighbor) bool { return !(n.Distance <= l.Distance) }))
	}
	return err
}
