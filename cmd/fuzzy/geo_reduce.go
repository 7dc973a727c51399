package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/search"
)

type geoReduceOptions struct {
	pointFlags
	dims int
}

func newGeoReduceCommand() *cobra.Command {
	var o geoReduceOptions
	cmd := &cobra.Command{
		Use:   "reduce POINTS --dims K",
		Short: "Put the points on their first principal components",
		Long: `Put the points on their first principal components.

Each row is one point's K new coordinates, measured from the mean along the
directions in which the points vary most. They are not rescaled, so no distance
grows. --stats reports the share of the variance that they keep.`,
		Example: `  fuzzy geo reduce embeddings.npy --dims 2 -o map.csv`,
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().IntVar(&o.dims, "dims", 0, "keep `K` components")
	o.add(cmd)
	return withJob(cmd, o.run)
}

func (o *geoReduceOptions) run(j *job, args []string) error {
	if o.dims < 1 {
		return errors.New("say how many components to keep, with --dims of at least 1")
	}
	points, err := o.read(j, args[0])
	switch {
	case err != nil || points.Len() == 0:
		return err
	case o.dims > points.Dims:
		return fmt.Errorf("--dims is %d, but %s has only %d coordinates in a row", o.dims, points.name, points.Dims)
	case points.isSingle():
		return printReduced(j, pointsOf[float32](points), o.dims)
	}
	return printReduced(j, pointsOf[float64](points), o.dims)
}

func printReduced[F euclid.Float](j *job, points euclid.Points[F], dims int) error {
	reduced, model, err := geo.Reduce(j.ctx, points, dims, search.Options{Threads: j.threads})
	if err != nil {
		return err
	}
	names, kept := make([]string, dims), 0.0
	for i, variance := range model.Variances {
		names[i], kept = fmt.Sprint("pc", i+1), kept+variance
	}
	if share := kept / model.TotalVariance; share >= 0 {
		j.stat("variance kept", fmt.Sprintf("%.4f", share))
	}
	j.columns(names...)
	return j.eachRow(reduced.Len(), func(i int, b *rows.Buffer) {
		for _, x := range reduced.At(i) {
			b.Float(x)
		}
	})
}
