package metrics

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

func TestCountLettersInBrokenText(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 16))
	alphabet := append(strings.Split("abкотéабвгдежз\u0080\u07ff", ""), "中", "🦄", "\xc1\x80", "\xd0", "\x80", "\xe0\x80", "\xff")
	for range 5000 {
		text := strings.Join(randomLetters(rng, alphabet, rng.IntN(20)), "")
		if got, want := edit.CountLetters(text), utf8.RuneCountInString(text); got != want {
			t.Fatalf("%q has %d letters, not %d", text, want, got)
		}
	}
}

func TestEveryBlankSeparatesTokens(t *testing.T) {
	var split tokens
	for r := range rune(0x3100) {
		if split.reset("к" + string(r) + "b"); (len(split.distinct) == 2) != isBlank(r) {
			t.Errorf("%U gave %q", r, split.distinct)
		}
	}
}
