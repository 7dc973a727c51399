package bounds

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func cells[C Cell](random *rand.Rand, n, below int) []C {
	all := make([]C, n)
	for i := range all {
		if all[i] = C(random.IntN(below)); !IsByte[C]() {
			all[i] /= 3
		}
	}
	return all
}

func window[C Cell](random *rand.Rand, below int) Window[C] {
	ends := cells[C](random, 2, below)
	return Window[C]{slices.Min(ends), slices.Max(ends)}
}

func plainGap[C Cell](low, high C, w Window[C]) C {
	return C(max(float32(low)-float32(w.High), float32(w.Low)-float32(high), 0))
}

func testSift[C Cell](t *testing.T, tier kernels.Tier) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		rows, below := random.IntN(100), []int{4, 12, 256}[random.IntN(3)]
		windows := make([]Window[C], random.IntN(27))
		for j := range windows {
			windows[j] = window[C](random, below)
		}
		size := rows*len(windows) + Block
		table := &Table[C]{Low: cells[C](random, size, below), High: cells[C](random, size, below), Rows: rows}
		for i, low := range table.Low {
			table.High[i] = max(low, table.High[i])
		}
		limit, out, alive := cells[C](random, 1, below)[0], make([]C, Blocks(rows)*Block), slices.Repeat([]uint32{7}, Blocks(rows))
		sift(tier, table, windows, limit, out, alive)
		for row := range out {
			var want C
			for j := 0; j < len(windows) && row < rows; j++ {
				want = max(want, plainGap(table.Low[j*rows+row], table.High[j*rows+row], windows[j]))
			}
			if got := alive[row/Block]>>(row%Block)&1 != 0; got != (row < rows && want <= limit) || got && out[row] != want {
				t.Fatalf("row %d of %d, limit %v: alive %v with bound %v, want bound %v", row, rows, limit, got, out[row], want)
			}
		}
	}
}

func testCandidates[C Cell](t *testing.T, tier kernels.Tier) {
	random := rand.New(rand.NewPCG(2, 2))
	for size := 1; size < 200; size += 3 {
		c := NewCandidates[C](size)
		c.tier = tier
		for _, below := range []int{8, 256} {
			c.Reset()
			want, scores := map[int32]C{}, make([]float32, size)
			for item := range int32(size) {
				want[item] = 0
			}
			for limit := C(below - 1); len(want) > 0; limit -= limit / 8 {
				row, w := cells[C](random, Blocks(size)*Block, below), window[C](random, below)
				wantBest := int32(-1)
				for _, item := range slices.Sorted(maps.Keys(want)) {
					gap := plainGap(row[item], row[item], w)
					scores[item] += float32(float32(gap) * float32(gap))
					if want[item] = max(want[item], gap); want[item] > limit {
						delete(want, item)
					} else if wantBest < 0 || scores[item] < scores[wantBest] {
						wantBest = item
					}
				}
				remain, best := c.Eliminate(row, w, limit)
				if remain != len(want) || remain > 0 && best != wantBest || !maps.Equal(maps.Collect(c.All), want) {
					t.Fatalf("%d items: %d remain and the best is %d, want %d and %d", size, remain, best, len(want), wantBest)
				}
				c.Remove(best)
				delete(want, best)
			}
		}
	}
}

func TestKernelsEqualPlainLoops(t *testing.T) {
	for _, tier := range kernels.Supported() {
		t.Run(tier.String(), func(t *testing.T) {
			testSift[uint8](t, tier)
			testSift[float32](t, tier)
			testCandidates[uint8](t, tier)
			testCandidates[float32](t, tier)
		})
	}
}
