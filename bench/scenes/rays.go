package scenes

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid/bvh"
	"github.com/fuzzy/fuzzy/search"
)

//go:embed peers/embree.cpp
var embreeSource string

// single appends vectors as float32, and rounds them so.
func single(dst []float32, vectors ...*bvh.Vector) []float32 {
	for _, v := range vectors {
		for axis, x := range v {
			v[axis], dst = float64(float32(x)), append(dst, float32(x))
		}
	}
	return dst
}

func readBunny(b *harness.B) bvh.Mesh {
	in, err := corpora.Open(b.PackageFile("glmark2-data", "bunny.obj"), corpora.Options{})
	b.Check(err)
	defer in.Close()
	mesh, err := in.Mesh()
	b.Check(err)
	return bvh.Mesh(*mesh)
}

func towards(from, to bvh.Vector) bvh.Ray {
	return bvh.Ray{Origin: from, Direction: bvh.Vector{to[0] - from[0], to[1] - from[1], to[2] - from[2]}}
}

// raySets returns rays from all round into the mesh's box, rays between points in
// that box, and rays from inside the mesh at each vertex and each edge's middle.
func raySets(mesh bvh.Mesh, low, high bvh.Vector) (sets [3][]bvh.Ray) {
	random := rand.New(rand.NewPCG(1, 1))
	within := func(scale float64) (v bvh.Vector) {
		for axis := range v {
			v[axis] = (low[axis]+high[axis])/2 + scale*(random.Float64()-0.5)*(high[axis]-low[axis])
		}
		return v
	}
	for range 200_000 {
		sets[0], sets[1] = append(sets[0], towards(within(4), within(1))), append(sets[1], towards(within(1), within(1)))
	}
	inside := within(0)
	inside[1] -= (high[1] - low[1]) / 6
	for _, v := range mesh.Vertices {
		sets[2] = append(sets[2], towards(inside, v))
	}
	for _, triangle := range mesh.Triangles {
		for i, corner := range triangle {
			if next := triangle[(i+1)%3]; corner < next {
				p, q := mesh.Vertices[corner], mesh.Vertices[next]
				sets[2] = append(sets[2], towards(inside, bvh.Vector{(p[0] + q[0]) / 2, (p[1] + q[1]) / 2, (p[2] + q[2]) / 2}))
			}
		}
	}
	return sets
}

func cast(tree *bvh.Tree, rays []bvh.Ray, found []float64) (misses int) {
	for i, ray := range rays {
		hit, ok := tree.Cast(ray, math.Inf(1))
		if found[i] = hit.Distance; !ok {
			found[i], misses = math.Inf(1), misses+1
		}
	}
	return misses
}

func bunny(b *harness.B) {
	mesh, vertices := readBunny(b), []float32(nil)
	for i := range mesh.Vertices {
		vertices = single(vertices, &mesh.Vertices[i])
	}
	build := func(builder bvh.Builder, runs int) (tree *bvh.Tree, took harness.Quantity) {
		var err error
		took = harness.Time(b.BestFunc(runs, func() { tree, err = bvh.Build(context.Background(), mesh, bvh.Options{Builder: builder, Threads: 1}) }), 1)
		b.Check(err)
		return tree, took
	}
	tree, building := build(bvh.TopDown, 10)
	merged, merging := build(bvh.BottomUp, 2)
	low, high := tree.Bounds()
	sets := raySets(mesh, low, high)
	leaks := cast(tree, sets[2], make([]float64, len(sets[2]))) // aimed in float64

	args := []string{harness.Save(b, "vertices", vertices), harness.Save(b, "triangles", mesh.Triangles)}
	for i, rays := range sets {
		var values []float32
		for k := range rays {
			values = single(values, &rays[k].Origin, &rays[k].Direction)
		}
		args = append(args, harness.Save(b, fmt.Sprint("rays", i), values))
	}
	embree := b.Run(harness.Command(append([]string{b.CompileCpp("embree", embreeSource, "-lembree3")}, args...)...))
	for i, what := range []string{"a ray from all round", "a ray from within the box"} {
		found, differ := make([]float64, len(sets[i])), 0
		took := b.BestFunc(10, func() { cast(tree, sets[i], found) })
		for k, t := range harness.Load[float32](b, args[2+i]+".t") {
			if float64(t) != found[k] && !(math.Abs(float64(t)-found[k]) < 1e-3) {
				differ++
			}
		}
		b.Compare(harness.Comparison{
			What: what, Peer: "Embree, robust", Target: 0.7,
			Ours: harness.Time(took, len(found)), Theirs: harness.Time(embree.Seconds(fmt.Sprint("rays", i)), len(found)),
			Answers: harness.Agree(differ <= len(found)/20_000), Note: fmt.Sprintf("%d of %d differ, as Embree works in float32", differ, len(found)),
		})
	}
	theirLeaks := 0
	for _, t := range harness.Load[float32](b, args[4]+".t") {
		if t > math.MaxFloat32 {
			theirLeaks++
		}
	}
	leaks += cast(tree, sets[2], make([]float64, len(sets[2])))
	b.AtMost("leaks at vertices and edges", harness.Count(float64(leaks), "rays"), 0, fmt.Sprintf("of %d from inside; Embree leaks %d", len(sets[2]), theirLeaks))
	b.Compare(harness.Comparison{What: "building top down", Peer: "Embree, robust", Target: 0.5, Ours: building, Theirs: harness.Time(embree.Seconds("build"), 1)})
	b.Record("building bottom up", merging, "")
	b.Record("tree cost, top down", harness.Count(tree.Cost(), "boxes"), "nodes and leaves that a random line crosses")
	b.Record("tree cost, bottom up", harness.Count(merged.Cost(), "boxes"), "")
	moveAndCollide(b, mesh, tree, merged)
}

func moveAndCollide(b *harness.B, mesh bvh.Mesh, still, moving *bvh.Tree) {
	low, high := still.Bounds()
	for i := range mesh.Vertices {
		mesh.Vertices[i][0] += (high[0] - low[0]) / 10
	}
	b.Record("refitting", harness.Time(b.BestFunc(5, func() { b.Check(moving.Refit(mesh.Vertices)) }), 1), "")
	var pairs []bvh.Pair
	var err error
	took := b.BestFunc(5, func() { pairs, err = bvh.Collide(context.Background(), still, moving, search.Options{Threads: 1}) })
	b.Check(err)
	b.Record("colliding with a shifted copy", harness.Time(took, 1), fmt.Sprint(len(pairs), " pairs"))
}
