package spell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEdgesEqualThoseOfALoopOverBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		var text []byte
		for range random.IntN(2000) {
			text = append(text, byte(random.IntN(256)))
			if random.IntN(300) == 0 {
				text = append(text, strings.Repeat("a", random.IntN(200))...)
			}
		}
		end := random.IntN(len(text) + 1)
		start := random.IntN(end + 1)
		var want, got []int
		for i := start; i < end; i++ {
			c := text[i]
			if inToken := c >= 0x80 || isLetter(rune(c)) || strings.Contains("0123456789_'", string(c)); inToken == (len(want)%2 == 0) {
				want = append(want, i)
			}
		}
		if len(want)%2 == 1 {
			want = append(want, end)
		}
		for f := new(edgeFinder); start < end; {
			var edges []int
			edges, start = f.find(string(text), start, end)
			got = append(got, edges...)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text[:end], got, want)
		}
	}
}
