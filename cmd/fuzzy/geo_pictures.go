package main

import (
	"fmt"
	"image/png"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/internal/output"
)

// checkPicturePath refuses a terminal, and a name that promises another format.
func (j *job) checkPicturePath(suffix string) error {
	switch named := output.Suffix(j.outputPath); {
	case j.outputPath == "" && isTerminal(os.Stdout):
		return fmt.Errorf("name a file for the picture, with -o FILE%s", suffix)
	case named != "" && named != suffix:
		return fmt.Errorf("cannot write %s: the picture is a %s file", j.outputPath, suffix)
	}
	return nil
}

type geoRenderOptions struct {
	geo.RenderOptions
	size, up string
}

func newGeoRenderCommand() *cobra.Command {
	var o geoRenderOptions
	cmd := &cobra.Command{
		Use:   "render MESH -o FILE.png",
		Short: "Ray-trace a picture of a mesh",
		Long: `Ray-trace a picture of a mesh.

The mesh stands on a floor, with soft shadows from the sun and the sky, and the
camera takes in all of it. A MESH is an OBJ, OFF, PLY or STL file.`,
		Example: `  fuzzy geo render bunny.obj --samples 4 -o bunny.png
  fuzzy geo render part.stl --up z --turn 120 --size 320,240 -o part.png`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&o.size, "size", "800,600", "make the picture `WIDTH,HEIGHT` pixels")
	cmd.Flags().Float64Var(&o.Turn, "turn", 25, "move the camera `DEGREES` around the mesh, to the right")
	cmd.Flags().Float64Var(&o.Tilt, "tilt", 20, "raise the camera by `DEGREES`")
	cmd.Flags().StringVar(&o.up, "up", "y", "stand the mesh along this `AXIS`: y or z")
	cmd.Flags().IntVar(&o.Samples, "samples", 16, "trace `N` rays from the camera for each pixel")
	return withFormats(cmd, o.run)
}

func (o *geoRenderOptions) run(j *job, args []string) error {
	size, err := parseSize(o.size)
	if err != nil {
		return err
	}
	if o.Width, o.Height = int(min(size[0], math.MaxInt32)), int(min(size[1], math.MaxInt32)); size != [2]float64{float64(o.Width), float64(o.Height)} {
		return fmt.Errorf("--size is %q; give whole numbers of pixels", o.size)
	}
	if o.ZUp, o.Threads = strings.EqualFold(o.up, "z"), j.threads; !o.ZUp && !strings.EqualFold(o.up, "y") {
		return fmt.Errorf("--up is %q; use y or z", o.up)
	}
	if err := j.checkPicturePath(".png"); err != nil {
		return err
	}
	mesh, _, err := j.mesh(args[0])
	if err != nil {
		return err
	}
	picture, err := geo.Render(j.ctx, mesh, o.RenderOptions)
	if err != nil {
		return err
	}
	return png.Encode(j.out, picture)
}

type geoDrawOptions struct {
	pointFlags
	geo.DrawOptions
}

func newGeoDrawCommand() *cobra.Command {
	var o geoDrawOptions
	cmd := &cobra.Command{
		Use:   "draw INPUT -o FILE.svg",
		Short: "Draw how a structure divides points or segments in the plane",
		Long: `Draw how a structure divides points or segments in the plane.

A row is a point (x, y) or a segment (x1, y1, x2, y2). The R-tree takes a segment
as the box with those corners, and a structure of points takes its two ends. The
BSP, given points, joins each to its nearest neighbour. Colours tell the levels
apart, and regions too small to see are left out.`,
		Example: `  fuzzy geo draw towns.csv --index orthtree -o towns.svg
  fuzzy geo sample -d 0.05 | fuzzy geo draw - --index vp --levels 4 -o vp.svg`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&o.Index, "index", "kd", "draw the structure called `NAME`: "+oneOf(geo.DrawNames()))
	cmd.Flags().IntVar(&o.Levels, "levels", 0, "show `N` levels below the root (default: all)")
	cmd.Flags().IntVar(&o.LeafSize, "leaf-size", 0, "put up to `N` points in a leaf, except in bsp, rtree and bvh (default 4; wspd 1)")
	o.add(cmd)
	return withFormats(cmd, o.run)
}

func (o *geoDrawOptions) run(j *job, args []string) error {
	if err := j.checkPicturePath(".svg"); err != nil {
		return err
	}
	file, err := o.readAs(j, args[0], (*corpora.Input).Plane)
	if err != nil {
		return err
	}
	return file.blame(geo.Draw(j.ctx, j.out, pointsOf[float64](file), o.DrawOptions))
}
