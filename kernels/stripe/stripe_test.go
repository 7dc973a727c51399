package stripe

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
	"github.com/fuzzy/fuzzy/kernels"
)

func draw(random *rand.Rand, alphabet string, n int) string {
	letters := make([]byte, n)
	for i := range letters {
		letters[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(letters)
}

func garble(random *rand.Rand, alphabet, s string) string {
	for range random.IntN(2 + len(s)/6) {
		at := random.IntN(len(s) + 1)
		s = s[:at] + draw(random, alphabet, random.IntN(2)) + s[min(len(s), at+random.IntN(2)):]
	}
	return s
}

func TestWindowsEqualTheTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var s Scanner
	for round := range 1500 {
		alphabet := []string{"AC", "ACGT", "ACDEFGHIKL\x00\xff"}[round%3]
		query := draw(random, alphabet, random.IntN([]int{6, 40, 70, 200}[round%4]))
		text, windows := "", make([]Window, 1+random.IntN(20))
		for i := range windows {
			part := garble(random, alphabet, query)
			if random.IntN(2) == 0 {
				part = draw(random, alphabet, random.IntN(70)) + part + draw(random, alphabet, random.IntN(40))
			} else if len(part) > 6 {
				part = part[random.IntN(3) : len(part)-random.IntN(3)]
			}
			windows[i] = Window{Start: len(text), End: len(text) + len(part), Limit: random.IntN(3+len(query)/(1+round%7)) - 1}
			if round%5 < 2 {
				windows[i].HangStart, windows[i].HangEnd = random.IntN(8), random.IntN(40)
			}
			text += part
		}
		for _, global := range []bool{false, true} {
			var first []Window
			for _, tier := range kernels.Supported() {
				s.Reset(query)
				s.vectors = tier >= kernels.AVX2
				got := slices.Clone(windows)
				if global {
					s.Global(text, got)
				} else {
					s.Infix(text, got)
				}
				if first != nil && !slices.Equal(got, first) {
					t.Fatalf("round %d: %v differs from the portable code", round, tier)
				}
				first = got
			}
			for _, w := range first {
				fit := reference.Fit{Global: global, HangStart: w.HangStart, HangEnd: w.HangEnd}
				want := fit.Edits(query, text[w.Start:w.End])
				if min(w.Edits, w.Limit+1) != min(want, w.Limit+1) {
					t.Fatalf("round %d, global %v: %q in %q: got %+v, want %d", round, global, query, text[w.Start:w.End], w, want)
				}
				if !global && want <= w.Limit && min(w.Last, w.End)-w.Start != slices.Index(fit.Ends(query, text[w.Start:w.End]), want) {
					t.Fatalf("round %d: %+v is not the leftmost end", round, w)
				}
			}
		}
	}
}

func TestEndsWithClasses(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	class := func(c byte) string { return map[byte]string{'A': "A", 'C': "C", 'R': "AG", 'N': "ACGT"}[c] }
	fit := reference.Fit{Matches: func(q, c byte) bool { return strings.IndexByte(class(q), c) >= 0 }}
	var s Scanner
	for range 300 {
		query, text, limit := draw(random, "AACCRNX", 1+random.IntN(60)), draw(random, "AACCGTN", random.IntN(200)), random.IntN(30)
		want := fit.Ends(query, text)
		for end := range want {
			want[end] = min(want[end], limit+1)
		}
		for _, tier := range kernels.Supported() {
			s.ResetClasses(query, class)
			s.vectors = tier >= kernels.AVX2
			got := slices.Repeat([]int{limit + 1}, len(want))
			s.Ends(text, limit, func(end, edits int) { got[end] = edits })
			if !slices.Equal(got[1:], want[1:]) {
				t.Fatalf("%v: %s in %s: got %v, want %v", tier, query, text, got, want)
			}
		}
	}
}

func TestSiftKeepsEveryMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var s Scanner
	for range 200 {
		query, limit := draw(random, "ACGT", 8+random.IntN(32)), random.IntN(6)
		text := garble(random, "ACGT", query) + draw(random, "ACGT", 60) + garble(random, "ACGT", query) + draw(random, "ACGT", random.IntN(40))
		var all, first []int32
		for diagonal := range int32(len(text)) {
			all = append(all, diagonal)
		}
		for _, tier := range kernels.Supported() {
			s.Reset(query)
			s.vectors = tier >= kernels.AVX2
			kept := s.Sift(text, -limit, slices.Clone(all), limit)
			if tier != kernels.Portable && !slices.Equal(kept, first) {
				t.Fatalf("%v kept %v, and the portable code %v", tier, kept, first)
			}
			first = kept
		}
		for end, edits := range (reference.Fit{}).Ends(query, text) {
			if edits <= limit && !slices.Contains(first, int32(end-len(query)+limit)) {
				t.Fatalf("%s in %s: the match that ends at %d is lost", query, text, end)
			}
		}
		if limit < 3 && len(query) > 20 && slices.Contains(first, int32(len(query)+25)) {
			t.Errorf("%s in %s: nothing was sifted out", query, text)
		}
	}
}

func TestSiftTagsEqualsTheTable(t *testing.T) {
	const codes = "\x00\x01\x02\x03"
	random := rand.New(rand.NewPCG(4, 4))
	planes := func(letters string) (low, high uint64) {
		for at, code := range []byte(letters) {
			low, high = low|uint64(code&1)<<at, high|uint64(code>>1)<<at
		}
		return low, high
	}
	var sifter TagSifter
	for round := range 1500 {
		q := TagQuery{TagLength: random.IntN(TagLetters + 1), Limit: random.IntN(9) - 1, Hamming: round%4 == 0}
		q.Length = max(0, q.TagLength+random.IntN(7)*random.IntN(2)*(1-round%3))
		query, tags := draw(random, codes, q.Length+5), make([]uint32, random.IntN(40)+round%100/99*1100)
		q.Low, q.High = planes(query)
		query = query[:q.Length]
		var want []int32
		for i := range tags {
			letters := (garble(random, codes, query) + draw(random, codes, TagLetters))[:TagLetters]
			low, high := planes(letters)
			tags[i], letters = uint32(low|high<<TagLetters), letters[:q.TagLength]
			within := reference.Fit{Global: true}.Edits(query, letters) <= q.Limit
			if within && (!q.Hamming || len(query) == len(letters) && Mismatches(query, letters, q.Limit) <= q.Limit) {
				want = append(want, int32(i))
			}
		}
		for _, tier := range kernels.Supported() {
			if got := sifter.sift(tier >= kernels.AVX2, nil, q, tags); !slices.Equal(got, want) {
				t.Fatalf("%v, %+v, %q: got %v, want %v", tier, q, query, got, want)
			}
		}
	}
}
