package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// whole returns small whole numbers, on which no order of adding rounds, so that
// each tier can be held to the very answer of a plain loop.
func whole[F Float](r *rand.Rand, n int) []F {
	values := make([]F, n)
	for i := range values {
		values[i] = F(r.IntN(19) - 9)
	}
	return values
}

func gather[F Float](values []F, first, stride, n int) []F {
	some := make([]F, n)
	for i := range some {
		some[i] = values[first+i*stride]
	}
	return some
}

func TestColumns(t *testing.T) { eachTier(t, testColumns[float32], testColumns[float64]) }

func testColumns[F Float](t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for n := 1; n < 70; n++ {
		values, marks, cut := whole[F](r, 2*(n+Slack)), make([]byte, 9), F(r.IntN(23)-11)
		box, second := make([]F, 4), values[n+Slack:][:n]
		if Extent(values, n+Slack, n, box); !slices.Equal(box, []F{slices.Min(values[:n]), slices.Min(second), slices.Max(values[:n]), slices.Max(second)}) {
			t.Fatalf("the extent of %d values is %v", n, box)
		}
		low := slices.DeleteFunc(slices.Clone(values[:n]), func(x F) bool { return x > cut })
		high := slices.DeleteFunc(slices.Clone(values[:n]), func(x F) bool { return x <= cut })
		want := slices.Concat(low, high, values[n:])
		count, below, above := Mark(values, n, cut, marks)
		if count != len(low) || below != slices.Max(append(low, F(math.Inf(-1)))) || above != slices.Min(append(high, F(math.Inf(1)))) {
			t.Fatalf("marking %v at %v gives %d, %v, %v", values[:n], cut, count, below, above)
		}
		if Sift(values[:n], marks, count, make([]uint64, n+Slack)); !slices.Equal(values, want) {
			t.Fatalf("sifted to %v, want %v", values, want)
		}
	}
}

func TestGaussian(t *testing.T) {
	test := func(t *testing.T) {
		r := rand.New(rand.NewPCG(3, 3))
		for n := 1; n < 70; n++ {
			columns, query, scale, want := random[float64](r, 3*(n+Slack)), random[float64](r, 3), math.Exp(float64(n%9-3)), 0.0
			for i := range n {
				want += math.Exp2(5 - scale*foldEach(Squares, 0, query, gather(columns, i, n+Slack, 3)))
			}
			if got := Gaussian(columns, n+Slack, n, query, scale, 5); math.Abs(got-want) > 2e-13*want+1e-300 {
				t.Fatalf("%d points sum to %v, want %v", n, got, want)
			}
		}
	}
	eachTier(t, test)
}

func TestPlanes(t *testing.T) {
	eachTier(t, func(t *testing.T) {
		const stride = 15
		r := rand.New(rand.NewPCG(9, 9))
		for round := range 20 {
			cells, down, across := whole[float64](r, 5*stride), whole[float64](r, 1+round%5), whole[float64](r, 4+4*(round%3))
			spread, sum := slices.Clone(cells), 0.0
			for at := range len(down) * len(across) {
				i, j := at/len(across), at%len(across)
				spread[i*stride+j] += 3 * down[i] * across[j]
				sum += spread[i*stride+j] * down[i] * across[j]
			}
			if SpreadPlane(cells, stride, down, across, 3); !slices.Equal(cells, spread) || GatherPlane(cells, stride, down, across) != sum {
				t.Fatalf("a plane of %d by %d is wrong", len(down), len(across))
			}
		}
	})
}

func TestDescent(t *testing.T) { eachTier(t, testDescent[float32], testDescent[float64]) }

