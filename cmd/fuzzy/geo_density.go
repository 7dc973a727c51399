package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/density"
	"github.com/fuzzy/fuzzy/internal/rows"
)

type geoDensityOptions struct {
	pointFlags
	queries              string
	bandwidth, tolerance float64
	log                  bool
}

func newGeoDensityCommand() *cobra.Command {
	var o geoDensityOptions
	cmd := &cobra.Command{
		Use:   "density POINTS --bandwidth H",
		Short: "Estimate how densely the points lie",
		Long: `Estimate how densely the points lie.

Each row is the Gaussian kernel density at one point, or at one of --queries: the
mean of the normal densities with standard deviation H around all the points. It
integrates to 1, and a point counts towards its own.`,
		Example: `  fuzzy geo density sightings.csv --bandwidth 0.5
  fuzzy geo density train.npy --queries test.npy --bandwidth 2 --log`,
		Args: cobra.ExactArgs(1),
	}
	f := cmd.Flags()
	f.Float64Var(&o.bandwidth, "bandwidth", 0, "the kernel's standard deviation `H`, in the points' units")
	f.StringVar(&o.queries, "queries", "", "estimate at the points in `FILE`")
	f.Float64Var(&o.tolerance, "error", density.DefaultError, "the greatest relative error `E` of each density")
	f.BoolVar(&o.log, "log", false, "print natural logarithms, which neither underflow nor overflow")
	o.add(cmd)
	return withJob(cmd, o.run)
}

func (o *geoDensityOptions) run(j *job, args []string) error {
	switch {
	case !(o.bandwidth > 0):
		return errors.New("give a --bandwidth above 0, in the points' units")
	case !(o.tolerance >= density.LeastError && o.tolerance < 1):
		return fmt.Errorf("--error must be from %v to below 1", density.LeastError)
	}
	points, queries, err := o.readBoth(j, args[0], o.queries)
	if err != nil {
		return err
	}
	if j.columns(o.column()); queries.Len() == 0 {
		return nil
	}
	estimator, err := density.New(j.ctx, pointsOf[float64](points), o.bandwidth, density.Options{Error: o.tolerance, Queries: queries.Len(), Threads: j.threads})
	if err != nil {
		return points.blame(err)
	}
	// Queries go in steps, to show progress.
	all, out, bar := pointsOf[float64](queries), j.newRows(), j.progress("queries", queries.Len())
	for done, step := 0, max(1<<12, all.Len()/32); done < all.Len(); done += step {
		logs, err := density.LogAt(j.ctx, estimator, all.Slice(done, min(done+step, all.Len())))
		if err == nil {
			err = o.print(out, logs)
		}
		if bad, ok := errors.AsType[*euclid.RowError](err); ok {
			bad.Index += done
		}
		if err != nil {
			return queries.blame(err)
		}
		if err := j.writeRows(out); err != nil {
			return err
		}
		bar.add(len(logs))
	}
	return nil
}

func (o *geoDensityOptions) column() string {
	if o.log {
		return "log_density"
	}
	return "density"
}

func (o *geoDensityOptions) print(out *rows.Buffer, logs []float64) error {
	for i, value := range logs {
		if !o.log {
			value = math.Exp(value)
		}
		if math.IsInf(value, 1) {
			return &euclid.RowError{Index: i, Err: errors.New("the density is too great to represent; use --log")}
		}
		out.Float(value)
		out.End()
	}
	return nil
}
