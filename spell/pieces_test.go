package spell

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

func TestTokensEqualThoseOfALoopOverBytes(t *testing.T) {
	random, p := rand.New(rand.NewPCG(5, 6)), newPiece()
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
		for at, kind := 0, syntax.Kind(round%4); at < len(text); kind = (kind + 1 + syntax.Kind(random.IntN(3))) % 4 {
			end := min(at+1+random.IntN(1+round*round/10), len(text))
			for spans = append(spans, syntax.Span{End: end, Kind: kind}); at < end; {
				start := at
				for at < end && (text[at] >= 0x80 || isLetter(rune(text[at])) || strings.Contains("0123456789_'", string(text[at]))) {
					at++
				}
				if at == start {
					at++
				} else if text[start]-'0' >= 10 {
					want = append(want, [3]int{start, at, int(kind)})
				}
			}
		}
		p.each(string(text), spans, func(tokens int) {
			for i := range tokens {
				start, end := p.token(i)
				got = append(got, [3]int{start, end, int(p.kinds[i])})
			}
		})
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestHashesOfAPieceEqualThoseOfItsTokens(t *testing.T) {
	const text = "abcdefghijklmnopqrstuvwxyz abcdefghijklmnopqrstuvwxyz"
	p := newPiece()
	for length := range int32(26) {
		p.starts[length], p.ends[length] = 1, 2+length
	}
	for _, text := range []string{text, text[:27]} {
		for i, got := range p.hash(text, 26) {
			if want := hashOf(text[1 : 2+i]); got != want {
				t.Errorf("%d bytes: got %x, want %x", 1+i, got, want)
			}
		}
	}
}

func TestTallyEqualsCountingAll(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	token := func() trace { return traceOf(strconv.Itoa(random.IntN(12))) }
	var counter tally
	for range 200 {
		traces, want := make([]trace, random.IntN(300)), map[[2]trace]uint32{}
		for i := range traces {
			traces[i] = token()
			if want[[2]trace{0, traces[i]}]++; i > 0 {
				want[[2]trace{traces[i-1] &^ traceKind, traces[i]}]++
			}
			traces[i] |= trace(random.IntN(4))
		}
		asked := make([][3]trace, 1+random.IntN(5))
		counter.reset(3 * len(asked))
		for i := range asked {
			asked[i] = [3]trace{token(), token(), token()}
			counter.wantBetween(asked[i][0], asked[i][1], asked[i][2])
		}
		counter.count(traces)
		for _, a := range asked {
			for _, pair := range [...][2]trace{{0, a[1]}, {a[0], a[1]}, {a[1], a[2]}} {
				if got := counter.find(pair[0], pair[1]).count; got != want[pair] {
					t.Fatalf("%v in %v: got %d, want %d", pair, traces, got, want[pair])
				}
			}
		}
	}
}

func TestPartsOfASCIIEqualThoseOfAnyText(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 20_000 {
		var text string
		for range 1 + random.IntN(6) {
			text += []string{"a", "b", "A", "B", "_", "7", "'", "é", "É"}[random.IntN(9)]
		}
		length, isWord := nextPart(text)
		if wantLength, wantWord := nextPartOfAny(text); length != wantLength || isWord != wantWord {
			t.Fatalf("%q: got %d %v, want %d %v", text, length, isWord, wantLength, wantWord)
		}
	}
}
