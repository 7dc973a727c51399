package bsp

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func build(t *testing.T, segments []Segment) *Tree {
	t.Helper()
	tree, err := Build(t.Context(), segments)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// outline returns an anticlockwise polygon around the origin.
func outline(n int, radius func() float64) (segments []Segment) {
	corners := make([]Point, n)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		r := radius()
		corners[i] = Point{r * cos, r * sin}
	}
	for i, p := range corners {
		segments = append(segments, Segment{p, corners[(i+1)%n]})
	}
	return segments
}

func TestQueriesMatchEverySegment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 24 {
		// On a grid, segments overlap, share ends, have no length and tie.
		point := func() Point {
			if trial%2 == 0 {
				return Point{float64(random.IntN(9) - 4), float64(random.IntN(9) - 4)}
			}
			return Point{random.NormFloat64(), random.NormFloat64()}
		}
		segments := make([]Segment, trial*trial/4)
		for i := range segments {
			segments[i] = Segment{point(), point()}
		}
		tree := build(t, segments)
		for range 100 {
			p, d := point(), point()
			near, first := Hit{-1, math.MaxFloat64}, Hit{-1, math.MaxFloat64}
			for i, s := range segments {
				if s.A != s.B {
					near.offer(i, s.Distance(p))
					first.offer(i, s.meet(p, d))
				}
			}
			if got, _ := tree.Nearest(p); got != near {
				t.Fatalf("trial %d: nearest to %v is %v, want %v", trial, p, got, near)
			}
			got, ok := tree.Cast(p, d)
			if got != first && d != (Point{}) || ok && segments[got.Segment].Distance(Point{p[0] + got.Distance*d[0], p[1] + got.Distance*d[1]}) > 1e-9 {
				t.Fatalf("trial %d: from %v along %v hits %v, want %v", trial, p, d, got, first)
			}
		}
	}
}

func TestPiecesComeFrontToBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() Point { return Point{random.NormFloat64(), random.NormFloat64()} }
	segments := make([]Segment, 60)
	for i := range segments {
		segments[i] = Segment{point(), point()}
	}
	tree := build(t, segments)
	for range 100 {
		eye, d, reached, length := point(), point(), 0.0, 0.0
		for p := range tree.FrontToBack(eye) {
			s := Segment{segments[p.Segment].At(p.From), segments[p.Segment].At(p.To)}
			length += p.To - p.From
			if at := s.meet(eye, d); at < reached {
				t.Fatalf("a piece at %v comes after one at %v", at, reached)
			} else if !math.IsInf(at, 0) {
				reached = at
			}
		}
		if math.Abs(length-60) > 1e-9 {
			t.Fatalf("the pieces make up %v segments", length)
		}
	}
}

func TestLocateTellsInsideFromOutside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	for _, segments := range [][]Segment{
		outline(3000, func() float64 { return 1 }),
		outline(500, func() float64 { return 0.5 + random.Float64() }),
		outline(48, func() float64 { return float64(1+random.IntN(3)) / 2 }),
	} {
		tree := build(t, segments)
		for range 1000 {
			p, inside := Point{random.NormFloat64(), random.NormFloat64()}, false
			for _, s := range segments {
				if (s.A[1] > p[1]) != (s.B[1] > p[1]) && s.At((p[1] - s.A[1]) / (s.B[1] - s.A[1]))[0] > p[0] {
					inside = !inside
				}
			}
			if cell := tree.Locate(p); cell.Left != inside || cell.ID >= tree.Cells() {
				t.Fatalf("%v is in %+v, but inside is %v", p, cell, inside)
			}
		}
		area := 0.0
		for _, r := range tree.Regions(Point{-2, -2}, Point{2, 2}) {
			for i, p := range r.Corners {
				if q := r.Corners[(i+1)%len(r.Corners)]; r.Leaf {
					area += (p[0]*q[1] - p[1]*q[0]) / 2
				}
			}
			if r.Depth > 60 {
				t.Fatalf("%d segments reach a depth of %d", len(segments), r.Depth)
			}
		}
		if math.Abs(area-16) > 1e-9 {
			t.Errorf("the cells cover an area of %v", area)
		}
	}
}

func Example() {
	room := []Segment{{Point{0, 0}, Point{4, 0}}, {Point{4, 0}, Point{0, 3}}, {Point{0, 3}, Point{0, 0}}}
	tree, _ := Build(context.Background(), room)
	fmt.Println(tree.Locate(Point{1, 0.5}).Left)
	fmt.Println(tree.Nearest(Point{1, 0.5}))
	fmt.Println(tree.Cast(Point{1, 0.75}, Point{1, 0}))
	// Output:
	// true
	// {0 0.5} true
	// {1 2} true
}
