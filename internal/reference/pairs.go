package reference

import "math/rand/v2"

// Random returns n letters of an alphabet.
func Random[T any](rng *rand.Rand, alphabet []T, n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return s
}

// Mutate returns s with a share of its letters substituted, doubled by an
// insertion, deleted or swapped with the next.
func Mutate[T any](rng *rand.Rand, alphabet, s []T, rate float64) []T {
	mutant := make([]T, 0, len(s))
	for i := 0; i < len(s); i++ {
		if rng.Float64() >= rate {
			mutant = append(mutant, s[i])
			continue
		}
		switch letter := alphabet[rng.IntN(len(alphabet))]; rng.IntN(4) {
		case 0:
			mutant = append(mutant, letter)
		case 1:
			mutant = append(mutant, letter, s[i])
		case 2:
			if i++; i < len(s) {
				mutant = append(mutant, s[i], s[i-1])
			}
		}
	}
	return mutant
}

// Every returns all sequences of at most n letters of an alphabet, shortest first.
func Every[T any](alphabet []T, n int) [][]T {
	all := [][]T{nil}
	for i := 0; len(all[i]) < n; i++ {
		for _, letter := range alphabet {
			all = append(all, append(all[i][:len(all[i]):len(all[i])], letter))
		}
	}
	return all
}
