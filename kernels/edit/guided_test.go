package edit

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
)

// Repeats, gaps and crowded edits all make flaws miss edits.
func TestGuidedWaves(t *testing.T) {
	bases := []byte("ACGT")
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		var al Aligner[byte]
		guided, trials := 0, rounds(24)
		for trial := range trials {
			hard := [][]byte{nil, bytes.Repeat([]byte("CA"), 900), bytes.Repeat(reference.Random(rng, bases, 23), 150)}[trial%3]
			a := slices.Concat(reference.Random(rng, bases, 16000), hard, reference.Random(rng, bases, rng.IntN(9000)))
			b := reference.Mutate(rng, bases, a, 0.016)
			switch at := 9000 + rng.IntN(6000); trial % 4 {
			case 1:
				b = slices.Delete(b, at, at+rng.IntN(60))
			case 2:
				b = slices.Concat(b[:at], reference.Mutate(rng, bases, b[at:at+400], 0.3), b[at+400:])
			}
			al.only, al.waves.flaws = stripsEngine, nil
			want, _ := al.Align(a, b, math.MaxInt, Options{})
			want.Runs = slices.Clone(want.Runs)
			checkEngines(t, &al, a, b, Options{}, want)
			if al.only = eitherEngine; al.Distance(a, b, want.Distance*3/4, Options{}) <= want.Distance*3/4 {
				t.Fatalf("trial %d: a distance of %d passed a lower limit", trial, want.Distance)
			}
			if len(al.waves.flaws) > 0 {
				guided++
			}
		}
		if guided < trials/2 {
			t.Errorf("only %d of %d pairs were guided", guided, trials)
		}
	})
}

func TestFindPiece(t *testing.T) {
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		for range rounds(3000) {
			all := reference.Random(rng, []byte("ab"), 400)
			text, s, first := all[:rng.IntN(300)], all[390:], rng.IntN(200)-20
			last, want := first+rng.IntN(150), -1
			for at := min(last, len(text)-piece); at >= max(first, 0); at-- {
				if bytes.HasPrefix(text[at:], s[:piece]) {
					want = at
				}
			}
			if got := findPiece(rawBytes(s), rawBytes(text), first, last); got != want {
				t.Fatalf("%s in %s from %d to %d: got %d, want %d", s, text, first, last, got, want)
			}
		}
	})
}
