package scenes

import (
	"context"
	_ "embed"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/euclid/poisson"
	"github.com/fuzzy/fuzzy/internal/bluenoise"
)

//go:embed peers/poisson.py
var scipySource string

var unitSquare = [2]float64{1, 1}

// scatter fills the unit square with about n points.
func scatter(b *harness.B, n float64, runs int) (coords []float64, r, perSecond float64) {
	r = math.Sqrt(4 * bluenoise.Jammed / math.Pi / n)
	took := b.BestFunc(runs, func() {
		points, err := poisson.Sample(context.Background(), r, poisson.Options{Seed: 1})
		b.Check(err)
		coords = points.Coords
	})
	return coords, r, float64(len(coords)/2) / took.Seconds()
}

// judge allows the density some four times what chance makes it vary by.
func judge(b *harness.B, coords []float64, r, tolerance float64) {
	tooClose, gaps := bluenoise.Faults(coords, r, unitSquare)
	of := fmt.Sprintf("among %d points", len(coords)/2)
	b.AtMost("pairs closer than R", harness.Count(float64(tooClose), "pairs"), 0, of)
	b.AtMost("corners of gaps with room for a point", harness.Count(float64(gaps), "corners"), 0, of)
	density := bluenoise.Density(coords, r)
	b.AtMost("bias in the density", harness.Count(1e6*math.Abs(density/bluenoise.Jammed-1), "ppm"), tolerance, fmt.Sprintf("%.5f, where endless darts give %.5f", density, bluenoise.Jammed))
}

func sample(b *harness.B) {
	_, r, ours := scatter(b, 10_000, 10)
	scipy := b.Run(b.Python(scipySource, fmt.Sprint(r), b.Temp("scipy")))
	theirs := harness.Load[float64](b, b.Temp("scipy"))
	_, gaps := bluenoise.Faults(theirs, r, unitSquare)
	b.Compare(harness.Comparison{
		What: "filling a square with 10,000 points", Peer: "scipy PoissonDisk", Target: 200,
		Ours: harness.Rate(ours, "points/s"), Theirs: harness.Rate(float64(len(theirs)/2)/scipy.Seconds("seconds").Seconds(), "points/s"),
		Answers: harness.Answers(fmt.Sprintf("peer stops at %d points, and leaves gaps with %d corners", len(theirs)/2, gaps)),
	})
	coords, r, _ := scatter(b, 100_000, 1)
	judge(b, coords, r, 4000)
	b.AtMost("power at a fifth of 1/R", harness.Count(bluenoise.Power(coords, 0.2/r, 100), "x"), 0.1, "white noise has 1")
	b.AtLeast("power at 1/R", harness.Rate(bluenoise.Power(coords, 1/r, 100), "x"), 1.5, "")
	b.Record("power at 8/R", harness.Count(bluenoise.Power(coords, 8/r, 100), "x"), "")
}

func sampleLarge(b *harness.B) {
	_, _, small := scatter(b, 100_000, 5)
	coords, r, large := scatter(b, 10_000_000, 1)
	b.Compare(harness.Comparison{
		What: "ten million points", Peer: "itself on 100,000", Itself: true, Target: 0.25,
		Ours: harness.Rate(large, "points/s"), Theirs: harness.Rate(small, "points/s"),
	})
	judge(b, coords, r, 400)
}
