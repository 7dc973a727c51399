package fmm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
)

func points(coords ...float64) euclid.Points[float64] {
	return euclid.Points[float64]{Dims: 3, Coords: coords}
}

func relativeError(got, want []float64) float64 {
	var wrong, norm float64
	for i, x := range want {
		wrong, norm = wrong+(got[i]-x)*(got[i]-x), norm+x*x
	}
	return math.Sqrt(wrong / norm)
}

type system struct {
	name      string
	positions euclid.Points[float64]
	masses    []float64
	softening float64
}

func systems(n int) []system {
	ones := slices.Repeat([]float64{1}, n)
	made := func(name string, change func(i int, at []float64) (mass float64)) system {
		s := system{name: name, positions: points(corpora.UniformPoints[float64](n, 3, 1)...)}
		for i := range n {
			s.masses = append(s.masses, change(i, s.positions.At(i)))
		}
		return s
	}
	side := int(math.Cbrt(float64(n)) + 1)
	return []system{
		{"plummer", points(corpora.PlummerPoints(n, 1)...), ones, 0},
		{"softened", points(corpora.PlummerPoints(n, 2)...), ones, 0.3},
		{"clustered", points(corpora.ClusteredPoints[float64](n, 3, 10, 1)...), ones, 0},
		made("uniform", func(int, []float64) float64 { return 1 }),
		made("flat", func(_ int, at []float64) float64 { at[2] = 0; return 1 }),
		made("line", func(i int, at []float64) float64 { copy(at, []float64{0, 0, float64(i)}); return 1 }),
		made("charges", func(i int, _ []float64) float64 { return alternate(i) }),
		made("star", func(i int, _ []float64) float64 { return 1e-12 + float64(1-min(i, 1)) }),
		made("far away", func(_ int, at []float64) float64 { at[0] += 1e9; return 1e30 }),
		made("piles", func(i int, at []float64) float64 {
			if i%2 == 0 {
				copy(at, []float64{float64(i % 3), 0.5, 0.5})
			}
			return 1
		}),
		made("crystal", func(i int, at []float64) float64 {
			x, y, z := i%side, i/side%side, i/side/side
			copy(at, []float64{float64(x), float64(y), float64(z)})
			return alternate(x + y + z)
		}),
	}
}

func TestErrorIsWithinTheRequest(t *testing.T) {
	n, requests := 3000, []float64{1e-3, 1e-6, 1e-9}
	if testing.Short() {
		n, requests = 2000, requests[:2]
	}
	for _, s := range systems(n) {
		want, err := Direct(t.Context(), s.positions, s.masses, Options{Softening: s.softening})
		if err != nil {
			t.Fatal(err)
		}
		for _, request := range requests {
			got, err := Solve(t.Context(), s.positions, s.masses, Options{Error: request, Softening: s.softening})
			if err != nil {
				t.Fatal(err)
			}
			forces, potentials := relativeError(got.Accelerations.Coords, want.Accelerations.Coords), relativeError(got.Potentials, want.Potentials)
			if !(forces <= request && potentials <= request) || got.Order == 0 {
				t.Errorf("%s at %g: order %d has errors of %.2g in force and %.2g in potential", s.name, request, got.Order, forces, potentials)
			}
		}
	}
}

func TestAnErrorOutOfReachTakesADirectSum(t *testing.T) {
	s := systems(2000)[0]
	if got, err := Solve(t.Context(), s.positions, s.masses, Options{Error: 1e-15}); err != nil || got.Order != 0 {
		t.Errorf("expansions were used, or: %v", err)
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	s := systems(5000)[0]
	one, _ := Solve(t.Context(), s.positions, s.masses, Options{Error: 1e-3, Threads: 1})
	many, err := Solve(t.Context(), s.positions, s.masses, Options{Error: 1e-3, Threads: 3})
	if err != nil || !reflect.DeepEqual(one, many) {
		t.Errorf("the fields differ, or: %v", err)
	}
}

func TestBodiesAtOnePlaceFeelNothing(t *testing.T) {
	const n = 200_000
	got, err := Solve(t.Context(), points(slices.Repeat([]float64{1, 2, 3}, n)...), slices.Repeat([]float64{1}, n), Options{})
	if err != nil || slices.ContainsFunc(append(got.Potentials, got.Accelerations.Coords...), func(x float64) bool { return x != 0 }) {
		t.Errorf("there is a field, or: %v", err)
	}
}

func TestSoftenedForceIsTheSlopeOfThePotential(t *testing.T) {
	at := func(r float64) *Field {
		f, _ := Solve(t.Context(), points(0, 0, 0, r, 0, 0), []float64{1, 1}, Options{Softening: 2})
		return f
	}
	for _, r := range []float64{0.1, 1, 2, 3} {
		slope := (at(r + 1e-6).Potentials[0] - at(r - 1e-6).Potentials[0]) / 2e-6
		if force := at(r).Accelerations.Coords[0]; math.Abs(force-slope) > 1e-6 || r >= 2 && math.Abs(force*r*r-1) > 1e-14 {
			t.Errorf("at %v the force is %v and the slope %v", r, force, slope)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, coords := range [][]float64{{0, 0, 0, 0, math.NaN(), 0}, {0, 0, 0, 1e200, 0, 0}, {0, 0, 0, 1e-150, 0, 0}} {
		_, err := Solve(t.Context(), points(coords...), []float64{1, 1}, Options{})
		if _, ok := errors.AsType[*euclid.RowError](err); !ok {
			t.Errorf("%v: got %v", coords, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := systems(2000)[0]
	if _, err := Solve(ctx, s.positions, s.masses, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func ExampleSolve() {
	positions := euclid.Points[float64]{Dims: 3, Coords: []float64{1, 0, 0, 3, 0, 0}}
	field, _ := Solve(context.Background(), positions, []float64{2, 2}, Options{})
	fmt.Println(field.Potentials, field.Accelerations.At(0))
	// Output: [-1 -1] [0.5 0 0]
}
