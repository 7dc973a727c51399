// Package euclid holds the points and boxes that the structures beneath it
// share. Coordinates are float32 or float64, and lie flat in one slice.
//
// Each of these packages offers a [search.Method] over rows of coordinates, and
// so batches, joins, additions and removals through [search.Index]:
//
//	kdtree    the default up to about a dozen dimensions; also box queries
//	orthtree  the quadtree and the octree
//	rtree     also indexes boxes: windows, joins, insertion and deletion
//	wspd      well-separated pairs, and from them everyone's nearest neighbours
//	scan      many dimensions with no structure
//	pca       many dimensions that vary together; also reduces them
//
// All but the sampling scan are exact. They report the very distances of
// [metrics.VectorDistance], and so break ties as a scan does. Package geo
// chooses among them.
//
// The others answer questions of their own:
//
//	density   how densely points lie
//	fmm       the forces among many bodies
//	bvh       rays, collisions and culling among triangles
//	bsp       the plane, cut along segments
//	poisson   points scattered at random, but never close
package euclid

import (
	"fmt"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Float is a type of coordinate.
type Float = metrics.Float

// Points are rows of Dims coordinates each, end to end.
type Points[F Float] struct {
	Dims   int
	Coords []F
}

// Len returns the number of points.
func (p Points[F]) Len() int { return len(p.Coords) / max(1, p.Dims) }

// At returns the coordinates of the i-th point, without copying them.
func (p Points[F]) At(i int) []F { return p.Coords[i*p.Dims : (i+1)*p.Dims : (i+1)*p.Dims] }

// Slice returns the points from one position up to another, without copying them.
func (p Points[F]) Slice(from, to int) Points[F] {
	return Points[F]{p.Dims, p.Coords[from*p.Dims : to*p.Dims]}
}

// Sample returns a copy of n of the points, or the points themselves if they are
// no more. It is the same on every run: evenly spread, but in no fixed stride,
// which sorted or interleaved data could fall into step with.
func (p Points[F]) Sample(n int) Points[F] {
	total := p.Len()
	if total <= n {
		return p
	}
	some := Points[F]{p.Dims, make([]F, 0, n*p.Dims)}
	for i := range n {
		from, to := i*total/n, (i+1)*total/n
		some.Coords = append(some.Coords, p.At(from+int(uint64(uint32(i+1)*0x9e3779b9)*uint64(to-from)>>32))...)
	}
	return some
}

// Rows returns each point as a slice of Coords, which is how a [search.Index]
// takes items and queries. Indexes that see whole rows share them, not copy them.
func (p Points[F]) Rows() [][]F {
	rows := pages.Make[[]F](p.Len())
	for i := range rows {
		rows[i] = p.At(i)
	}
	if len(rows) > 0 {
		// The first row's capacity is how an index reaches all of Coords.
		rows[0] = p.Coords[:p.Dims]
	}
	return rows
}

// Validate reports the first point with a NaN or an infinity, as a [*RowError], or
// coordinates that make no whole number of points.
func (p Points[F]) Validate() error {
	if err := checkShape(len(p.Coords), p.Dims); err != nil || space.Finite(p.Coords) {
		return err
	}
	for i := range p.Len() {
		if err := space.Validate(space.Euclidean, p.At(i)); err != nil {
			return &RowError{i, err}
		}
	}
	return nil
}

func checkShape(values, width int) error {
	switch {
	case width < 0 || values > 0 && (width == 0 || values%width != 0):
		return fmt.Errorf("%d coordinates make no whole number of rows of %d", values, width)
	case values/max(1, width) > search.MaxItems:
		return fmt.Errorf("%d rows are more than the %d that an index holds", values/width, search.MaxItems)
	}
	return nil
}

// Convert returns the points with coordinates of another type. They are not
// copied if they have that type already.
func Convert[To, From Float](p Points[From]) Points[To] {
	if same, ok := any(p).(Points[To]); ok {
		return same
	}
	coords := pages.Make[To](len(p.Coords))
	for i, x := range p.Coords {
		coords[i] = To(x)
	}
	return Points[To]{p.Dims, coords}
}

// A RowError says which point or box cannot be used, and why.
type RowError struct {
	Index int // from 0; the message counts rows from 1
	Err   error
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %v", e.Index+1, e.Err) }
func (e *RowError) Unwrap() error { return e.Err }
