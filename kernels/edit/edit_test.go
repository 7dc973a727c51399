package edit

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	peer "github.com/agnivade/levenshtein"

	"github.com/fuzzy/fuzzy/internal/reference"
	"github.com/fuzzy/fuzzy/kernels"
)

var allMetrics = []Metric{ByLevenshtein, ByOSA, ByIndel}

func onEveryTier(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	defer func(was bool) { vectors = was }(vectors)
	for _, tier := range kernels.Supported() {
		if tier == kernels.Portable || tier == kernels.AVX2 {
			vectors = tier == kernels.AVX2
			t.Run(tier.String(), func(t *testing.T) { test(t, rand.New(rand.NewPCG(uint64(tier), 1))) })
		}
	}
}

// rounds shrinks a number of random trials for a short run.
func rounds(n int) int {
	if testing.Short() {
		return n/8 + 1
	}
	return n
}

func plainDistance[C Code](m Metric, a, b []C) int {
	return [...]func(a, b []C) int{reference.Levenshtein[C], reference.OSA[C], reference.Indel[C]}[m](a, b)
}

func agrees(got, want, limit int) bool { return got == want || want > limit && got > limit }

// checkStrings tries every way to measure a and b, at limits around the distance.
func checkStrings(t *testing.T, p *Pattern, a, b string, limits ...int) {
	t.Helper()
	x, y := reference.Letters(a), reference.Letters(b)
	p.Reset(a)
	for _, m := range allMetrics {
		want := plainDistance(m, x, y)
		if m == ByLevenshtein && utf8.ValidString(a) && utf8.ValidString(b) && want != peer.ComputeDistance(a, b) {
			t.Fatalf("the references disagree on %q, %q", a, b)
		}
		for _, limit := range append(limits, want-1, want, math.MaxInt) {
			for way, got := range []int{ofStrings(m, a, b, limit), p.distance(m, b, limit), ofCodes(m, x, y, limit)} {
				if !agrees(got, want, limit) {
					t.Fatalf("metric %d, way %d, limit %d: %q, %q: got %d, want %d", m, way, limit, a, b, got, want)
				}
			}
		}
	}
}

func TestEveryShortPair(t *testing.T) {
	onEveryTier(t, everyShortPair)
}

func everyShortPair(t *testing.T, _ *rand.Rand) {
	var p Pattern
	// The second alphabet's bytes join into letters, or fail to, in every way.
	for _, all := range [][][]byte{reference.Every([]byte("abc"), 4), reference.Every([]byte("a\xd0\xe2\x80\x81"), 3)} {
		for _, a := range all {
			for _, b := range all[:rounds(len(all))] {
				checkStrings(t, &p, string(a), string(b), 1, 2)
			}
		}
	}
}

func TestRandomStrings(t *testing.T) {
	var han []string
	for r := range rune(600) {
		han = append(han, string(0x4E00+r*7))
	}
	alphabets := [][]string{
		{"a", "b"}, strings.Split("abcdefghijklmnopqrstuvwxyz", ""), strings.Split("абвгдеёжя ,", ""), han,
		{"a", "é", "s", "€", "🦄", "\x00"}, {"я", "я", "я", "a", "\xd0", "\x80", "\xc1", "\xff", "\xe2\x82"},
	}
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		var p Pattern
		for range rounds(1500) {
			alphabet := alphabets[rng.IntN(len(alphabets))]
			a := reference.Random(rng, alphabet, []int{2, 8, 16, 32, 64, 64, 128, 200, 256}[rng.IntN(9)]+rng.IntN(5)-2)
			b := reference.Mutate(rng, alphabet, a, []float64{0.01, 0.04, 0.2, 1}[rng.IntN(4)])
			if rng.IntN(8) == 0 {
				b = reference.Random(rng, alphabet, rng.IntN(200))
			}
			checkStrings(t, &p, strings.Join(a, ""), strings.Join(b, ""), 0, 2, 3, 4, 5, rng.IntN(20), 28+rng.IntN(4), 60+rng.IntN(4))
		}
	})
}

