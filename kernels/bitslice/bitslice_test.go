package bitslice

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

func Example() {
	block := make([]Column, 4)
	for place, word := range []string{"form", "fish", "frog"} {
		Put(block, place, word)
	}
	var q Query
	q.Reset("from")
	fmt.Println(q.Sift(nil, block, 3, 4, 1))
	// Output: [0 2]
}

func TestPassesEveryNearWordAndNoFarOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(length int) string {
		letters := make([]rune, length)
		for i := range letters {
			letters[i] = []rune("abcé")[random.IntN(4)]
		}
		return string(letters)
	}
	for length := range 9 {
		words := make([]string, 1+random.IntN(1500)+length/8*mostBlocks*Width)
		blocks := make([]Column, (len(words)+Width-1)/Width*length)
		for i := range words {
			words[i] = word(length)
			Put(blocks[i/Width*length:], i%Width, words[i])
		}
		for round := range 48 {
			var q Query
			query, edits := word(round/4), round%4
			q.Reset(query)
			passed := q.sift(kernels.Portable, nil, blocks, len(words), length, edits)
			for _, tier := range kernels.Supported() {
				if got := q.sift(tier, nil, blocks, len(words), length, edits); !slices.Equal(got, passed) {
					t.Fatalf("%q within %d of length %d: %v and portable differ", query, edits, length, tier)
				}
			}
			for i, w := range words {
				_, passes := slices.BinarySearch(passed, int32(i))
				if distance := edit.OSA(query, w, 99); passes && distance > 2*edits || !passes && distance <= edits {
					t.Fatalf("%q within %d: %q is %d away, and passing is %v", query, edits, w, distance, passes)
				}
			}
		}
	}
}
