package byteset

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func TestEveryTierEqualsALoopOverBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) []byte {
		bytes := make([]byte, random.IntN(most))
		for i := range bytes {
			bytes[i] = byte(random.IntN(256))
		}
		return bytes
	}
	for round := range 500 {
		members, text := some(1+round), some(400)
		var set Set
		set.Add(string(members))
		beyond := slices.ContainsFunc(members, func(c byte) bool { return c >= 128 })
		var want []int
		for i, c := range text {
			if slices.Contains(members, c) || c >= 128 && beyond {
				want = append(want, round+i)
			}
		}
		for _, tier := range kernels.Supported() {
			marks := slices.Repeat([]uint64{1<<64 - 1}, (len(text)+63)/64+round%2)
			set.mark(tier, marks, string(text))
			got := make([]int, 64*len(marks)+Spare)
			if got = got[:positions(tier, got, marks, round)]; !slices.Equal(got, want) {
				t.Fatalf("%v: %q in %q: got %v, want %v", tier, members, text, got, want)
			}
			dense := make([]int32, 64*len(marks)+Spare)
			dense = dense[:offsets(tier, dense, marks)]
			if !slices.EqualFunc(dense, want, func(offset int32, position int) bool { return round+int(offset) == position }) {
				t.Fatalf("%v: %q in %q: got offsets %v from %d, want %v", tier, members, text, dense, round, want)
			}
		}
	}
}
