package rowmatch

import (
	"context"
	"math"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
)

func (t *table) gramsOf(v *value) []int32 { return t.grams[v.firstGram:][:v.gramCount] }

// A gramNumbers numbers trigrams from 1, as they come.
type gramNumbers struct {
	ascii  []int32 // by plainCode
	others map[[3]rune]int32
	count  int32
}

// plainCodes are those of the space, the digits and the letters of ASCII.
const plainCodes = 37

func plainCode(r rune) int {
	switch {
	case r >= 'a':
		return int(r-'a') + 11
	case r >= '0':
		return int(r-'0') + 1
	}
	return 0
}

func (g *gramNumbers) of(a, b, c rune) int32 {
	if a|b|c < utf8.RuneSelf {
		n := &g.ascii[(plainCode(a)*plainCodes+plainCode(b))*plainCodes+plainCode(c)]
		if *n == 0 {
			g.count++
			*n = g.count
		}
		return *n
	}
	n := g.others[[3]rune{a, b, c}]
	if n == 0 {
		g.count++
		n, g.others[[3]rune{a, b, c}] = g.count, g.count
	}
	return n
}

// each yields the trigrams of each word, with a space at either end. Where
// characters are words, as in Chinese, each two in a row count too: otherwise
// their order would not.
func (g *gramNumbers) each(words string, yield func(gram int32)) {
	const firstUnspaced = 0x0E00
	third, second, last := ' ', ' ', ' '
	for _, r := range words {
		if last != ' ' || third == ' ' && second >= firstUnspaced && r >= firstUnspaced {
			yield(g.of(second, last, r))
		}
		third, second, last = second, last, r
	}
	yield(g.of(second, last, ' '))
}

// weighGrams lists the trigrams of values that have so many letters in all, and
// weighs each by its rarity.
func (t *table) weighGrams(ctx context.Context, letters, threads int) error {
	numbers := gramNumbers{ascii: make([]int32, plainCodes*plainCodes*plainCodes), others: map[[3]rune]int32{}}
	type use struct{ rows, lastValue int32 }
	uses := make([]use, 1)
	t.grams = pages.Make[int32](letters)[:0]
	for i := int32(1); int(i) < len(t.values); i++ {
		v := &t.values[i]
		v.firstGram = uint32(len(t.grams))
		numbers.each(v.words(), func(gram int32) {
			if int(gram) == len(uses) {
				uses = append(uses, use{})
			}
			if u := &uses[gram]; u.lastValue != i {
				*u, t.grams = use{u.rows + v.count, i}, append(t.grams, gram)
			}
		})
		v.gramCount = uint32(len(t.grams)) - v.firstGram
	}
	t.gramInfo = make([]uint32, len(uses))
	for gram := 1; gram < len(uses); gram++ {
		idf := math.Log(1 + float64(t.rows+unseenRows)/float64(uses[gram].rows))
		t.gramInfo[gram] = uint32(float64(16*idf*idf) + 0.5)
	}
	for i := range t.values {
		var sum uint64
		for _, gram := range t.gramsOf(&t.values[i]) {
			sum += uint64(t.gramInfo[gram])
		}
		t.values[i].norm = float32(math.Sqrt(float64(sum)))
	}
	t.norms = make([]float32, t.rows)
	lastRows := make([][]int32, threads) // that had each trigram, plus one
	return parallel.For(ctx, t.rows, threads, func(run *parallel.Run) error {
		if lastRows[run.Worker] == nil {
			lastRows[run.Worker] = make([]int32, len(uses))
		}
		for row := range run.All {
			t.norms[row] = t.rowNorm(row, lastRows[run.Worker])
		}
		return nil
	})
}

func (t *table) rowNorm(row int, lastRow []int32) float32 {
	var sum uint64
	for _, v := range t.row(row) {
		for _, gram := range t.gramsOf(&t.values[v]) {
			if lastRow[gram] != int32(row+1) {
				lastRow[gram], sum = int32(row+1), sum+uint64(t.gramInfo[gram])
			}
		}
	}
	return float32(math.Sqrt(float64(sum)))
}
