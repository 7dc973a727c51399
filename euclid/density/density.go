// Package density estimates how densely points lie, with a Gaussian kernel and
// within a stated relative error.
//
// A query goes through a k-d tree nearest first, so that it soon has a good
// lower bound on its sum, and with that a budget for error. A node is taken as a
// whole if its share of the budget allows: by the kernel's value at the near end
// of its box or, where points crowd within the bandwidth, from a grid that they were
// spread over. The rest are summed in vector lanes.
//
// Gray and Moore, "Nonparametric density estimation: toward computational
// tractability", 2003.
package density

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/search"
)

// The relative error of an estimate, unless another is asked for, and the least
// that rounding allows.
const (
	DefaultError = 1e-6
	LeastError   = 1e-12
)

// Options configure an [Estimator]. The zero value is the right default.
type Options struct {
	// Error is the greatest relative error of each density, from [LeastError] to
	// below 1. 0 means [DefaultError].
	Error float64
	// Queries is about how many densities will be asked for, which says how much
	// preparing is worth. 0 means as many as there are points.
	Queries int
	// Threads is the most goroutines in use. 0 means one for each processor.
	// Answers do not depend on it.
	Threads int
}

// An Estimator gives the mean, over n points p in d dimensions, of the normal
// density with standard deviation h around each:
//
//	Σ exp(−|q−p|²/2h²) / (n·(2πh²)^(d/2))
//
// Any number of goroutines may use it.
type Estimator struct {
	set       *columns.Set[float64]
	nodes     []node
	boxes     euclid.Boxes[float64]
	lattice   lattice
	queries   float64 // for each point
	unit      float64 // a power of two near 1/h; all coordinates are multiplied by it
	bandwidth float64 // and so is this
	logScale  float64 // of the normal density, over n
	tolerance float64
	threads   int
}

// A node's left child follows it.
type node struct {
	search.Span
	right int32 // 0 in a leaf
	grid  *grid
}

// widest is the most bandwidths from the origin whose square is safely finite.
const widest = 1e140

// New returns the estimator for a bandwidth h, which is in the points' units. It
// fails with a [*euclid.RowError] on a point that is not finite.
func New[F euclid.Float](ctx context.Context, points euclid.Points[F], bandwidth float64, options Options) (*Estimator, error) {
	tolerance := cmp.Or(options.Error, DefaultError)
	switch err := points.Validate(); {
	case err != nil:
		return nil, err
	case points.Len() == 0:
		return nil, errors.New("there are no points, and so no density")
	case !(bandwidth >= 1e-300 && bandwidth <= 1e300):
		return nil, fmt.Errorf("the bandwidth is %v; it must be above 0 and finite", bandwidth)
	case !(tolerance >= LeastError && tolerance < 1):
		return nil, fmt.Errorf("the relative error is %v; it must be from %v to below 1", tolerance, LeastError)
	}
	fraction, exponent := math.Frexp(bandwidth)
	e := &Estimator{
		set: columns.New[float64](points.Dims, points.Len()), boxes: euclid.Boxes[float64]{Dims: points.Dims},
		queries: float64(cmp.Or(options.Queries, points.Len())) / float64(points.Len()),
		unit:    math.Ldexp(1, -exponent), bandwidth: fraction,
		logScale: -math.Log(float64(points.Len())) - float64(points.Dims)*(math.Log(bandwidth)+math.Log(2*math.Pi)/2),
		lattice:  newLattice(points.Dims, points.Len(), fraction, tolerance/4),
		// The rest of the error is for grids and for rounding.
		tolerance: tolerance / 2, threads: parallel.Threads(options.Threads),
	}
	point := make([]float64, points.Dims)
	for i := range points.Len() {
		if err := place(point, points.At(i), e.unit); err != nil {
			return nil, &euclid.RowError{Index: i, Err: err}
		}
		e.set.Put(i, point)
	}
	var crowded []int32
	e.grow(ctx, e.set.NewCutter(points.Len()), e.set.All(), &crowded)
	err := parallel.For(ctx, len(crowded), e.threads, func(run *parallel.Run) error {
		for i := range run.All {
			n := &e.nodes[crowded[i]]
			n.grid = e.lattice.newGrid(ctx, e.set, n.Span)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

func place[F euclid.Float](dst []float64, point []F, unit float64) error {
	for dim, x := range point {
		if dst[dim] = float64(x) * unit; math.Abs(dst[dim]) > widest {
			return fmt.Errorf("coordinate %v is more than %v bandwidths from the origin", x, widest)
		}
	}
	return nil
}

// leafSize is large, since summing a point costs far less than judging a node.
const leafSize = 128

// grow adds the nodes over span, and lists the highest that merit a grid.
func (e *Estimator) grow(ctx context.Context, c *columns.Cutter[float64], span search.Span, crowded *[]int32) {
	at, box := int32(len(e.nodes)), c.Box(span)
	e.nodes, e.boxes.Coords = append(e.nodes, node{Span: span}), append(e.boxes.Coords, box...)
	if span.Len() <= leafSize || box.Side(box.Longest()) == 0 || span.Len() >= columns.SharedWork && ctx.Err() != nil {
		return
	}
	if crowded != nil && e.lattice.pays(box, span.Len(), e.queries) {
		*crowded, crowded = append(*crowded, at), nil
	}
	low, high, _ := c.CutAt(span, box, columns.HalfOfRuns(span.Len(), 16, 1<<30))
	e.grow(ctx, c, low, crowded)
	e.nodes[at].right = int32(len(e.nodes))
	e.grow(ctx, c, high, crowded)
}

// At returns the density at each query. One too small to represent is 0, and one
// too great is +Inf; in many dimensions, [LogAt] avoids both.
func At[F euclid.Float](ctx context.Context, e *Estimator, queries euclid.Points[F]) ([]float64, error) {
	densities, err := LogAt(ctx, e, queries)
	for i, log := range densities {
		densities[i] = math.Exp(log)
	}
	return densities, err
}

// LogAt returns the natural logarithm of the density at each query. It fails
// with a [*euclid.RowError] on a query that is not finite.
func LogAt[F euclid.Float](ctx context.Context, e *Estimator, queries euclid.Points[F]) ([]float64, error) {
	if err := queries.Validate(); err != nil || queries.Len() == 0 {
		return nil, err
	}
	if queries.Dims != e.set.Dims {
		return nil, fmt.Errorf("the queries have %d coordinates, but the points have %d", queries.Dims, e.set.Dims)
	}
	// Queries that lie close together read the same points.
	order := columns.FromPoints(queries).Gather()
	logs := make([]float64, len(order))
	err := parallel.For(ctx, len(order), e.threads, func(run *parallel.Run) error {
		s := e.newSummer()
		for task := range run.All {
			i := int(order[task])
			if err := place(s.query, queries.At(i), e.unit); err != nil {
				return &euclid.RowError{Index: i, Err: err}
			}
			logs[i] = s.logSum() + e.logScale
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return logs, nil
}