// One aligner takes them all, so that each way to set masks follows the other.
func TestIndelAtTheEdgesOfAChain(t *testing.T) {
	widen := func(s []byte) (codes []rune) {
		for _, c := range s {
			codes = append(codes, rune(c)<<4)
		}
		return codes
	}
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		var al Aligner[byte]
		for range rounds(300) {
			alphabet := [][]byte{[]byte("ab"), []byte("\x00 09AZaz\x7f"), []byte("abcd\xe1")}[rng.IntN(3)]
			a := reference.Random(rng, alphabet, wordSize*(2+rng.IntN(12))+rng.IntN(3)*rng.IntN(32)-1)
			b := reference.Mutate(rng, alphabet, a, []float64{0, 0.02, 0.15}[rng.IntN(3)])
			// Gaps at both ends put the best path on the last diagonal of the band.
			gaps := 62 + rng.IntN(135)
			before := rng.IntN(gaps + 1)
			a, b = append(slices.Repeat([]byte("<"), before), a...), append(b, slices.Repeat([]byte(">"), gaps-before)...)
			if rng.IntN(2) == 0 {
				a, b = b, a
			}
			want := reference.Indel(a, b)
			for _, limit := range []int{want - 1, want, widestChain, math.MaxInt} {
				got, wide := al.Distance(a, b, limit, Options{Metric: ByIndel}), IndelCodes(widen(a), widen(b), limit)
				if !agrees(got, want, limit) || !agrees(wide, want, limit) {
					t.Fatalf("limit %d: %q, %q: got %d and %d, want %d", limit, a, b, got, wide, want)
				}
			}
		}
	})
}

func TestSharingLittleIsALowerBound(t *testing.T) {
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		var al Aligner[rune]
		for trial := range rounds(120) {
			// All letters differ, so that the bound is tight.
			a := make([]rune, chainHeight+rng.IntN(3*chainHeight))
			for i := range a {
				a[i] = rune(i + 1)
			}
			b, edits := slices.Clone(a), 1+rng.IntN(100)
			for range edits {
				switch i := rng.IntN(min(len(b), chainHeight+1) - 1); rng.IntN(1 + trial%3) {
				case 0:
					b = slices.Delete(b, i, i+1)
				case 1:
					b[i], b[i+1] = b[i+1], b[i]
				default:
					b = slices.Insert(b, i, 0)
				}
			}
			p, m := &al.problem, allMetrics[rng.IntN(len(allMetrics))]
			p.pose(a, b, Options{Metric: m})
			al.strips.prepare(p)
			if want := plainDistance(m, a, b); al.strips.sharesTooLittle(p, want) {
				t.Fatalf("metric %d: %v is said to be beyond %d", m, b, want)
			}
			if clear(b); !al.strips.sharesTooLittle(p, chainHeight-1) {
				t.Fatalf("metric %d: %d letters with nothing in common passed", m, len(a))
			}
		}
	})
}

// Long strings are judged by their starts, so edits crowd there.
func TestLongStringsWithEarlyEdits(t *testing.T) {
	alphabets := [][]string{{"a", "b", "c", "d"}, {"я", "ж", " ", "щ"}, {"🦄", "🐴", "a", "漢", "\x80"}}
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range rounds(400) {
			alphabet := alphabets[trial%len(alphabets)]
			a := reference.Random(rng, alphabet, 10+rng.IntN(120))
			b := reference.Mutate(rng, alphabet, a, rng.Float64()/4)
			// A last edit far away keeps the common middle from being dropped.
			middle := "|" + strings.Join(reference.Random(rng, alphabet, 100<<rng.IntN(7)), "")
			x, y := strings.Join(a, "")+middle+"<", strings.Join(b, "")+middle+">"
			for _, m := range allMetrics {
				want := ofCodes(m, reference.Letters(x), reference.Letters(y), math.MaxInt)
				for _, limit := range []int{want - 2, want - 1, want, want + 1} {
					if got := ofStrings(m, x, y, limit); !agrees(got, want, limit) {
						t.Fatalf("metric %d, limit %d: %q, %q: got %d, want %d", m, limit, a, b, got, want)
					}
				}
			}
		}
	})
}

