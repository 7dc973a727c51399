package disks

import (
	"math"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func TestEachCellHasItsBit(t *testing.T) {
	const stride = 7
	for _, tier := range kernels.Supported() {
		for at := range (Side-1)*stride + Side {
			block := make([]Point, (Side-1)*stride+Side)
			for i := range block {
				block[i] = []Point{{math.Inf(1), math.Inf(1)}, {4, 6}}[i%2] // empty, or just at the limit
			}
			block[at] = Point{1.5, -2.5}
			var want uint64
			if at%stride < Side {
				want = 1 << (at/stride*8 + at%stride)
			}
			if got := within(tier, block, stride, Point{1, 2}, 25); got != want {
				t.Errorf("%v, cell %d: got %x, want %x", tier, at, got, want)
			}
		}
	}
}
