package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/euclid/poisson"
	"github.com/fuzzy/fuzzy/internal/rows"
)

type geoSampleOptions struct {
	distance float64
	size     string
	seed     int64
}

func newGeoSampleCommand() *cobra.Command {
	var o geoSampleOptions
	cmd := &cobra.Command{
		Use:   "sample -d R",
		Short: "Scatter points at random, none closer than a distance",
		Long: `Scatter points at random, none closer than a distance.

Each row is the x and y of a point in a rectangle that starts at 0, 0. There is no
room for another, and the set is distributed just as if darts had been thrown
until none fitted: a maximal Poisson-disk set, or blue noise. Expect about
0.7 * area / R^2 points. The same seed gives the same rows.`,
		Example: `  fuzzy geo sample -d 0.01
  fuzzy geo sample -d 5 --size 1920,1080 --seed 7 -o trees.csv`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().Float64VarP(&o.distance, "distance", "d", 0, "keep points at least `R` apart")
	cmd.Flags().StringVar(&o.size, "size", "1,1", "fill a rectangle of this `WIDTH,HEIGHT`")
	cmd.Flags().Int64Var(&o.seed, "seed", 0, "pick the set numbered `N`")
	return withJob(cmd, o.run)
}

// parseSize reads --size, as in 4,3 or 4x3.
func parseSize(text string) (size [2]float64, err error) {
	width, height, _ := strings.Cut(strings.Replace(strings.ToLower(text), "x", ",", 1), ",")
	for i, side := range []string{width, height} {
		if size[i], err = strconv.ParseFloat(strings.TrimSpace(side), 64); err != nil || !(size[i] > 0) {
			return size, fmt.Errorf("--size is %q; give a width and a height above 0, as in 800,600", text)
		}
	}
	return size, nil
}

func (o *geoSampleOptions) run(j *job, _ []string) error {
	if !j.given("distance") {
		return errors.New("say how far apart the points must be, with -d")
	}
	size, err := parseSize(o.size)
	if err != nil {
		return err
	}
	points, err := poisson.Sample(j.ctx, o.distance, poisson.Options{Size: size, Seed: uint64(o.seed)})
	if err != nil {
		return err
	}
	j.stat("points", points.Len())
	j.columns("x", "y")
	return j.eachRow(points.Len(), func(i int, b *rows.Buffer) {
		b.Float(points.Coords[2*i])
		b.Float(points.Coords[2*i+1])
	})
}
