// Package fmm finds the potential and acceleration of each of n bodies in the
// field of the others, to a requested error, in time nearly linear in n.
//
// This is the fast multipole method over the well-separated pairs of a
// fair-split tree. Multipole expansions are merged up the tree, turned into local
// expansions across the pairs, and pushed down to the bodies. Near bodies are
// summed directly.
//
// Greengard and Rokhlin, "A fast algorithm for particle simulations", 1987;
// Callahan and Kosaraju, "A decomposition of multidimensional point sets with
// applications to k-nearest-neighbors and n-body potential fields", 1995.
package fmm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/exact"
	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/gravity"
)

// DefaultError is the error that the zero [Options] ask for.
const DefaultError = 1e-6

// Options configure a sum. The zero value is the right default.
type Options struct {
	// Error bounds the relative L2 error of the accelerations: the norm of all
	// their errors over the norm of them all. 0 means [DefaultError].
	Error float64
	// Softening is the distance h within which a body pulls like a ball whose
	// density falls as 1 − r²/h². Beyond it the force is exactly Newton's.
	Softening float64
	// Threads is the most goroutines in use. 0 means one for each processor.
	// The result does not depend on it.
	Threads int
}

// A Field is what each body feels, in the order of the bodies, with G = 1. For
// charges q, the electric potential and field are the negatives of these.
type Field struct {
	Potentials    []float64 // −∑ m/r
	Accelerations euclid.Points[float64]
	// Order is the highest degree in the expansions, or 0 for a direct sum.
	Order int
	// Error is the relative L2 error, as estimated from direct sums at a sample
	// of the bodies. It is 0 for a direct sum.
	Error float64
}

const (
	fewBodies   = 1500 // are summed directly
	mostDegrees = 30
	// margin allows for the error of a sample, as a few bodies have most of it.
	margin = 3
)

// Solve returns the field of bodies with 3-d positions and masses of either sign.
// Bodies at the same place do not act on each other.
//
// The order of the expansions follows from the requested error. The result is
// then checked against direct sums at a sample of the bodies, and computed again
// with a higher order if it falls short, as it can where forces nearly cancel.
// An error that no order reaches takes a direct sum.
//
// It fails with a [*euclid.RowError] on a number that is not finite or passes 1e100.
func Solve(ctx context.Context, positions euclid.Points[float64], masses []float64, o Options) (*Field, error) {
	if err := check(positions, masses, o); err != nil {
		return nil, err
	}
	if len(masses) <= fewBodies {
		return Direct(ctx, positions, masses, o)
	}
	t, err := newTree(ctx, positions, masses, o.Threads)
	if err != nil {
		return nil, err
	}
	wanted := cmp.Or(o.Error, DefaultError) / margin
	for degrees := max(3, degreesToGain(0.1/wanted)); degrees <= mostDegrees; {
		p := t.newPass(degrees, o)
		if err := p.run(ctx); err != nil {
			return nil, err
		}
		field, err := newField(p.fields, t.order)
		if err != nil {
			return nil, err
		}
		field.Order = degrees - 1
		if field.Error, err = p.sampleError(ctx); err != nil {
			return nil, err
		}
		if field.Error <= wanted {
			return field, nil
		}
		degrees += 1 + degreesToGain(field.Error/wanted)
	}
	return Direct(ctx, positions, masses, o)
}

// degreesToGain returns how many degrees it usually takes to divide the error by
// factor.
func degreesToGain(factor float64) int {
	const gain = 2.7
	if degrees := math.Log(factor) / math.Log(gain); degrees <= mostDegrees {
		return int(math.Ceil(degrees))
	}
	return mostDegrees + 1
}

// Direct is [Solve] by summing over all pairs: exact to rounding, in O(n²) time.
func Direct(ctx context.Context, positions euclid.Points[float64], masses []float64, o Options) (*Field, error) {
	if err := check(positions, masses, o); err != nil {
		return nil, err
	}
	bodies, order := make([]gravity.Body, len(masses)), make([]int32, len(masses))
	for i, mass := range masses {
		at := positions.At(i)
		bodies[i], order[i] = gravity.Body{at[0], at[1], at[2], mass}, int32(i)
	}
	fields, err := sumDirectly(ctx, bodies, bodies, o.Softening, o.Threads)
	if err != nil {
		return nil, err
	}
	return newField(fields, order)
}