func TestLongCommonStretches(t *testing.T) {
	for n := 100; n < 1000; n += 7 {
		same := strings.Repeat("ая", n/2)
		a, b := same+"x"+same+"yz"+same, same+"ж"+same+"zy"+same
		if got := [3]int{Levenshtein(a, b, 3), OSA(a, b, 9), Indel(a, b, 4)}; got != [3]int{3, 2, 4} {
			t.Fatalf("stretches of %d: got %v", n, got)
		}
	}
}

func TestAllBytes(t *testing.T) {
	var alphabet []byte
	for b := range 256 {
		alphabet = append(alphabet, byte(b))
	}
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		for range rounds(60) {
			a := reference.Random(rng, alphabet, rng.IntN(1<<rng.IntN(11)))
			b := reference.Mutate(rng, alphabet, a, rng.Float64())
			got := [3]int{LevenshteinCodes(a, b, math.MaxInt), OSACodes(a, b, math.MaxInt), IndelCodes(a, b, math.MaxInt)}
			if want := [3]int{reference.Levenshtein(a, b), reference.OSA(a, b), reference.Indel(a, b)}; got != want {
				t.Fatalf("%q, %q: got %v, want %v", a, b, got, want)
			}
		}
	})
}

func TestDecode(t *testing.T) {
	odd := []string{"€", "🦄", "\x80", "\xc0\x80", "\xc1\xbf", "\xd0", "\xe0\x80", "\xff"}
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		for range rounds(3000) {
			parts := reference.Random(rng, []string{"a", "\x7f", "\u0080", "я", "\u07ff"}, 1+rng.IntN(150))
			parts[rng.IntN(len(parts))] = odd[rng.IntN(len(odd))]
			s := strings.Join(parts, "")
			if got, want := decode(make([]rune, 0, rng.IntN(400)), s), reference.Letters(s); !slices.Equal(got, want) {
				t.Fatalf("%q: got %x, want %x", s, got, want)
			}
		}
	})
}

func TestMasks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var p Pattern
	for _, n := range []int{0, 1, 700, 63, 64, 65, 5} {
		query := make([]rune, n)
		for i := range query {
			query[i] = rng.Int32N(300) << (rng.IntN(3) * 11)
		}
		p.ResetLetters(query)
		if p.Len() != n || !slices.Equal(p.Letters(), query) || p.Indel("\U0010ffff", math.MaxInt) != n+1 {
			t.Fatalf("%d letters became %d", n, p.Len())
		}
		for _, r := range append(query, 0, 301) {
			want := make([]uint64, (n+63)/64)
			for i, letter := range query {
				if letter == r {
					want[i/64] |= 1 << (i % 64)
				}
			}
			if !slices.Equal(p.Masks(r), want) || p.Mask(r) != append(want, 0)[0] {
				t.Fatalf("%d letters, %d: got %x and %x, want %x", n, r, p.Mask(r), p.Masks(r), want)
			}
		}
	}
}

func TestShortPairsDoNotAllocate(t *testing.T) {
	for _, letters := range []string{"ab", "яж", "漢字", "🦄🐴"} {
		first, second := letters[:len(letters)/2], letters[len(letters)/2:]
		a, b := strings.Repeat(letters, 32), second+strings.Repeat(first, 63)
		var p Pattern
		if n := testing.AllocsPerRun(10, func() {
			p.Reset(a)
			_ = Levenshtein(a, b, math.MaxInt) + OSA(a, b, 40) + Indel(a, b, 3) + p.Levenshtein(b, 50)
		}); n != 0 {
			t.Errorf("%s: %v allocations", letters, n)
		}
	}
}
