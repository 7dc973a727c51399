package rtree_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/pointtest"
	"github.com/fuzzy/fuzzy/euclid/rtree"
	"github.com/fuzzy/fuzzy/search"
)

func Example() {
	boxes := euclid.Boxes[float64]{Dims: 2, Coords: []float64{0, 0, 1, 1, 5, 5, 6, 6}}
	tree, err := rtree.Pack(context.Background(), boxes, search.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(tree.Window(nil, euclid.Box[float64]{1, 1, 2, 2}))
	tree.Delete(0, boxes.At(0))
	fmt.Println(tree.Search(nil, []float64{2, 1}, search.Nearest(1)))
	// Output:
	// [0] <nil>
	// [{1 5}] <nil>
}

func TestPointsConform(t *testing.T) {
	pointtest.Conform(t, rtree.Method[float32], rtree.Method[float64], 2, 5)
}

// shapes returns boxes between neighbouring awkward points, and ordinary ones.
func shapes[F euclid.Float](n, dims int) map[string]euclid.Boxes[F] {
	all := map[string]euclid.Boxes[F]{"small": {Dims: dims, Coords: corpora.BoxesAround(corpora.UniformPoints[F](n, dims, 1), dims, 0.1, 1)}}
	for name, points := range pointtest.Shapes[F](n, dims) {
		boxes := euclid.Boxes[F]{Dims: dims}
		for i, point := range points.Rows() {
			boxes.Coords = append(boxes.Coords, slices.Repeat(point, 2)...)
			boxes.At(i).Cover(slices.Repeat(points.At(i-i%2), 2))
		}
		all[name] = boxes
	}
	return all
}

// verify compares the tree with measuring each of the live boxes.
func verify[F euclid.Float](tree *rtree.Tree[F], boxes euclid.Boxes[F], live []bool) error {
	if err := tree.Check(); err != nil {
		return err
	}
	for i := 0; i < boxes.Len(); i += 1 + boxes.Len()/6 {
		var meeting []int
		var nearest []search.Neighbor
		window := boxes.At(i)
		for id, isLive := range live {
			if isLive && boxes.At(id).Meets(window) {
				meeting = append(meeting, id)
			}
			if distance := boxes.At(id).Distance(window.Max()); isLive && !math.IsInf(distance, 1) {
				nearest = append(nearest, search.Neighbor{ID: id, Distance: distance})
			}
		}
		got, err := tree.Window(nil, window)
		if slices.Sort(got); err != nil || !slices.Equal(got, meeting) {
			return fmt.Errorf("window %v: got %v and %v, want %v", window, got, err, meeting) //nolint:errorlint // err may be nil
		}
		slices.SortStableFunc(nearest, func(a, b search.Neighbor) int { return cmp.Compare(a.Distance, b.Distance) })
		if found, _ := tree.Search(nil, window.Max(), search.Nearest(9)); !slices.Equal(found, nearest[:min(9, len(nearest))]) {
			return fmt.Errorf("nearest to %v: got %v", window.Max(), found)
		}
	}
	return nil
}

func TestPackInsertAndDelete(t *testing.T) {
	t.Run("float32", func(t *testing.T) { testChanges[float32](t, 2) })
	t.Run("float64", func(t *testing.T) { testChanges[float64](t, 3) })
}

func testChanges[F euclid.Float](t *testing.T, dims int) {
	const n, packed = 1200, 273
	for name, boxes := range shapes[F](n, dims) {
		tree, err := rtree.Pack(t.Context(), euclid.Boxes[F]{Dims: dims, Coords: boxes.Coords[:2*dims*packed]}, search.Options{})
		if err != nil {
			t.Fatal(err)
		}
		live := append(slices.Repeat([]bool{true}, packed), make([]bool, n-packed)...)
		random := rand.New(rand.NewPCG(1, 1))
		flip := func(when string, choose func(id int) bool) {
			for _, id := range random.Perm(n) {
				if !choose(id) {
					continue
				}
				if deleted := tree.Delete(id, boxes.At(id)); deleted != live[id] || !deleted && tree.Insert(id, boxes.At(id)) != nil {
					t.Fatalf("%s, %s: cannot change box %d", name, when, id)
				}
				live[id] = !live[id]
			}
			if err := verify(tree, boxes, live); err != nil {
				t.Fatalf("%s, %s: %v", name, when, err)
			}
		}
		flip("packed", func(int) bool { return false })
		flip("mixed", func(id int) bool { return id%2 == 0 })
		flip("filled", func(id int) bool { return !live[id] })
		flip("thinned", func(id int) bool { return id%10 > 0 })
		flip("emptied", func(id int) bool { return live[id] })
		flip("one again", func(id int) bool { return id == 0 })
	}
}

func TestJoin(t *testing.T) {
	all := shapes[float64](700, 2)["small"]
	first := func(n int) *rtree.Tree[float64] {
		tree, _ := rtree.Pack(t.Context(), euclid.Boxes[float64]{Dims: 2, Coords: all.Coords[:4*n]}, search.Options{})
		return tree
	}
	sizes := []int{0, 1, 16, 17, 700}
	for _, n := range sizes {
		for _, m := range sizes {
			var got, want []int
			pairs, _ := first(n).Join(first(m))
			for a, b := range pairs {
				got = append(got, a*m+b)
			}
			for pair := range n * m {
				if all.At(pair / m).Meets(all.At(pair % m)) {
					want = append(want, pair)
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("%d boxes with %d: got %d pairs, want %d", n, m, len(got), len(want))
			}
		}
	}
}

// Boxes with no volume give R*'s measures nothing to go by.
func TestFlatBoxesMakeAGoodTree(t *testing.T) {
	tree, _ := rtree.New[float64](2)
	for id, x := range corpora.UniformPoints[float64](3000, 1, 1) {
		_ = tree.Insert(id, euclid.Box[float64]{x, 7, x, 7})
	}
	length := 0.0
	for _, region := range tree.Regions() {
		if region.Leaf {
			length += region.Box.Side(0)
		}
	}
	if length > 1.5 {
		t.Errorf("the leaves cover a line of length 1 %v times", length)
	}
}

func TestBadBoxes(t *testing.T) {
	tree, _ := rtree.New[float64](1)
	for _, box := range []euclid.Box[float64]{{2, 1}, {0, math.NaN()}, {0, math.Inf(1)}, {1, 1, 2, 2}} {
		if tree.Insert(0, box) == nil {
			t.Errorf("%v was inserted", box)
		}
	}
	_ = tree.Insert(5, euclid.Box[float64]{1, 2})
	if got, _ := tree.Window(nil, euclid.Box[float64]{math.Inf(-1), math.Inf(1)}); !slices.Equal(got, []int{5}) {
		t.Errorf("the endless window has %v", got)
	}
}
