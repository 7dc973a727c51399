package scores

import (
	"math/rand/v2"
	"slices"

	"golang.org/x/text/unicode/runenames"

	"github.com/fuzzy/fuzzy/bench/harness"
)

// A dataset is a kind of list.
type dataset struct {
	name    string
	size    int
	fixed   int // the length to cut entries to, for Hamming
	entries func(b *harness.B) []string
}

func datasets() []dataset {
	return []dataset{
		{"words", 8000, 8, words},
		{"names", 5000, 30, names},
		{"characters", 5000, 30, characterNames},
	}
}

func words(b *harness.B) []string { return b.PlainWords("wamerican", "dict/american-english") }

// names are random words, strung together to 30 to 60 letters.
func names(b *harness.B) (list []string) {
	random, all := rand.New(rand.NewPCG(1, 1)), words(b)
	for len(list) < 6000 {
		name := all[random.IntN(len(all))]
		for least := 30 + random.IntN(31); len(name) < least; {
			name += " " + all[random.IntN(len(all))]
		}
		if len(name) <= 60 {
			list = append(list, name)
		}
	}
	return list
}

// characterNames are Unicode's, which share many of their words.
func characterNames(*harness.B) (list []string) {
	for r := range rune(0x20000) {
		if name := runenames.Name(r); 30 <= len(name) && len(name) <= 60 && name[0] != '<' {
			list = append(list, name)
		}
	}
	return list
}

// draw returns a shuffled sample of the list, and queries: entries with one or
// two typing errors, half of which are of entries outside the sample.
func (d dataset) draw(b *harness.B, queries int, oneLength bool) (asked, list []string) {
	random, all := rand.New(rand.NewPCG(2, 2)), d.entries(b)
	if oneLength {
		all = slices.DeleteFunc(all, func(entry string) bool { return len(entry) < d.fixed })
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	list = all[:d.size]
	for len(asked) < queries {
		source := all[random.IntN(d.size)]
		if len(asked)%2 == 1 {
			source = all[d.size+random.IntN(len(all)-d.size)]
		}
		if query := mistype(random, source, 1+random.IntN(2)); query != "" && (!oneLength || len(query) >= d.fixed) {
			asked = append(asked, query)
		}
	}
	if oneLength {
		for _, texts := range [][]string{asked, list} {
			for i := range texts {
				texts[i] = texts[i][:d.fixed]
			}
		}
	}
	return asked, list
}

func mistype(random *rand.Rand, text string, errors int) string {
	letters := []rune(text)
	for ; errors > 0 && len(letters) > 1; errors-- {
		at, other := random.IntN(len(letters)-1), letters[random.IntN(len(letters))]
		switch random.IntN(4) {
		case 0:
			letters = slices.Insert(letters, at, other)
		case 1:
			letters = slices.Delete(letters, at, at+1)
		case 2:
			letters[at] = other
		default:
			letters[at], letters[at+1] = letters[at+1], letters[at]
		}
	}
	return string(letters)
}

// awkwardPairs are real pairs, and random ones of every shape that the scores
// treat apart: empty, blank, repeated tokens, long, and far apart in length.
func awkwardPairs(b *harness.B, n int) (pairs [2][]string) {
	random := rand.New(rand.NewPCG(3, 3))
	sources := [][]string{words(b), characterNames(b)}
	alphabets := [][]string{{"a", "b"}, {"a", "b", "c", " "}, {"ab ", "ba ", "c", " ", "\t", "\x1c"}, {"к", "о", "т", "🦄", "é", " ", "\u2003"}}
	for range n {
		var x, y string
		if kind := random.IntN(8); kind < len(sources) {
			at := random.IntN(len(sources[kind]) - 20)
			x, y = sources[kind][at], sources[kind][at+random.IntN(20)]
		} else {
			alphabet := alphabets[random.IntN(len(alphabets))]
			for _, text := range []*string{&x, &y} {
				for range random.IntN([]int{4, 12, 12, 40, 150}[random.IntN(5)]) {
					*text += alphabet[random.IntN(len(alphabet))]
				}
			}
			if kind == 7 {
				y = mistype(random, x, random.IntN(6))
			}
		}
		pairs[0], pairs[1] = append(pairs[0], x), append(pairs[1], y)
	}
	return pairs
}
