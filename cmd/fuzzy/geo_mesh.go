package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid/bvh"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/search"
)

const meshHelp = `

A MESH is an OBJ, OFF, PLY or STL file. Its triangles count from 1 in the order of
the file, where a polygon of n corners makes n - 2 of them.`

func (j *job) mesh(path string) (mesh bvh.Mesh, name string, err error) {
	in, err := j.open(path)
	if err != nil {
		return mesh, "", err
	}
	read, err := in.Mesh()
	if err != nil {
		return mesh, "", err
	}
	return bvh.Mesh(*read), in.Name, nil
}

// builderFlag chooses how the tree of a mesh is built.
type builderFlag struct{ builder string }

func (f *builderFlag) addBuilder(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.builder, "builder", "top-down", "build the tree in this `WAY`: top-down or bottom-up; the rows are the same")
}

func (f *builderFlag) tree(j *job, path string) (*bvh.Tree, error) {
	builder, ok := map[string]bvh.Builder{"top-down": bvh.TopDown, "bottom-up": bvh.BottomUp}[f.builder]
	if !ok {
		return nil, fmt.Errorf("--builder is %q; use top-down or bottom-up", f.builder)
	}
	mesh, name, err := j.mesh(path)
	if err != nil {
		return nil, err
	}
	tree, err := bvh.Build(j.ctx, mesh, bvh.Options{Builder: builder, Threads: j.threads})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	j.stat("triangles", tree.Len())
	j.stat("tree cost", fmt.Sprintf("%.2f", tree.Cost()))
	return tree, nil
}

type geoCastOptions struct {
	pointFlags
	builderFlag
	rays string
}

func newGeoCastCommand() *cobra.Command {
	var o geoCastOptions
	cmd := &cobra.Command{
		Use:   "cast MESH --rays FILE",
		Short: "Find where rays first hit a mesh",
		Long: `Find where rays first hit a mesh.

A ray is a row of six numbers: an origin and a direction. For each that hits, a
row gives the ray's row, the triangle, and the least t >= 0 along origin +
t*direction. Both faces count, and no ray slips through a shared edge or corner.` + meshHelp,
		Example: `  fuzzy geo cast bunny.obj --rays rays.csv
  echo 0 0 5 0 0 -1 | fuzzy geo cast part.stl --rays -`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&o.rays, "rays", "", "read the rays from `FILE`")
	o.add(cmd)
	o.addBuilder(cmd)
	return withJob(cmd, o.run)
}

func (o *geoCastOptions) run(j *job, args []string) error {
	if o.rays == "" {
		return errors.New("name the file of rays with --rays")
	}
	tree, err := o.tree(j, args[0])
	if err != nil {
		return err
	}
	file, err := o.readAs(j, o.rays, (*corpora.Input).Rays)
	if err != nil {
		return err
	}
	rays := pointsOf[float64](file)
	for i := range rays.Len() {
		if bvh.Vector(rays.At(i)[3:]) == (bvh.Vector{}) {
			return fmt.Errorf("%s: row %d: the ray's direction is 0, 0, 0", file.name, i+1)
		}
	}
	j.columns("ray", "triangle", "t")
	j.progress("rays", rays.Len())
	return j.parallelRows(rays.Len(), func(run *parallel.Run, b *rows.Buffer) error {
		for i := range run.All {
			if hit, ok := tree.Cast(bvh.Ray{Origin: bvh.Vector(rays.At(i)), Direction: bvh.Vector(rays.At(i)[3:])}, math.Inf(1)); ok {
				b.Int(i + 1)
				b.Int(hit.Triangle + 1)
				b.Float(hit.Distance)
				b.End()
			}
		}
		return nil
	})
}

type geoCollideOptions struct{ builderFlag }

func newGeoCollideCommand() *cobra.Command {
	var o geoCollideOptions
	cmd := &cobra.Command{
		Use:   "collide MESH MESH",
		Short: "Find the triangles of two meshes that meet",
		Long: `Find the triangles of two meshes that meet.

Each row is a triangle of the first mesh and one of the second, in that order.
The test is exact, and touching counts. A mesh that lies wholly inside the other
does not meet it.` + meshHelp,
		Example: `  fuzzy geo collide gear.stl housing.stl`,
		Args:    cobra.ExactArgs(2),
	}
	o.addBuilder(cmd)
	return withJob(cmd, o.run)
}

func (o *geoCollideOptions) run(j *job, args []string) error {
	a, err := o.tree(j, args[0])
	if err != nil {
		return err
	}
	b, err := o.tree(j, args[1])
	if err != nil {
		return err
	}
	pairs, err := bvh.Collide(j.ctx, a, b, search.Options{Threads: j.threads})
	if err != nil {
		return err
	}
	j.stat("pairs", len(pairs))
	j.columns("triangle_a", "triangle_b")
	return j.eachRow(len(pairs), func(i int, b *rows.Buffer) {
		b.Int(pairs[i].A + 1)
		b.Int(pairs[i].B + 1)
	})
}
