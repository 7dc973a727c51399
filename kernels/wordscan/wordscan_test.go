package wordscan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func plainWords(text []byte) (words []string) {
	var word []byte
	for _, b := range append(text, 0) {
		switch {
		case 'A' <= b && b <= 'Z':
			word = append(word, b-'A'+'a')
		case IsWordByte(b):
			word = append(word, b)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	return words
}

func TestEqualWordsAndOnlyThoseHashAlikeOnEveryTier(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	hashOf, wordOf := map[string]uint64{}, map[uint64]string{}
	var s Scanner
	for round := range 3000 {
		text, letters := make([]byte, r.IntN(300)), r.Float64()
		for i := range text {
			if text[i] = byte(r.IntN(128 << (round % 2))); r.Float64() < letters {
				text[i] = "aAzZ09"[r.IntN(6)]
			}
			if round%10 == 0 {
				text[i] = "a "[i%2]
			}
		}
		words := plainWords(text)
		for _, tier := range kernels.Supported() {
			if ascii := s.scan(tier, string(text)); ascii == slices.ContainsFunc(text, func(b byte) bool { return b > 127 }) {
				t.Fatalf("%v: ASCII is %v for %q", tier, ascii, text)
			}
			hashes := s.appendHashes(tier, nil)
			if len(hashes) != len(words) {
				t.Fatalf("%v: %d words in %q, want %d", tier, len(hashes), text, len(words))
			}
			for i, word := range words {
				if hash, ok := hashOf[word]; ok && hash != hashes[i] {
					t.Fatalf("%v: %q has two hashes", tier, word)
				}
				if other, ok := wordOf[hashes[i]]; ok && other != word {
					t.Fatalf("%v: %q and %q collide", tier, word, other)
				}
				hashOf[word], wordOf[hashes[i]] = hashes[i], word
			}
		}
	}
}