func sumDirectly(ctx context.Context, targets, bodies []gravity.Body, softening float64, threads int) ([]gravity.Field, error) {
	const group, cached = 32, 4096
	fields := make([]gravity.Field, len(targets))
	return fields, parallel.For(ctx, (len(targets)+group-1)/group, threads, func(run *parallel.Run) error {
		from, to := run.Start*group, min(run.End*group, len(targets))
		for first := 0; first < len(bodies); first += cached {
			span := gravity.Span{int32(first), int32(min(first+cached, len(bodies)))}
			gravity.Pull(fields[from:to], targets[from:to], bodies, []gravity.Span{span}, softening)
		}
		return nil
	})
}

func check(positions euclid.Points[float64], masses []float64, o Options) error {
	switch {
	case !(o.Error >= 0 && o.Error < 1):
		return fmt.Errorf("the error is %v, but must be between 0 and 1", o.Error)
	case !(o.Softening >= 0 && o.Softening <= exact.Largest):
		return fmt.Errorf("the softening is %v, but must be a length from 0 to %v", o.Softening, exact.Largest)
	case positions.Dims != 3 && len(positions.Coords) > 0:
		return fmt.Errorf("a position has %d coordinates, not 3", positions.Dims)
	case positions.Len() != len(masses):
		return fmt.Errorf("there are %d positions, but %d masses", positions.Len(), len(masses))
	}
	for i, mass := range masses {
		at := positions.At(i)
		if err := exact.Validate([]float64{at[0], at[1], at[2], mass}); err != nil {
			return &euclid.RowError{Index: i, Err: err}
		}
	}
	return positions.Validate()
}

func newField(fields []gravity.Field, order []int32) (*Field, error) {
	f := &Field{Potentials: pages.Make[float64](len(fields))}
	f.Accelerations = euclid.Points[float64]{Dims: 3, Coords: pages.Make[float64](3 * len(fields))}
	for slot, i := range order {
		field := &fields[slot]
		if sum := field[0] + field[1] + field[2] + field[3]; math.IsNaN(sum - sum) {
			return nil, &euclid.RowError{Index: int(i), Err: errors.New("the force on this body overflows; use other units, or softening")}
		}
		*(*vector)(f.Accelerations.At(int(i))), f.Potentials[i] = place(field), field[3]
	}
	return f, nil
}

// sampleError estimates the relative error. Half of the sample is spread evenly,
// and half by doubt, so that a few bodies with most of the error are not missed.
func (p *pass) sampleError(ctx context.Context) (float64, error) {
	const samples = 128
	var doubt, largest float64
	for slot, f := range p.fields {
		doubt += p.doubts[slot]
		largest = max(largest, math.Abs(f[0])+math.Abs(f[1])+math.Abs(f[2]))
	}
	unit := cmp.Or(largest, 1) // keeps the squares in range
	var targets []gravity.Body
	var slots []int
	var chances []float64
	norm, due := 0.0, 0.5
	for slot := range p.fields {
		a := between(vector{}, place(&p.fields[slot]), 1/unit)
		norm += dot(a, a)
		chance := samples / 2 / float64(len(p.fields))
		if share := p.doubts[slot] / doubt; share > 0 {
			chance = min(1, chance+samples/2*share)
		}
		if due += chance; due >= 1 {
			due--
			targets, slots, chances = append(targets, p.bodies[slot]), append(slots, slot), append(chances, chance)
		}
	}
	exact, err := sumDirectly(ctx, targets, p.bodies, p.softening, len(p.walkers))
	var wrong float64
	for i, slot := range slots {
		miss := between(place(&exact[i]), place(&p.fields[slot]), 1/unit)
		wrong += dot(miss, miss) / chances[i]
	}
	if wrong == 0 {
		return 0, err
	}
	return math.Sqrt(wrong / norm), err
}
