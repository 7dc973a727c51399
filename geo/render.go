package geo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/fuzzy/fuzzy/euclid/bvh"
	"github.com/fuzzy/fuzzy/internal/parallel"
)

// RenderOptions say how to picture a mesh. The zero value looks at it from +z,
// with y up.
type RenderOptions struct {
	// Width and Height are in pixels, up to 16,384. 0 means 800 and 600.
	Width, Height int
	// Turn moves the camera around the mesh to the right, and Tilt upward, in degrees.
	Turn, Tilt float64
	// ZUp stands the mesh along z, not y, as is usual in CAD. Its front is then −y.
	ZUp bool
	// Samples is the number of rays from the camera for each pixel. 0 means 16.
	Samples int
	// Threads is the most goroutines in use. 0 means one for each processor.
	// The picture does not depend on it.
	Threads int
}

// Render ray-traces a mesh that stands on a floor, with soft shadows from the sun
// and the sky. The camera takes in all of it.
func Render(ctx context.Context, mesh bvh.Mesh, o RenderOptions) (*image.RGBA, error) {
	const mostPixels = 1 << 14
	o.Width, o.Height, o.Samples = cmp.Or(o.Width, 800), cmp.Or(o.Height, 600), cmp.Or(o.Samples, 16)
	switch {
	case min(o.Width, o.Height) < 1 || max(o.Width, o.Height) > mostPixels:
		return nil, fmt.Errorf("the picture is %d by %d, but a side must be from 1 to %d pixels", o.Width, o.Height, mostPixels)
	case o.Samples < 1 || o.Samples > 4096:
		return nil, fmt.Errorf("a pixel has %d samples, but must have from 1 to 4096", o.Samples)
	case math.IsNaN(0*o.Turn + 0*o.Tilt):
		return nil, errors.New("the camera's turn and tilt must be finite")
	}
	s, err := newStage(ctx, mesh, o)
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, o.Width, o.Height))
	err = parallel.For(ctx, o.Height, o.Threads, func(run *parallel.Run) error {
		for y := range run.All {
			for x := range o.Width {
				picture.SetRGBA(x, y, s.pixel(x, y))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return picture, nil
}

// A vec is a place, a direction or a colour.
type vec struct{ x, y, z float64 }

func vecOf(v bvh.Vector) vec { return vec{v[0], v[1], v[2]} }

func (a vec) plus(b vec, times float64) vec {
	return vec{a.x + times*b.x, a.y + times*b.y, a.z + times*b.z}
}
func (a vec) times(x float64) vec { return vec{}.plus(a, x) }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) cross(b vec) vec     { return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x} }
func (a vec) unit() vec           { return a.times(1 / math.Sqrt(max(a.dot(a), 1e-300))) }

func (a vec) along(d vec) bvh.Ray {
	return bvh.Ray{Origin: bvh.Vector{a.x, a.y, a.z}, Direction: bvh.Vector{d.x, d.y, d.z}}
}

// A stage is a mesh within the unit cube around the origin, with y up, and the
// camera and the sun.
type stage struct {
	RenderOptions
	mesh           bvh.Mesh
	tree           *bvh.Tree
	floor          float64
	eye, sun       vec
	corner, dx, dy vec // the direction of the first pixel, and the steps to the next
}

func newStage(ctx context.Context, mesh bvh.Mesh, o RenderOptions) (*stage, error) {
	tree, err := bvh.Build(ctx, mesh, bvh.Options{Threads: o.Threads})
	if err != nil {
		return nil, err
	}
	low, high := tree.Bounds()
	centre, size := vecOf(low).plus(vecOf(high), 1).times(0.5), max(high[0]-low[0], high[1]-low[1], high[2]-low[2], 1e-100)
	s := &stage{RenderOptions: o, mesh: bvh.Mesh{Vertices: make([]bvh.Vector, len(mesh.Vertices)), Triangles: mesh.Triangles}, tree: tree}
	for i, v := range mesh.Vertices {
		at := vecOf(v).plus(centre, -1).times(1 / size)
		if s.mesh.Vertices[i] = (bvh.Vector{at.x, at.y, at.z}); o.ZUp {
			s.mesh.Vertices[i] = bvh.Vector{at.x, at.z, -at.y}
		}
	}
	if err := tree.Refit(s.mesh.Vertices); err != nil {
		return nil, err
	}
	low, _ = tree.Bounds()
	s.floor = low[1] - 1e-4
	s.aim()
	return s, nil
}

// aim places the camera, and zooms until the mesh fills the picture.
func (s *stage) aim() {
	const distance, fill = 3, 0.86
	sinTurn, cosTurn := math.Sincos(s.Turn * math.Pi / 180)
	sinTilt, cosTilt := math.Sincos(s.Tilt * math.Pi / 180)
	back, right := vec{sinTurn * cosTilt, sinTilt, cosTurn * cosTilt}, vec{cosTurn, 0, -sinTurn}
	up := back.cross(right)
	s.eye, s.sun = back.times(distance), vec{sinTurn, 1.5, cosTurn}.plus(right, -0.9).unit()
	x0, y0, x1, y1 := 1.0, 1.0, -1.0, -1.0
	for _, triangle := range s.mesh.Triangles {
		for _, corner := range triangle {
			v := vecOf(s.mesh.Vertices[corner])
			x, y := v.dot(right)/(distance-v.dot(back)), v.dot(up)/(distance-v.dot(back))
			x0, y0, x1, y1 = min(x0, x), min(y0, y), max(x1, x), max(y1, y)
		}
	}
	width, height := float64(s.Width), float64(s.Height)
	step := max((x1-x0)/width, (y1-y0)/height, 1e-9) / fill
	s.dx, s.dy = right.times(step), up.times(-step)
	s.corner = back.times(-1).plus(right, (x0+x1)/2).plus(up, (y0+y1)/2).plus(s.dx, -width/2).plus(s.dy, -height/2)
}

func (s *stage) pixel(x, y int) color.RGBA {
	fraction := func(x float64) float64 { return x - math.Floor(x) }
	// Spirals of the golden angle spread the samples evenly, and each pixel turns its own.
	turn, n := fraction(0.7548776662*float64(x)+0.5698402910*float64(y)), float64(s.Samples)
	var sum vec
	for i := range s.Samples {
		u, v := (float64(i)+0.5)/n, fraction(0.6180339887*float64(i)+0.5)
		direction := s.corner.plus(s.dx, float64(x)+u).plus(s.dy, float64(y)+v)
		height := 1 - 2*u
		sin, cos := math.Sincos(2 * math.Pi * (v + turn))
		across := math.Sqrt(1 - height*height)
		sum = sum.plus(s.shade(direction, vec{across * cos, height, across * sin}), 1/n)
	}
	level := func(light float64) uint8 { return uint8(255*math.Pow(min(light, 1), 1/2.2) + 0.5) }
	return color.RGBA{level(sum.x), level(sum.y), level(sum.z), 255}
}

// shade returns the light along a ray from the eye. scatter is a unit vector that
// picks the parts of the sky and the sun to look at.
func (s *stage) shade(direction, scatter vec) vec {
	backdrop, clay := vec{0.9, 0.91, 0.93}, vec{0.85, 0.52, 0.3}
	open := func(from, to vec) float64 {
		if s.tree.Blocked(from.along(to), math.Inf(1)) {
			return 0
		}
		return 1
	}
	sun := s.sun.plus(scatter, 0.12)
	hit, ok := s.tree.Cast(s.eye.along(direction), math.Inf(1))
	if !ok {
		if direction.y >= 0 || s.eye.y <= s.floor {
			return backdrop
		}
		at := s.eye.plus(direction, (s.floor-s.eye.y)/direction.y)
		return backdrop.times(0.15 + 0.5*open(at, scatter.plus(vec{y: 1}, 1)) + 0.35*open(at, sun))
	}
	corners := s.mesh.Triangles[hit.Triangle]
	a, b, c := vecOf(s.mesh.Vertices[corners[0]]), vecOf(s.mesh.Vertices[corners[1]]), vecOf(s.mesh.Vertices[corners[2]])
	normal := b.plus(a, -1).cross(c.plus(a, -1)).unit()
	normal = normal.times(math.Copysign(1, -normal.dot(direction)))
	at := s.eye.plus(direction, hit.Distance).plus(normal, 1e-7)
	light := 0.03 - 0.1*normal.dot(direction.unit()) + (0.24+0.1*normal.y)*open(at, normal.plus(scatter, 1))
	if facing := normal.dot(s.sun); facing > 0 {
		light += 0.68 * facing * open(at, sun)
	}
	return clay.times(light)
}
