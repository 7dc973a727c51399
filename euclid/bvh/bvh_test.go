package bvh

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/search"
)

var never = math.Inf(1)

func build(t *testing.T, m Mesh, builder Builder) *Tree {
	t.Helper()
	tree, err := Build(t.Context(), m, Options{Builder: builder})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func meshOf(corners ...Vector) Mesh {
	m := Mesh{Vertices: corners}
	for i := int32(0); int(i) < len(corners); i += 3 {
		m.Triangles = append(m.Triangles, [3]int32{i, i + 1, i + 2})
	}
	return m
}

func around(random *rand.Rand, centre Vector, size float64) Vector {
	for axis := range centre {
		centre[axis] += size * random.NormFloat64()
	}
	return centre
}

func soup(random *rand.Rand, n int, centre Vector, size float64) Mesh {
	var corners []Vector
	for range n {
		at, side := around(random, centre, size), size*random.ExpFloat64()/4
		corners = append(corners, at, around(random, at, side), around(random, at, side))
	}
	return meshOf(corners...)
}

func towards(from, to Vector) Ray {
	return Ray{from, Vector{to[0] - from[0], to[1] - from[1], to[2] - from[2]}}
}

// castAtEach is the test of Möller and Trumbore on every triangle.
func castAtEach(m Mesh, r Ray) (best Hit, ok bool) {
	cross := func(a, b Vector) Vector {
		return Vector{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
	}
	dot := func(a, b Vector) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
	for i, corners := range m.Triangles {
		from := func(to Vector) Vector { return towards(m.Vertices[corners[0]], to).Direction }
		e, f, s := from(m.Vertices[corners[1]]), from(m.Vertices[corners[2]]), from(r.Origin)
		p, q := cross(r.Direction, f), cross(s, e)
		u, v, t := dot(s, p)/dot(e, p), dot(r.Direction, q)/dot(e, p), dot(f, q)/dot(e, p)
		if u >= 0 && v >= 0 && u+v <= 1 && t >= 0 && (!ok || t < best.Distance) {
			best, ok = Hit{i, t}, true
		}
	}
	return best, ok
}

func TestCastMatchesEveryTriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 24 {
		n, size := []int{0, 1, 5, 33, 200, 1000}[trial%6], []float64{1, 1e-20, 1e20, 1}[trial/6]
		centre := Vector{float64(trial/18) * 5e6, 0, 0}
		m := soup(random, n, centre, size)
		tree := build(t, m, Builder(random.IntN(2)))
		for i := range 200 {
			if i == 100 {
				m = soup(random, n, centre, 2*size)
				if err := tree.Refit(m.Vertices); err != nil {
					t.Fatal(err)
				}
			}
			ray := towards(around(random, centre, size*[]float64{1, 3, 1e4}[i%3]), around(random, centre, size))
			want, hits := castAtEach(m, ray)
			got, ok := tree.Cast(ray, never)
			if ok != hits || got.Triangle != want.Triangle || math.Abs(got.Distance-want.Distance) > 1e-9*(1+want.Distance) {
				t.Fatalf("trial %d: got %v %v, want %v %v", trial, got, ok, want, hits)
			}
			if tree.Blocked(ray, got.Distance) != ok || tree.Blocked(ray, math.Nextafter(got.Distance, -1)) {
				t.Fatalf("trial %d: Blocked disagrees with %v", trial, got)
			}
		}
	}
}

// On small whole numbers the plain test is exact, and many rays just touch an edge.
func TestRaysThatTouchAnEdgeHit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	whole := func() Vector {
		return Vector{float64(random.IntN(7) - 3), float64(random.IntN(7) - 3), float64(random.IntN(7) - 3)}
	}
	for range 200 {
		m := meshOf(whole(), whole(), whole())
		tree := build(t, m, TopDown)
		for range 100 {
			ray := Ray{whole(), whole()}
			want, hits := castAtEach(m, ray)
			if got, ok := tree.Cast(ray, never); ok != hits || math.Abs(got.Distance-want.Distance) > 1e-12 {
				t.Fatalf("%v at %v: got %v %v, want %v %v", ray, m.Vertices, got, ok, want, hits)
			}
		}
	}
}

