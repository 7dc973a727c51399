// Package scenes measures forces, rays, partitions and sampling beside their peers.
package scenes

import (
	"github.com/fuzzy/fuzzy/bench/geometry"
	"github.com/fuzzy/fuzzy/bench/harness"
)

// Suite returns the benchmarks of bodies, meshes, segments and samples.
func Suite() harness.Suite {
	return harness.Suite{
		Name: "scenes",
		About: "Library calls on data in memory. Bodies and segments are generated, and errors are relative L2 errors of the accelerations against " +
			"a direct sum. The mesh is the Stanford bunny from glmark2, with its vertices and the rays rounded to float32 for both sides.",
		Needs: harness.Needs{Apt: []string{"libembree-dev", "glmark2-data", "libboost-dev"}, Conda: geometry.Suite().Needs.Conda},
		Cases: []harness.Case{
			{Name: "nbody-plummer", Run: plummer},
			{Name: "nbody-errors", Run: errorsAsRequested},
			{Name: "nbody-million", Run: millionBodies},
			{Name: "bunny", Run: bunny},
			{Name: "bsp", Run: partitions},
			{Name: "sample", Run: sample},
			{Name: "sample-large", Run: sampleLarge},
		},
	}
}
