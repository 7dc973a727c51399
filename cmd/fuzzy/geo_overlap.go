package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/search"
)

type geoOverlapOptions struct{ pointFlags }

func newGeoOverlapCommand() *cobra.Command {
	var o geoOverlapOptions
	cmd := &cobra.Command{
		Use:   "overlap A [B]",
		Short: "Find the boxes that meet or touch",
		Long: `Find the boxes that meet or touch.

A box is a row of numbers: its least corner, then its greatest, as in xmin, ymin,
xmax, ymax. Each row printed is a row in A and a row in B, in that order. With one
file, each pair is given once, the earlier row first.`,
		Example: `  fuzzy geo overlap parcels.csv floods.csv
  fuzzy geo overlap detections.csv --columns left,top,right,bottom`,
		Args: cobra.RangeArgs(1, 2),
	}
	o.add(cmd)
	return withJob(cmd, o.run)
}

func (o *geoOverlapOptions) run(j *job, args []string) error {
	o.Boxes = true
	a, b, err := o.readBoth(j, args[0], append(args, "")[1])
	if err != nil {
		return err
	}
	if err := cmp.Or(checkCorners(a), checkCorners(b)); err != nil {
		return err
	}
	if a.isSingle() && b.isSingle() {
		return findOverlaps[float32](j, a, b)
	}
	return findOverlaps[float64](j, a, b)
}

// checkCorners refuses columns whose names show that they are not a least corner
// and then a greatest. Sizes are not converted, as some formats give them with a
// corner and others with the centre.
func checkCorners(p pointFile) error {
	for at, name := range p.Names {
		switch lower := strings.ToLower(name); {
		case slices.Contains([]string{"width", "height", "h"}, lower): // w may be west
			return fmt.Errorf("%s: the column %q is a size, but a box is two corners, such as xmin, ymin, xmax, ymax", p.name, name)
		case slices.Contains([]string{"right", "east", "north"}, lower) && at < p.Dims/2:
			return fmt.Errorf("%s: the column %q stands in the least corner; --columns gives the order, least corner first", p.name, name)
		}
	}
	return nil
}

func boxesOf[F euclid.Float](p pointFile) (euclid.Boxes[F], error) {
	boxes := euclid.Boxes[F]{Dims: p.Dims / 2, Coords: pointsOf[F](p).Coords}
	if p.Dims%2 != 0 && p.Len() > 0 {
		return boxes, fmt.Errorf("%s: a row has %d numbers, but a box is two corners with as many each", p.name, p.Dims)
	}
	return boxes, p.blame(boxes.Validate())
}

func findOverlaps[F euclid.Float](j *job, fileA, fileB pointFile) error {
	a, err := boxesOf[F](fileA)
	if err != nil {
		return err
	}
	b, err := boxesOf[F](fileB)
	if err != nil {
		return err
	}
	j.columns("row_a", "row_b")
	out, bar, reached, pairs := j.newRows(), j.progress("boxes", a.Len()), 0, 0
	emit := func(a, b int) error {
		bar.add(a - reached)
		reached, pairs = a, pairs+1
		out.Int(a + 1)
		out.Int(b + 1)
		out.End()
		return j.writeRows(out)
	}
	if options := (search.Options{Threads: j.threads}); fileA.Points == fileB.Points {
		err = geo.OverlapEachOther(j.ctx, a, options, emit)
	} else {
		err = geo.Overlap(j.ctx, a, b, options, emit)
	}
	j.stat("pairs", pairs)
	return err
}