// globe returns a closed, bumpy surface around a centre.
func globe(random *rand.Rand, centre Vector) (m Mesh) {
	const rings, steps = 20, 30
	for i := range rings * steps {
		sin, cos := math.Sincos(math.Pi * float64(i/steps) / (rings - 1))
		angle, radius := 2*math.Pi*float64(i%steps)/steps, 1+random.Float64()/50
		if i/steps%(rings-1) == 0 {
			sin, radius = 0, 1
		}
		m.Vertices = append(m.Vertices, Vector{centre[0] + radius*sin*math.Cos(angle), centre[1] + radius*sin*math.Sin(angle), centre[2] + radius*cos})
		if a, b := int32(i), int32(i-i%steps+(i+1)%steps); i >= steps {
			m.Triangles = append(m.Triangles, [3]int32{a, b, a - steps}, [3]int32{b, b - steps, a - steps})
		}
	}
	return m
}

func TestNoRayLeaksFromAClosedMesh(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i, centre := range []Vector{{}, {1e6, -3e5, 7}} {
		m := globe(random, centre)
		tree := build(t, m, Builder(i))
		for _, corners := range m.Triangles {
			a, b := m.Vertices[corners[0]], m.Vertices[corners[2]]
			for _, to := range []Vector{a, {(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2}} {
				for _, from := range []Vector{centre, around(random, centre, 0.05)} {
					if hit, ok := tree.Cast(towards(from, to), never); !ok || math.Abs(hit.Distance-1) > 1e-8 {
						t.Fatalf("from %v to %v: got %v %v", from, to, hit, ok)
					}
				}
			}
		}
	}
}

func TestRaysAlongTheSidesOfABox(t *testing.T) {
	var cube Mesh
	for i := range 8 {
		cube.Vertices = append(cube.Vertices, Vector{float64(i & 1), float64(i >> 1 & 1), float64(i >> 2)})
	}
	for _, f := range [][4]int32{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		cube.Triangles = append(cube.Triangles, [3]int32{f[0], f[1], f[2]}, [3]int32{f[0], f[2], f[3]})
	}
	tree := build(t, cube, TopDown)
	for ray, want := range map[Ray]Hit{
		{Vector{0, 0.5, -1}, Vector{0, 0, 1}}:       {1, 1},
		{Vector{0.5, 0.5, -3}, Vector{0, 0, 1}}:     {0, 3},
		{Vector{1, 1, 1e12}, Vector{0, 0, -1}}:      {2, 1e12 - 1},
		{Vector{0.75, 0.5, 0}, Vector{0, 0, -1}}:    {0, 0},
		{Vector{0.5, 0.5, 0.5}, Vector{1, 1, 1}}:    {2, 0.5},
		{Vector{0.5, 0.5, 0.5}, Vector{}}:           {},
		{Vector{0.5, 0.5, never}, Vector{0, 0, -1}}: {},
		{Vector{}, Vector{1, math.NaN(), 1}}:        {},
	} {
		if got, _ := tree.Cast(ray, never); got != want {
			t.Errorf("%v: got %v, want %v", ray, got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 6))
	for range 1000 {
		ray := Ray{Vector{random.Float64(), 1, random.Float64()}, around(random, Vector{}, 1)}
		if got, ok := tree.Cast(ray, never); !ok || got.Distance != 0 {
			t.Fatalf("%v starts on a face, but got %v %v", ray, got, ok)
		}
	}
	if allocations := testing.AllocsPerRun(5, func() { tree.Cast(Ray{Direction: Vector{1, 1, 1}}, never) }); allocations > 0 {
		t.Errorf("a ray takes %v allocations", allocations)
	}
}

func TestEqualTrianglesMakeAShallowTree(t *testing.T) {
	m := meshOf(Vector{0, 0, 1}, Vector{1, 0, 1}, Vector{0, 1, 1})
	m.Triangles = slices.Repeat(m.Triangles, 20_000)
	for _, builder := range []Builder{TopDown, BottomUp} {
		tree := build(t, m, builder)
		if hit, ok := tree.Cast(Ray{Direction: Vector{0, 0, 1}}, never); !ok || hit != (Hit{0, 1}) || tree.tree.Depth > 64 {
			t.Errorf("builder %d: got %v %v, at depth %d", builder, hit, ok, tree.tree.Depth)
		}
	}
}

func TestThreadsDoNotChangeTheTree(t *testing.T) {
	m := soup(rand.New(rand.NewPCG(1, 3)), 3*sharedWork, Vector{}, 1)
	one, _ := Build(t.Context(), m, Options{Threads: 1})
	if many, _ := Build(t.Context(), m, Options{Threads: 4}); !reflect.DeepEqual(one.tree.Nodes, many.tree.Nodes) {
		t.Error("the trees differ")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, builder := range []Builder{TopDown, BottomUp} {
		if _, err := Build(ctx, m, Options{Builder: builder}); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: got %v", err)
		}
	}
}

// parted is the separating axis test, exact on small whole numbers. Products of
// the steps between corners, taken twice, include every axis that can matter.
func parted(a, b triangle) bool {
	cross := func(a, b Vector) Vector {
		return Vector{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
	}
	steps := []Vector{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	for i := range 3 {
		steps = append(steps, towards(a[i], a[(i+1)%3]).Direction, towards(b[i], b[(i+1)%3]).Direction)
	}
	parts := func(n Vector) bool {
		at := func(v Vector) float64 { return n[0]*v[0] + n[1]*v[1] + n[2]*v[2] }
		return max(at(a[0]), at(a[1]), at(a[2])) < min(at(b[0]), at(b[1]), at(b[2]))
	}
	for _, u := range steps {
		for _, v := range steps {
			if parts(cross(u, v)) {
				return true
			}
		}
	}
	return false
}

func TestCollideMatchesSeparatingAxes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	for trial := range 6 {
		var meshes [2]Mesh
		for i := range meshes {
			corners := make([]Vector, 3*50)
			for k := range corners {
				corners[k] = Vector{float64(random.IntN(4)), float64(random.IntN(3)), float64(random.IntN(1 + trial%3))}
			}
			meshes[i] = meshOf(corners...)
		}
		var want []Pair
		for i := range 50 * 50 {
			if !parted(triangle(meshes[0].Vertices[i/50*3:]), triangle(meshes[1].Vertices[i%50*3:])) {
				want = append(want, Pair{i / 50, i % 50})
			}
		}
		a, b := build(t, meshes[0], TopDown), build(t, meshes[1], BottomUp)
		got, err := Collide(t.Context(), a, b, search.Options{Threads: 1 + trial%2})
		if met, _ := Meet(t.Context(), a, b); err != nil || !met || !slices.Equal(got, want) {
			t.Fatalf("trial %d: got %d pairs, want %d; %v", trial, len(got), len(want), err)
		}
	}
}

func TestCollideAndCullMatchEveryTriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 5))
	a, b := soup(random, 400, Vector{}, 1), soup(random, 300, Vector{2, 0, 0}, 2)
	planes := Frustum([4][4]float64{{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, -1.2, -0.2}, {0, 0, -1, 0}})
	var pairs []Pair
	var seen []int
	for i := range a.Triangles {
		own := triangle(a.Vertices[3*i:])
		for j := range b.Triangles {
			if other := triangle(b.Vertices[3*j:]); own.meets(&other) {
				pairs = append(pairs, Pair{i, j})
			}
		}
		if !slices.ContainsFunc(planes, func(p Plane) bool { return !p.keeps(&own[0]) && !p.keeps(&own[1]) && !p.keeps(&own[2]) }) {
			seen = append(seen, i)
		}
	}
	tree := build(t, a, TopDown)
	if got, _ := Collide(t.Context(), tree, build(t, b, TopDown), search.Options{}); len(pairs) == 0 || !slices.Equal(got, pairs) {
		t.Errorf("got %d pairs, want %d", len(got), len(pairs))
	}
	if got := tree.Cull(nil, planes); len(seen) == 0 || !slices.Equal(got, seen) {
		t.Errorf("got %v in view, want %v", got, seen)
	}
}

func TestBadMeshesAreRefused(t *testing.T) {
	for _, m := range []Mesh{{Triangles: [][3]int32{{0, 0, 0}}}, meshOf(Vector{}, Vector{math.NaN()}, Vector{})} {
		if _, err := Build(t.Context(), m, Options{}); err == nil {
			t.Errorf("%v was accepted", m)
		}
	}
}

func ExampleTree_Cast() {
	mesh := Mesh{Vertices: []Vector{{0, 0, 2}, {1, 0, 2}, {0, 1, 2}}, Triangles: [][3]int32{{0, 1, 2}}}
	tree, _ := Build(context.Background(), mesh, Options{})
	fmt.Println(tree.Cast(Ray{Origin: Vector{0.25, 0.25, 0}, Direction: Vector{0, 0, 1}}, math.Inf(1)))
	// Output: {0 2} true
}
