package poisson

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/internal/bluenoise"
)

func sample(t *testing.T, r float64, o Options) []float64 {
	t.Helper()
	points, err := Sample(t.Context(), r, o)
	if err != nil {
		t.Fatal(err)
	}
	return points.Coords
}

func TestApartAndMaximal(t *testing.T) {
	for i, size := range [][2]float64{{1, 1}, {40, 30}, {0.1, 0.1}, {1.5, 2.2}, {2.2, 2.9}, {300, 1e-9}, {0.8, 200}} {
		for seed := range uint64(10) {
			coords := sample(t, 1, Options{size, seed})
			if tooClose, gaps := bluenoise.Faults(coords, 1, size); tooClose > 0 || gaps > 0 {
				t.Errorf("%v, seed %d: %d pairs are too close, and %d gaps are left", size, seed, tooClose, gaps)
			}
			if _, gaps := bluenoise.Faults(coords[2:], 1, size); gaps == 0 {
				t.Errorf("size %d: the check misses the gap that a point leaves", i)
			}
		}
	}
}

func TestDensityAndSpectrum(t *testing.T) {
	const r = 0.005
	coords := sample(t, r, Options{})
	if density := bluenoise.Density(coords, r); math.Abs(density-bluenoise.Jammed) > 0.003 {
		t.Errorf("the density is %v", density)
	}
	low, peak, high := bluenoise.Power(coords, 0.2/r, 40), bluenoise.Power(coords, 1/r, 40), bluenoise.Power(coords, 6.3/r, 40)
	if low > 0.12 || peak < 1.5 || high < 0.5 || high > 1.6 {
		t.Errorf("the power is %v, %v and %v at low, peak and high frequencies", low, peak, high)
	}
}

// Late in the game, when little room is left, a point must lie as plain darts would.
func TestMatchesPlainDartThrowing(t *testing.T) {
	const trials, r, nth = 4000, 0.2, 16
	random := rand.New(rand.NewPCG(1, 1))
	clearance := func(coords []float64, x, y float64) float64 {
		least := math.Inf(1)
		for i := 0; i < len(coords); i += 2 {
			least = min(least, squared(x-coords[i], y-coords[i+1]))
		}
		return math.Sqrt(least)
	}
	var sums, squares [2]float64
	for seed := range uint64(trials) {
		var plain []float64
		for tries := 0; len(plain) < 2*nth && tries < 1e5; tries++ {
			if x, y := random.Float64(), random.Float64(); clearance(plain, x, y) >= r {
				plain = append(plain, x, y)
			}
		}
		measure := func(coords []float64) [2]float64 {
			last := min(len(coords), 2*nth) - 2
			x, y := coords[last], coords[last+1]
			return [2]float64{clearance(coords[:last], x, y), squared(x-0.5, y-0.5)}
		}
		got, want := measure(sample(t, r, Options{Seed: seed})), measure(plain)
		for i := range sums {
			sums[i], squares[i] = sums[i]+got[i]-want[i], squares[i]+(got[i]-want[i])*(got[i]-want[i])
		}
	}
	for i, name := range []string{"clearance", "distance from the middle"} {
		if deviations := sums[i] / math.Sqrt(squares[i]); math.Abs(deviations) > 3 {
			t.Errorf("the mean %s is off by %.1f standard errors", name, deviations)
		}
	}
}

func TestSeedsAndRefusals(t *testing.T) {
	if a := sample(t, 0.1, Options{Seed: 1}); !slices.Equal(a, sample(t, 0.1, Options{Seed: 1})) || slices.Equal(a, sample(t, 0.1, Options{Seed: 2})) {
		t.Error("the seed does not decide the set")
	}
	for _, r := range []float64{0, -1, math.NaN(), math.Inf(1), 1e-9} {
		if _, err := Sample(t.Context(), r, Options{}); err == nil {
			t.Errorf("a distance of %v was accepted", r)
		}
	}
}

func ExampleSample() {
	points, _ := Sample(context.Background(), 0.1, Options{Size: [2]float64{2, 1}, Seed: 7})
	fmt.Println(points.Len())
	// Output: 155
}
