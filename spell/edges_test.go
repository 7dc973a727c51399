package spell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

func TestEdgesEqualThoseOfALoopOverBytes(t *testing.T) {
	random, f := rand.New(rand.NewPCG(5, 6)), newEdgeFinder()
	for round := range 300 {
		var text []byte
		for range random.IntN(5000) {
			text = append(text, byte(random.IntN(256)))
			if random.IntN(300) == 0 {
				text = append(text, strings.Repeat("a", random.IntN(1+10*round))...)
			}
		}
		if round%3 == 0 {
			text = text[:len(text)/pieceBytes*pieceBytes]
		}
		var spans []syntax.Span
		var want, got [][3]int
		quoted := round%2 == 0
		for at, kind := 0, syntax.Kind(round%4); at < len(text); kind = (kind + 1 + syntax.Kind(random.IntN(3))) % 4 {
			end := min(at+1+random.IntN(1+round*round/10), len(text))
			for spans = append(spans, syntax.Span{End: end, Kind: kind}); at < end; {
				start := at
				for at < end && (text[at] >= 0x80 || isLetter(rune(text[at])) || strings.Contains("0123456789_'", string(text[at]))) {
					at++
				}
				if at == start {
					at++
				} else if text[start]-'0' >= 10 && quoted == (kind == syntax.Quoted) {
					want = append(want, [3]int{start, at, int(kind)})
				}
			}
		}
		f.find(string(text), spans, quoted, func(starts, ends []int) {
			for i, end := range ends {
				got = append(got, [3]int{starts[i], end, int(f.kindBefore(end))})
			}
		})
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestKeysOfShortTokensAgree(t *testing.T) {
	const text = "abcdefghijklmnopqrstuvwxyz"
	for length := range 17 {
		low, high := keyOf(text[:length])
		if wantLow, wantHigh := shortKeyOf(text, 0, length); low != wantLow || high != wantHigh {
			t.Errorf("%d bytes: got %x %x, want %x %x", length, low, high, wantLow, wantHigh)
		}
	}
}