func testDescent[F Float](t *testing.T) {
	if unsafe.Sizeof(t) == 8 && (unsafe.Offsetof(descent[F]{}.timid) != 88 || unsafe.Offsetof(descent[F]{}.hits) != 96 || unsafe.Sizeof(frame{}) != 64) {
		t.Fatal("the state has moved from where the assembly expects it")
	}
	const dims, stride = 3, Fanout*LeafSize + Slack
	r := rand.New(rand.NewPCG(4, 4))
	for round := range 200 {
		tree := Tree[F]{Boxes: make([]F, 2*dims*Fanout), Links: make([]Link, Fanout), Columns: whole[F](r, dims*stride), Order: make([]int32, stride), Dims: dims, Stride: stride, Height: 1}
		query, norm, bound, slots := whole[F](r, dims), norms[round%3], float64(r.IntN(60)), int32(0)
		tree.Links = append(tree.Links, Link{0, int32(-1 - round%Fanout)})
		for lane := range 1 + round%Fanout {
			leaf, box := Link{slots, 1 + r.Int32N(LeafSize)}, make([]F, 2*dims)
			Extent(tree.Columns[slots:], stride, int(leaf.Count), box)
			for side, x := range box {
				tree.Boxes[(side%dims*2+side/dims)*Fanout+lane] = x
			}
			tree.Links[lane], slots = leaf, slots+leaf.Count
		}
		key := func(slot int32) float64 {
			return foldEach(norm, 0, query, gather(tree.Columns, int(slot), stride, dims))
		}
		var got, want []int32
		d := NewDescent(&tree, norm)
		for d.Reset(query, round%5 < 2); !d.Done(); {
			leaf, hits := d.Next(RankOf[F](bound, dims))
			for i, hit := range hits {
				if got = append(got, leaf.First+hit.Lane()); i > 0 && key(got[len(got)-1]) < key(got[len(got)-2]) {
					t.Fatal("a leaf's points are out of order")
				}
			}
		}
		for slot := range slots {
			if key(slot) <= bound {
				want = append(want, slot)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("norm %d within %v: got %v, want %v", norm, bound, got, want)
		}
	}
}

func TestPanels(t *testing.T) { eachTier(t, testMultiply[float32], testMultiply[float64]) }

func testMultiply[F Float](t *testing.T) {
	r, width := rand.New(rand.NewPCG(5, 5)), PanelWidth[F]()
	for dims := 1; dims < 20; dims++ {
		panels, starts := whole[F](r, 3*width*dims), whole[F](r, 3*width)
		p := Product[F]{Rows: whole[F](r, TileRows*(dims+1)), Dims: dims, Stride: dims + 1, Thresholds: [TileRows]F{-999, -999, -999, -999, -999, -999}}
		p.Thresholds[dims%TileRows] = F(-20 * dims)
		want, tile := 0, []F(nil)
		for within := false; !within && want < 3; {
			tile = tile[:0]
			for cell := range TileRows * width {
				sum := starts[want*width+cell%width]
				for dim, x := range gather(panels, want*width*dims+cell%width, width, dims) {
					sum += x * p.Rows[cell/width*p.Stride+dim]
				}
				tile, within = append(tile, sum), within || sum <= p.Thresholds[cell/width]
			}
			if !within {
				want++
			}
		}
		if got := p.Multiply(panels, starts); got != want || got < 3 && !slices.Equal(p.Tile[:len(tile)], tile) {
			t.Fatalf("%d dimensions: stopped at panel %d, want %d", dims, got, want)
		}
	}
}

func TestFilters(t *testing.T) { eachTier(t, testPartial, testBoxKeys) }

func testPartial(t *testing.T) {
	r, list := rand.New(rand.NewPCG(6, 6)), []int32{3, 0, 2, 1}
	for round := range 90 {
		dims, norm := Stage*(1+round%4), norms[round%3]
		panels, query := whole[float32](r, 4*PanelSize*dims), whole[float32](r, dims)
		var all []float32
		for slot := range 4 * PanelSize {
			all = append(all, float32(foldEach(norm, 0, query, gather(panels, int(list[slot/PanelSize])*PanelSize*dims+slot%PanelSize, PanelSize, dims))))
		}
		var keys [PanelSize]float32
		want := slices.Index(all, slices.Min(all)) / PanelSize
		if got := Partial(norm, panels, list, query, slices.Min(all), &keys); got != want || !slices.Equal(keys[:], all[want*PanelSize:][:PanelSize]) {
			t.Fatalf("norm %d: stopped at %d with %v, want %d", norm, got, keys, want)
		}
		if got := Partial(norm, panels, list, query, slices.Min(all)-0.5, &keys); got != len(list) {
			t.Fatalf("norm %d: panel %d is within a bound below all keys", norm, got)
		}
	}
}

func testBoxKeys(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	boxes, query, keys := whole[float32](r, 24*2*BoxDims), whole[float32](r, BoxDims), make([]float32, 24)
	want := make([]float32, len(keys))
	for at := range boxes {
		if at%16 < 8 {
			boxes[at+8] = boxes[at] + 3
			gap := max(0, boxes[at]-query[at/16%BoxDims], query[at/16%BoxDims]-boxes[at+8])
			want[at/(16*BoxDims)*8+at%8] += gap * gap
		}
	}
	if BoxKeys(boxes, (*[BoxDims]float32)(query), keys); !slices.Equal(keys, want) {
		t.Errorf("got %v, want %v", keys, want)
	}
}

func TestPagesAgreeWithTheirTwins(t *testing.T) {
	testPages[float32](t)
	testPages[float64](t)
}

func testPages[F Float](t *testing.T) {
	was, r := useAVX2, rand.New(rand.NewPCG(8, 8))
	defer func() { useAVX2 = was }()
	for round := range 500 {
		dims, used := 1+round%3, 1+round%PageSize
		page, box := whole[F](r, 2*dims*PageSize), whole[F](r, 2*dims)
		for at := range page {
			if at%PageSize >= used {
				page[at] = F(math.NaN())
			} else if at/PageSize%2 == 1 {
				page[at] = page[at-PageSize] + F(r.IntN(9))
			}
		}
		for dim := range dims {
			box[dims+dim] = box[dim] + F(r.IntN(5))
		}
		run := func(assembly bool) []F {
			useAVX2 = assembly
			var growths [PageSize]F
			met, extent := make([]int32, PageSize), make([]F, 2*dims)
			results := []F{F(LeastGrowth(page, box, 1, &growths)), OverlapGrowth(page, box, round%used)}
			for _, lane := range met[:Overlapping(page, []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, []int32{0}, box, met)] {
				results = append(results, F(lane))
			}
			var levels [PageSize + 1]int32
			for i := range levels {
				levels[i] = int32(i*round%23) << 21
			}
			for _, place := range SortPage(&levels) {
				results = append(results, F(place))
			}
			PageExtent(page, extent)
			return slices.Concat(results, growths[:used], extent)
		}
		if got, want := run(was), run(false); !slices.Equal(got, want) {
			t.Fatalf("page %v and box %v: got %v, want %v", page, box, got, want)
		}
	}
}
