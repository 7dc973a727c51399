package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/fmm"
	"github.com/fuzzy/fuzzy/internal/rows"
)

type geoNbodyOptions struct {
	pointFlags
	fmm.Options
}

func newGeoNbodyCommand() *cobra.Command {
	var o geoNbodyOptions
	cmd := &cobra.Command{
		Use:   "nbody BODIES",
		Short: "Find the gravity that each body feels from all others",
		Long: `Find the gravity that each body feels from all others.

A body is a row of x, y, z and a mass, which may be a negative charge. Each row
printed is its potential (the sum of -m/r) and its acceleration ax, ay, az, with
G = 1. Bodies at the same place do not act on each other.

--error bounds the relative L2 error of the accelerations: the norm of all their
errors over the norm of them all. --error 0 sums over every pair.`,
		Example: `  fuzzy geo nbody stars.csv --error 1e-4 -o forces.csv
  fuzzy geo nbody galaxy.npy --softening 0.01`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().Float64Var(&o.Error, "error", fmm.DefaultError, "allow a relative error of `E`")
	cmd.Flags().Float64Var(&o.Softening, "softening", 0, "soften the force within the distance `H`; beyond it, it is Newton's")
	o.add(cmd)
	return withJob(cmd, o.run)
}

func (o *geoNbodyOptions) run(j *job, args []string) error {
	file, err := o.readAs(j, args[0], (*corpora.Input).Bodies)
	if err != nil {
		return err
	}
	bodies := pointsOf[float64](file)
	positions, masses := euclid.Points[float64]{Dims: 3, Coords: bodies.Coords[:0]}, make([]float64, bodies.Len())
	for i := range masses {
		masses[i] = bodies.At(i)[3]
		positions.Coords = append(positions.Coords, bodies.At(i)[:3]...)
	}
	solve := fmm.Solve
	if o.Threads = j.threads; o.Error == 0 {
		solve = fmm.Direct
	}
	field, err := solve(j.ctx, positions, masses, o.Options)
	if err != nil {
		return file.blame(err)
	}
	j.stat("order", field.Order)
	j.stat("estimated error", fmt.Sprintf("%.1e", field.Error))
	j.columns("potential", "ax", "ay", "az")
	return j.eachRow(len(masses), func(i int, b *rows.Buffer) {
		b.Float(field.Potentials[i])
		for _, a := range field.Accelerations.At(i) {
			b.Float(a)
		}
	})
}
