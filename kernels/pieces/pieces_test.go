package pieces

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func TestFindEqualsLookingEverywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var block Block
	for range 12 {
		layout := Layout{Classes: []string{"A", "C", "G", "T", "AG", "ACGT", "\xff", ""}, Reach: 1 + random.IntN(200)}
		text := make([]byte, layout.TextLength())
		for i := range text {
			text[i] = "ACGTACGTN\xff"[random.IntN(10)]
		}
		pieces := make([][]Letter, 1+random.IntN(5))
		for i := range pieces {
			for range 1 + random.IntN(5) {
				pieces[i] = append(pieces[i], Letter{random.IntN(layout.Reach), random.IntN(len(layout.Classes))})
			}
		}
		var want []int32
		for at := range BlockLength {
			fails := func(l Letter) bool { return strings.IndexByte(layout.Classes[l.Class], text[at+l.Offset]) < 0 }
			if slices.ContainsFunc(pieces, func(piece []Letter) bool { return !slices.ContainsFunc(piece, fails) }) {
				want = append(want, int32(at))
			}
		}
		for _, tier := range kernels.Supported() {
			block.load(layout, string(text), tier)
			got := block.Find(nil, layout.Filter(pieces))
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("%v, %v: got %d positions, want %d", tier, pieces, len(got), len(want))
			}
		}
	}
}
