package scenes

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/barneshut"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/fmm"
)

// A system is the x, y and z of bodies of unit mass, the only ones that gonum sums rightly.
type system []float64

func (s system) len() int { return len(s) / 3 }

func (s system) solve(b *harness.B, runs int, request float64) (accelerations []float64, took time.Duration) {
	solve, masses := fmm.Solve, slices.Repeat([]float64{1}, s.len())
	if request == 0 {
		solve = fmm.Direct
	}
	took = b.BestFunc(runs, func() {
		field, err := solve(context.Background(), euclid.Points[float64]{Dims: 3, Coords: s}, masses, fmm.Options{Error: request, Threads: 1})
		b.Check(err)
		accelerations = field.Accelerations.Coords
	})
	return accelerations, took
}

// relativeError takes the bodies that got has, the first, as a sample of them all.
func relativeError(got, want []float64) float64 {
	var wrong, norm float64
	for i, x := range got {
		wrong += (x - want[i]) * (x - want[i]) / float64(len(got))
	}
	for _, x := range want {
		norm += x * x / float64(len(want))
	}
	return math.Sqrt(wrong / norm)
}

type particle struct{ at r3.Vec }

func (p *particle) Coord3() r3.Vec { return p.at }
func (p *particle) Mass() float64  { return 1 }

// barnesHut returns gonum's time for all bodies, from that for the first few, at
// the widest opening angle that meets the request on those.
func barnesHut(b *harness.B, s system, exact []float64, request float64) (took time.Duration, note string) {
	const few = 2000
	var particles []barneshut.Particle3
	for at := range slices.Chunk(s, 3) {
		particles = append(particles, &particle{r3.Vec{X: at[0], Y: at[1], Z: at[2]}})
	}
	var volume *barneshut.Volume
	var err error
	build := b.BestFunc(1, func() { volume, err = barneshut.NewVolume(particles) })
	b.Check(err)
	for theta := 0.7; theta > 0.15; theta *= 0.95 {
		var got []float64
		took = b.BestFunc(1, func() {
			got = got[:0]
			for _, p := range particles[:few] {
				f := volume.ForceOn(p, theta, barneshut.Gravity3)
				got = append(got, f.X, f.Y, f.Z)
			}
		})
		if measured := relativeError(got, exact); measured <= request {
			return build + took*time.Duration(s.len())/few, fmt.Sprintf("gonum's is %.1e at θ = %.2f, and its time is scaled from %d bodies", measured, theta, few)
		}
	}
	b.Fatalf("gonum does not reach an error of %g", request)
	return 0, ""
}

func plummer(b *harness.B) {
	s := system(corpora.PlummerPoints(100_000, 1))
	// Two bodies at opposite corners make gonum's cells cubes, on which it does far better.
	far := max(slices.Max(s), -slices.Min(s))
	copy(s[len(s)-6:], []float64{-far, -far, -far, far, far, far})
	exact, direct := s.solve(b, 1, 0)
	compare := func(request, target float64, peer string, theirs time.Duration, note string) {
		got, took := s.solve(b, 2, request)
		measured := relativeError(got, exact)
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("100,000 bodies at %.0e", request), Peer: peer, Itself: peer == "direct sum", Target: target,
			Ours: harness.Time(took, 1), Theirs: harness.Time(theirs, 1),
			Answers: harness.Agree(measured <= request), Note: fmt.Sprintf("the error is %.1e; %s", measured, note),
		})
	}
	took, note := barnesHut(b, s, exact, 5e-4)
	compare(5e-4, 30, "gonum barneshut", took, note)
	compare(1e-6, 3, "direct sum", direct, "both use the same kernel")
}

func errorsAsRequested(b *harness.B) {
	const n = 20_000
	flat := corpora.UniformPoints[float64](n, 3, 2)
	for i := range n {
		flat[3*i+2] = 0
	}
	for i, s := range []system{corpora.UniformPoints[float64](n, 3, 1), corpora.ClusteredPoints[float64](n, 3, 30, 1), flat} {
		exact, _ := s.solve(b, 1, 0)
		worst := 0.0
		for digits := 3; digits <= 9; digits++ {
			got, _ := s.solve(b, 1, math.Pow10(-digits))
			worst = max(worst, relativeError(got, exact)/math.Pow10(-digits))
		}
		b.AtMost("error over that requested, "+[]string{"uniform", "clustered", "flat"}[i], harness.Count(worst, "x"), 1, "the worst from 1e-3 to 1e-9, on 20,000 bodies")
	}
}

func millionBodies(b *harness.B) {
	for _, request := range []float64{5e-4, 1e-6} {
		_, small := system(corpora.PlummerPoints(100_000, 1)).solve(b, 2, request)
		_, large := system(corpora.PlummerPoints(1_000_000, 1)).solve(b, 1, request)
		b.AtMost(fmt.Sprintf("a million bodies over 100,000, at %.0e", request), harness.Count(large.Seconds()/small.Seconds(), "x"), 13, "a million take "+harness.Time(large, 1).String())
	}
	_, small := system(corpora.ClusteredPoints[float64](100_000, 3, 100, 1)).solve(b, 1, 1e-6)
	_, large := system(corpora.ClusteredPoints[float64](1_000_000, 3, 100, 1)).solve(b, 1, 1e-6)
	b.Record("the same in 100 clusters, at 1e-06", harness.Count(large.Seconds()/small.Seconds(), "x"), "a million take "+harness.Time(large, 1).String())
}
