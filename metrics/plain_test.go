package metrics

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/internal/reference"
)

func plainEdit[T comparable](e Edit, a, b []T) int {
	switch e {
	case Levenshtein:
		return reference.Levenshtein(a, b)
	case OSA:
		return reference.OSA(a, b)
	case Damerau:
		return reference.Damerau(a, b)
	case Indel:
		return reference.Indel(a, b)
	case LCS:
		return max(len(a), len(b)) - (len(a)+len(b)-reference.Indel(a, b))/2
	}
	return reference.Hamming(a, b)
}

func rat(num, den int) *big.Rat {
	if den == 0 {
		return big.NewRat(1, 1)
	}
	return big.NewRat(int64(num), int64(den))
}

func greatest(scores ...*big.Rat) *big.Rat { return slices.MaxFunc(scores, (*big.Rat).Cmp) }

func product(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }

func plainRatio(a, b []rune) *big.Rat {
	return rat(len(a)+len(b)-reference.Indel(a, b), len(a)+len(b))
}

func plainPartial(a, b []rune) *big.Rat {
	best := rat(0, len(a)+len(b))
	for range 2 {
		for start := 1 - len(a); 0 < len(a) && len(a) <= len(b) && start < len(b); start++ {
			best = greatest(best, plainRatio(a, b[max(start, 0):min(start+len(a), len(b))]))
		}
		a, b = b, a
	}
	return best
}

func plainJaro(a, b []rune, winkler bool) *big.Rat {
	m, disorder := reference.Jaro(a, b)
	if m == 0 {
		return rat(0, len(a)+len(b))
	}
	inOrder := m - disorder/2
	score := rat(m, 3*len(a))
	score.Add(score, rat(m, 3*len(b))).Add(score, rat(inOrder, 3*m))
	if winkler && (float64(m)/float64(len(a))+float64(m)/float64(len(b))+float64(inOrder)/float64(m))/3 > 0.7 {
		prefix := 0
		for prefix < min(len(a), len(b), 4) && a[prefix] == b[prefix] {
			prefix++
		}
		score.Add(score, product(rat(prefix, 10), new(big.Rat).Sub(rat(1, 1), score)))
	}
	return score
}

func joined(tokens ...[]string) []rune {
	return reference.Letters(strings.Join(slices.Concat(tokens...), " "))
}

// plainScore follows the definitions in exact arithmetic.
func plainScore(s Score, a, b string) *big.Rat {
	x, y := reference.Letters(a), reference.Letters(b)
	allA, allB := slices.Sorted(strings.FieldsFuncSeq(a, isBlank)), slices.Sorted(strings.FieldsFuncSeq(b, isBlank))
	pick := func(from, other []string, shared bool) []string {
		return slices.DeleteFunc(slices.Compact(slices.Clone(from)), func(t string) bool { return slices.Contains(other, t) != shared })
	}
	both, onlyA, onlyB := pick(allA, allB, true), pick(allA, allB, false), pick(allB, allA, false)
	switch s {
	case Ratio:
		return plainRatio(x, y)
	case Partial:
		return plainPartial(x, y)
	case TokenSort:
		return plainRatio(joined(allA), joined(allB))
	case TokenSet:
		if len(allA) == 0 || len(allB) == 0 {
			return rat(0, 1)
		}
		x, y = joined(both, onlyA), joined(both, onlyB)
		return greatest(plainRatio(x, y), plainRatio(joined(both), x), plainRatio(joined(both), y))
	case Jaro, JaroWinkler:
		return plainJaro(x, y, s == JaroWinkler)
	}
	if a == "" || b == "" {
		return rat(0, 1)
	}
	stretch := float64(max(len(x), len(y))) / float64(min(len(x), len(y)))
	if stretch < 1.5 {
		return greatest(plainRatio(x, y), product(rat(95, 100), greatest(plainScore(TokenSort, a, b), plainScore(TokenSet, a, b))))
	}
	weight, tokens := rat(9, 10), rat(1, 1)
	if stretch > 8 {
		weight = rat(6, 10)
	}
	if len(both) == 0 {
		tokens = greatest(plainPartial(joined(allA), joined(allB)), plainPartial(joined(onlyA), joined(onlyB)))
	}
	return greatest(plainRatio(x, y), product(weight, greatest(plainPartial(x, y), product(rat(95, 100), tokens))))
}

var (
	allEdits  = []Edit{Levenshtein, OSA, Damerau, Indel, Hamming, LCS}
	allScores = []Score{Ratio, Partial, TokenSort, TokenSet, Weighted, Jaro, JaroWinkler}

	testAlphabets = [][]string{
		{"a", "b"},
		strings.Split("abc ", ""),
		strings.Split("abcdefghijklmnopqrstuvwxyzABC   -", ""),
		{"к", "о", "т", "a", "é", "🦄", "中", "\xff", "\xfe", "\x00", " ", "\t", "\u2003"},
	}
)

// everyString returns all strings over the alphabet of up to so many letters.
func everyString(alphabet string, longest int) []string {
	all := []string{""}
	for i := 0; len(all[i]) < longest; i++ {
		for _, letter := range alphabet {
			all = append(all, all[i]+string(letter))
		}
	}
	return all
}

func randomLetters(rng *rand.Rand, alphabet []string, length int) []string {
	letters := make([]string, length)
	for i := range letters {
		letters[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return letters
}

// mutated returns letters after some edits, with swaps across gaps among them.
func mutated(rng *rand.Rand, alphabet, letters []string, edits int) []string {
	letters = slices.Clone(letters)
	for ; edits > 0 && len(letters) > 3; edits-- {
		at, some := rng.IntN(len(letters)-3), randomLetters(rng, alphabet, rng.IntN(3))
		switch rng.IntN(3) {
		case 0:
			letters = slices.Replace(letters, at, at+rng.IntN(3), some...)
		case 1:
			letters = slices.Replace(letters, at, at+2, slices.Concat(letters[at+1:at+2], some, letters[at:at+1])...)
		default:
			end := at + 1 + rng.IntN(3)
			letters = slices.Replace(letters, at, end+1, letters[end], letters[at])
		}
	}
	return letters
}

// randomPair returns two strings, related or not, with a length among those given.
func randomPair(rng *rand.Rand, lengths ...int) (a, b string) {
	alphabet := testAlphabets[rng.IntN(len(testAlphabets))]
	x := randomLetters(rng, alphabet, lengths[rng.IntN(len(lengths))])
	y := mutated(rng, alphabet, x, rng.IntN(2+len(x)/4))
	if rng.IntN(2) == 0 {
		y = randomLetters(rng, alphabet, lengths[rng.IntN(len(lengths))])
	}
	return strings.Join(x, ""), strings.Join(y, "")
}
