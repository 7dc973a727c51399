package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
)

func newGeoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "geo",
		Short: "Search, measure and draw points, boxes and meshes",
		Long: `Search, measure and draw points, boxes and meshes.

POINTS are rows of numbers in a table or plain text, with or without a header, or
an .npy, .fvecs or .ply file. All columns but labels are coordinates, unless
--columns names some. Numbers are printed so that they read back exactly.`,
		Example: `  fuzzy geo near points.csv -n 5
  fuzzy geo near shops.csv --queries homes.csv --metric haversine -d 2`,
	}
	cmd.AddCommand(
		newGeoNearCommand(),
		newGeoOverlapCommand(),
		newGeoDensityCommand(),
		newGeoReduceCommand(),
		newGeoNbodyCommand(),
		newGeoCastCommand(),
		newGeoCollideCommand(),
		newGeoRenderCommand(),
		newGeoSampleCommand(),
		newGeoDrawCommand(),
	)
	return cmd
}

// pointFlags choose the coordinates of a table.
type pointFlags struct{ corpora.PointOptions }

func (f *pointFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.Columns, "columns", nil, "take the coordinates from the columns with these `NAMES`")
}

// A pointFile is the points of an input, and its name.
type pointFile struct {
	*corpora.Points
	name string
}

func (f *pointFlags) read(j *job, path string) (pointFile, error) {
	in, err := j.open(path)
	if err != nil {
		return pointFile{}, err
	}
	points, err := in.Points(f.PointOptions)
	if err != nil {
		return pointFile{}, err
	}
	for _, name := range points.Skipped {
		j.note("%s: the column %q is taken for labels; --columns names the coordinates", in.Name, name)
	}
	return pointFile{points, in.Name}, nil
}

// readBoth reads two inputs with the same coordinates. With no second path, the
// first input is both.
func (f *pointFlags) readBoth(j *job, firstPath, secondPath string) (first, second pointFile, err error) {
	if first, err = f.read(j, firstPath); err != nil || secondPath == "" {
		return first, first, err
	}
	if second, err = f.read(j, secondPath); err != nil {
		return first, second, err
	}
	if first.Len() > 0 && second.Len() > 0 && first.Dims != second.Dims {
		return first, second, fmt.Errorf("%s has %d coordinates in a row, but %s has %d", second.name, second.Dims, first.name, first.Dims)
	}
	second.Reorder(first.Names)
	return first, second, nil
}

// isSingle reports whether float32 holds the points exactly.
func (p pointFile) isSingle() bool { return len(p.Float64) == 0 }

// blame adds the file's name to an error about one of its rows.
func (p pointFile) blame(err error) error {
	if _, ok := errors.AsType[*euclid.RowError](err); ok {
		return fmt.Errorf("%s: %w", p.name, err)
	}
	return err
}

func pointsOf[F euclid.Float](p pointFile) euclid.Points[F] {
	if p.isSingle() {
		return euclid.Convert[F](euclid.Points[float32]{Dims: p.Dims, Coords: p.Float32})
	}
	return euclid.Convert[F](euclid.Points[float64]{Dims: p.Dims, Coords: p.Float64})
}

// readAs reads rows of a certain shape, such as bodies or rays.
func (f *pointFlags) readAs(j *job, path string, read func(*corpora.Input, []string) (*corpora.Points, error)) (pointFile, error) {
	in, err := j.open(path)
	if err != nil {
		return pointFile{}, err
	}
	points, err := read(in, f.Columns)
	return pointFile{points, in.Name}, err
}

// eachRow prints n rows, whose fields row adds to the buffer.
func (j *job) eachRow(n int, row func(i int, b *rows.Buffer)) error {
	return j.parallelRows(n, func(run *parallel.Run, b *rows.Buffer) error {
		for i := range run.All {
			row(i, b)
			b.End()
		}
		return nil
	})
}
